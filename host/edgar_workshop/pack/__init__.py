"""All that a maker without Python needs, in one zip."""

"""Building and playing: the kit, the figure, the rules and the table. The core never imports it."""

"""Pages, tiles and lettering, and how they become a PDF."""

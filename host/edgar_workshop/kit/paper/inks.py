"""The colours of the templates and diagrams."""

INK = "#1c1a24"
FAINT = "#6b6878"
HEADING = "#55467d"
GLUE = "#e2e0e8"
MAGNET = "#f3b9b0"
WHITE = "#ffffff"

"""`edgar check`: whether a firmware is a right dragon for the game."""

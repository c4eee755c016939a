"""The pages for each part of the game."""

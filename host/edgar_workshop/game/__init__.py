"""The board game: its rules, its bots, and whole games in which the firmware decides each fire."""

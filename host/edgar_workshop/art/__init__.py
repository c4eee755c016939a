"""The game's pictures, drawn once for both the browser table and the printed kit."""

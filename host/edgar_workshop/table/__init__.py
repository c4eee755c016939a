"""The game in a browser. The server holds all state; the page draws it and reports the pointer."""

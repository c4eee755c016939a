"""The build guide's pictures. These are development tools: no command of `edgar` needs them."""

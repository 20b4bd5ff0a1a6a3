"""The server, its storage and the command line."""

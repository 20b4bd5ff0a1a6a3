"""Live training over a WebSocket: connection.py moves messages, and session.py acts on them."""

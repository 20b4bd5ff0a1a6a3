"""HTTP and WebSocket routes. The server includes the `router` of every module here."""

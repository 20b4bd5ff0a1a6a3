"""Scripts and styles that the browser loads."""

"""Replies that a browser saves as files."""

from typing import Any

from fastapi import Response


def download(content: str | bytes, name: str, media_type: str) -> Response:
    """`name` goes into a header as it is, so it must not be users' text."""
    return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, media_type)


def gives(media_type: str) -> dict[str, Any]:
    """Route options that document a reply that is not JSON."""
    content = {media_type: {"schema": {"type": "string"}}}
    return {"response_class": Response, "responses": {200: {"content": content}}}

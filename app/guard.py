"""The one gate that every request and socket passes: Host, Origin, body size and security headers."""

import ipaddress
import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from descent_lab.app.errors import Refusal, reply_to
from descent_lab.engine.reading.limits import MAX_BYTES, MEGABYTE

MAX_MESSAGE = MEGABYTE
BODY_LIMITS = [  # In megabytes.
    (re.compile("/api/datasets$"), MAX_BYTES // MEGABYTE + 1),
    (re.compile("/(predict|import(/run)?)$"), 32),
    (re.compile(""), 2),
]
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'self'; object-src 'none'"
)


def host_name(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, app: ASGIApp, allowed_hosts: list[str]) -> None:
        self.app = app
        self.allowed = {host_name(host) for host in allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        megabytes = next(limit for pattern, limit in BODY_LIMITS if pattern.search(scope["path"]))
        too_large = f"The request is larger than this route's limit of {megabytes} MB."
        refusal = self.check_sender(headers)
        if refusal is None and int(headers.get("content-length", 0)) > megabytes * MEGABYTE:
            refusal = Refusal(413, "", too_large)
        if refusal:
            return await reply_to(refusal)(scope, receive, send)
        if scope["type"] == "websocket":
            return await self.app(scope, receive, send)
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > megabytes * MEGABYTE:
                raise HTTPException(413, too_large)
            return message

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                framing = "*" if scope["path"].endswith("/embed") else "'none'"
                reply = MutableHeaders(scope=message)
                reply.setdefault("content-security-policy", f"{POLICY}; frame-ancestors {framing}")
                reply["x-content-type-options"] = "nosniff"
                reply["referrer-policy"] = "same-origin"
            await send(message)

        return await self.app(scope, receive_counted, send_secured)

    def check_sender(self, headers: Headers) -> Refusal | None:
        # A list of names is what stops DNS rebinding: there, Origin and Host agree.
        host = headers.get("host", "").lower()
        name = host_name(host)
        if not (name == "localhost" or is_address(name) or (name and name in self.allowed)):
            cause = f"This server does not answer to '{name[:100]}'. To allow it, add it to DESCENT_LAB_ALLOWED_HOSTS."
            return Refusal(403, "Host", cause)
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            cause = (
                f"Pages from '{origin[:100]}' may not call this server. A proxy must pass the Host header on."
            )
            return Refusal(403, "Origin", cause)
        return None

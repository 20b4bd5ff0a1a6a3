"""Every request passes here before its body is read. Whatever is not listed as public needs a token or a key."""

import asyncio
import re

from sqlalchemy.exc import OperationalError
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from descent_lab.app.callers import Caller, identify
from descent_lab.app.errors import Refusal, reply_to, storage_refusal
from descent_lab.app.services import Services

# Sockets close with these, since a page cannot read the status of a refused handshake.
NOT_ADMITTED, SENT_AWAY = 4401, 4403
UNCHECKED = re.compile(r"(GET|HEAD) /(static/.*|plotly/.*|api/health)")
PUBLIC = re.compile(
    r"(GET|HEAD) /(?!api/).*"  # Pages hold nobody's data.
    r"|GET /api/(lessons|sweeps/presets|me)"
    r"|(POST|DELETE) /api/session"
    r"|POST /api/classes(/[^/]+/students)?"
)
# These two end as the router's own patterns do, which also allow a final line break.
STORING = re.compile(r"POST /api/(runs|shares|import/run)$")  # Uploads are weighed as they are stored.
REVEALING = re.compile(r"POST /api/runs/[^/]+/test$")
TYPICAL_BYTES = 50_000  # Of a stored run.
JOIN_FIRST = (
    "This server is for its classes. Join one on the Class page, or send a class token or an API key "
    "as 'Authorization: Bearer TOKEN'."
)


class Door:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        request = f"{scope.get('method', 'SOCKET')} {path}"
        if not UNCHECKED.fullmatch(request):
            try:
                scope["caller"] = await admit(HTTPConnection(scope), request)
            except OperationalError as error:
                return await reply_to(storage_refusal(error))(scope, receive, send)
            except Refusal as refusal:
                if scope["type"] == "http":
                    return await reply_to(refusal)(scope, receive, send)
                socket = WebSocket(scope, receive, send)
                await socket.accept()
                return await socket.close(NOT_ADMITTED, "join")
        return await self.app(scope, receive, send)


async def admit(connection: HTTPConnection, request: str) -> Caller:
    services: Services = connection.app.state.services
    caller = await identify(connection, services)
    if caller.role == "outsider" and not PUBLIC.fullmatch(request):
        raise Refusal(401, "Authorization", JOIN_FIRST)
    if (rules := caller.rules) and "test" in rules.locks and REVEALING.match(request):
        raise rules.lock_refusal("test")
    if STORING.match(request):
        size = max(TYPICAL_BYTES, int(connection.headers.get("content-length", 0)))
        await asyncio.to_thread(services.quotas.claim, caller.owner, size)
    return caller

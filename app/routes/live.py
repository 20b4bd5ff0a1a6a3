"""The page's socket. docs/protocol.md describes what travels on it."""

from fastapi import APIRouter, WebSocket

from descent_lab.app.callers import Asking
from descent_lab.app.live.connection import Connection
from descent_lab.app.services import Using

router = APIRouter()


@router.websocket("/ws")
async def live(socket: WebSocket, services: Using, caller: Asking) -> None:
    await socket.accept()
    await Connection(socket, services, caller).serve()

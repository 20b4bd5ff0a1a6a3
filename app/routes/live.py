"""The page's socket, and the wall's. docs/protocol.md and docs/classroom.md describe what travels on them."""

from fastapi import APIRouter, WebSocket

from descent_lab.app.callers import Asking
from descent_lab.app.classroom.desk import Desk, Lectern
from descent_lab.app.classroom.wall import Wall
from descent_lab.app.door import NOT_ADMITTED
from descent_lab.app.live.connection import Connection
from descent_lab.app.services import Using

router = APIRouter()


@router.websocket("/ws")
async def live(socket: WebSocket, services: Using, caller: Asking) -> None:
    await socket.accept()
    connection, room = Connection(socket, services, caller), caller.room
    if room and caller.role == "student":
        await Desk(room, connection).serve()
    elif room and socket.query_params.get("class") == room.code:
        await Lectern(room, connection).serve()
    else:
        await connection.serve()


@router.websocket("/ws/wall")
async def wall(socket: WebSocket, caller: Asking) -> None:
    await socket.accept()
    room = caller.room
    if room and caller.role == "teacher" and socket.query_params.get("class", room.code) == room.code:
        await Wall(socket, room, caller).serve()
    else:
        await socket.close(NOT_ADMITTED, "teacher")

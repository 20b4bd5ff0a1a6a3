"""The page's socket, and the wall's. docs/protocol.md and docs/classroom.md describe what travels on them."""

from collections.abc import Callable, Coroutine
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from descent_lab.app.callers import Asking
from descent_lab.app.classroom.desk import Desk, Lectern
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.wall import Wall
from descent_lab.app.door import NOT_ADMITTED
from descent_lab.app.live.connection import Connection
from descent_lab.app.live.crowd import MAX_PAGES
from descent_lab.app.services import Using

router = APIRouter()
NO_ROOM = 4503  # Unlike the door's refusals, this one is worth trying again.
MOVED = 1012


async def in_room(socket: WebSocket, room: Room, serving: Callable[[], Coroutine[None, None, None]]) -> None:
    if not await room.host(serving):
        with suppress(RuntimeError, WebSocketDisconnect):  # It may have closed just now.
            await socket.close(MOVED, "moved")


@router.websocket("/ws")
async def live(socket: WebSocket, services: Using, caller: Asking) -> None:
    await socket.accept()
    connection, room = Connection(socket, services, caller), caller.room
    crowd, person = services.crowd, connection.person
    if not crowd.has_room_for(caller):
        return await socket.close(NO_ROOM, "full")
    if crowd.pages[person] >= MAX_PAGES:
        return await socket.close(NO_ROOM, "pages")
    crowd.arrive(person)
    try:
        if room and caller.role == "student":
            await in_room(socket, room, Desk(room, connection).serve)
        elif room and socket.query_params.get("class") == room.code:
            await in_room(socket, room, Lectern(room, connection).serve)
        else:
            await connection.serve()
    finally:
        crowd.leave(person)


@router.websocket("/ws/wall")
async def wall(socket: WebSocket, caller: Asking) -> None:
    await socket.accept()
    room = caller.room
    if room and caller.role == "teacher" and socket.query_params.get("class", room.code) == room.code:
        await in_room(socket, room, Wall(socket, room, caller).serve)
    else:
        await socket.close(NOT_ADMITTED, "teacher")

"""Signing a browser in and out, and what a student does in their class."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from descent_lab.app import callers
from descent_lab.app.callers import Asking, Role
from descent_lab.app.classroom.bench import KEPT
from descent_lab.app.classroom.board import EntryScores, Standing
from descent_lab.app.classroom.challenges import enter
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.state import Challenge, KeptWork, Work
from descent_lab.app.errors import Refusal
from descent_lab.app.services import Using
from descent_lab.engine.scripted import RunRequest
from descent_lab.engine.spec import Input

router = APIRouter(prefix="/api", tags=["classes"])


class SignIn(Input):
    token: str = Field(max_length=200, description="A student's or teacher's token, or a key.")


class Membership(BaseModel):
    code: str
    title: str
    name: str | None = Field(None, description="The student's.")


class Me(BaseModel):
    role: Role
    may_teach: bool = Field(description="Whether you can create a class.")
    student_in: Membership | None
    teacher_of: list[Membership]


class MyClass(BaseModel):
    paused: bool
    locked: tuple[str, ...]
    setup: Work | None = Field(description="What the teacher last sent.")
    kept: list[KeptWork] = Field(description="Your runs that something else displaced, newest first.")
    challenge: Challenge | None
    board: list[Standing]


async def attended(caller: Asking) -> Room:
    if caller.role != "student" or caller.room is None:
        raise Refusal(403 if caller.room else 401, "Authorization", "This needs a student's token.")
    return caller.room


Attended = Annotated[Room, Depends(attended)]


@router.post("/session", status_code=204)
async def sign_in(body: SignIn, http: Request, response: Response, services: Using) -> None:
    """Keep a token or a key in a cookie that scripts on the page cannot read."""
    await callers.sign_in(http, response, services, body.token.strip())


@router.delete("/session", status_code=204)
async def leave_class(response: Response) -> None:
    """Forget this browser's student token. Their work stays with the class."""
    response.delete_cookie(callers.STUDENT_COOKIE)


@router.get("/me")
async def read_me(http: Request, services: Using, caller: Asking) -> Me:
    """Who the server takes you for."""
    room, student_in = caller.room, None
    if room and caller.role == "student":
        student_in = Membership(code=room.code, title=room.state.name, name=room.students[caller.owner].name)
    taught = [
        Membership(code=r.code, title=r.state.name) for r in await callers.classes_taught(http, services)
    ]
    return Me(role=caller.role, may_teach=caller.may_teach, student_in=student_in, teacher_of=taught)


@router.get("/me/class")
async def read_my_class(room: Attended, caller: Asking) -> MyClass:
    """For a student: the set-up, the locks, your kept work and the board."""
    if bench := room.benches.get(caller.owner):
        kept = bench.kept
    else:
        stored = await asyncio.to_thread(room.store.work_of, caller.owner)
        kept = KEPT.validate_json(stored[1]) if stored else []
    state = room.state
    return MyClass(
        paused=state.paused,
        locked=state.locks,
        setup=state.setup if state.setup_round else None,
        kept=kept,
        challenge=state.challenge and state.challenge.told,
        board=room.board,
    )


@router.post("/me/entries", status_code=201)
async def enter_challenge(
    request: RunRequest, room: Attended, services: Using, caller: Asking
) -> EntryScores:
    """Enter the open challenge. The server trains the run itself, and has stored the entry when it answers."""
    return await enter(services, caller, room, request)

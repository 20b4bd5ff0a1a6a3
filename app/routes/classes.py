"""Create and join a class, and everything that its teacher does to it."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from descent_lab.app.callers import Asking, normal_code
from descent_lab.app.classroom.challenges import NewChallenge, open_challenge, with_challenge_closed
from descent_lab.app.classroom.handouts import check_no_contest, filled_in, send_setup
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.state import LOCKABLE, ClassState, Lockable, Setup, Title, Work
from descent_lab.app.classroom.views import ClassView, StudentView, results_csv, student_views
from descent_lab.app.downloads import download, gives
from descent_lab.app.errors import Refusal
from descent_lab.app.lessons.library import library
from descent_lab.app.services import Services, Using
from descent_lab.app.store.classes import Student, gone, no_student
from descent_lab.engine.spec import Input

router = APIRouter(prefix="/api/classes", tags=["classes"])

NEEDS_KEY = (
    "Creating a class on this server needs its teacher key. Open the link that the server showed when it first "
    "started, or send the key as a Bearer header. DESCENT_LAB_TEACHER_KEY sets a new one."
)


class Named(Input):
    name: Title = Field(examples=["Week 3"])


class NewClass(BaseModel):
    code: str = Field(description="For students to join with.")
    teacher_token: str = Field(
        description="Given only this once. The teacher's link is wall?class=CODE#token=…"
    )


class Joined(BaseModel):
    id: str
    name: str = Field(description="With a number added, if it was taken.")
    code: str
    student_token: str = Field(description="Given only this once.")


class ClassChange(Input):
    """Only the fields that are given change."""

    name: Title | None = None
    joining: bool | None = None
    paused: bool | None = None
    following: bool | None = None
    locked: Annotated[tuple[Lockable, ...], Field(max_length=len(LOCKABLE))] | None = None


class Lesson(Input):
    id: str = Field(pattern=r"^[\w.-]+$", max_length=100)


async def taught(code: str, caller: Asking) -> Room:
    """The refusal is the same whether or not the class exists, so that it tells a guesser nothing."""
    if caller.role != "teacher" or caller.room is None or caller.room.code != normal_code(code):
        raise Refusal(403 if caller.room else 401, "Authorization", "This needs the class's teacher token.")
    return caller.room


Taught = Annotated[Room, Depends(taught)]


async def enrolled(student_id: str, room: Taught) -> Student:
    if (student := room.students.get(room.prefix + student_id)) is None:
        raise no_student()
    return student


Enrolled = Annotated[Student, Depends(enrolled)]


async def stop_work(services: Services, prefix: str) -> None:
    """So that nothing is stored for these owners after they have been erased."""
    for sweep in services.sweeps.running.values():
        sweep.sweep.cancelled |= sweep.owner.startswith(prefix)
    jobs = [job for job in services.jobs.running.values() if job.owner.startswith(prefix)]
    for job in jobs:
        job.cancelled = True
    if jobs:
        await asyncio.wait([job.task for job in jobs])


@router.post("", status_code=201)
async def create_class(body: Named, services: Using, caller: Asking) -> NewClass:
    """Start a class. Beyond loopback this needs the server's teacher key, as a Bearer header."""
    if not caller.may_teach:
        raise Refusal(401 if caller.role == "outsider" else 403, "Authorization", NEEDS_KEY)

    def create() -> tuple[str, str]:
        filled = filled_in(Work(), services.uploads.finder(caller))
        return services.rooms.store.create(ClassState(name=body.name, filled=filled))

    code, token = await asyncio.to_thread(create)
    return NewClass(code=code, teacher_token=token)


@router.post("/{code}/students", status_code=201)
async def join_class(code: str, body: Named, http: Request, services: Using) -> Joined:
    """Join with a display name. After many wrong codes, answers to that address come more slowly."""
    host = http.client.host if http.client else ""
    await services.guesses.wait_turn(host)
    if (room := await services.rooms.find(normal_code(code))) is None:
        services.guesses.note_mistake(host)
        raise gone()
    most = services.settings.max_students
    student, token = await room.change(lambda: room.store.join(room.id, room.code, body.name, most))
    return Joined(id=student.id, name=student.name, code=room.code, student_token=token)


@router.get("/{code}")
async def read_class(room: Taught) -> ClassView:
    """What has been set, and the latest challenge's board."""
    return ClassView.of(room)


@router.patch("/{code}")
async def change_class(change: ClassChange, room: Taught) -> ClassView:
    """Rename, close joining, pause everyone, let them follow, or lock fields at their values in the set-up."""
    fields = change.model_dump(exclude_none=True)
    await room.edit(lambda state: state.but(**fields, round=state.round + ("locked" in fields)))
    return ClassView.of(room)


@router.delete("/{code}", status_code=204)
async def delete_class(room: Taught, services: Using) -> None:
    """Erase the class, with its students and all their work, uploads, runs and entries."""
    await stop_work(services, room.prefix)
    await room.change(lambda: room.store.delete(room.id))
    services.uploads.forget()


@router.post("/{code}/teacher-token", status_code=201)
async def replace_teacher_token(room: Taught) -> NewClass:
    """Make a new teacher token. The old one stops working at once."""
    token = await room.change(lambda: room.store.replace_token(room.id, room.code))
    return NewClass(code=room.code, teacher_token=token)


@router.get("/{code}/students")
async def list_students(room: Taught) -> list[StudentView]:
    """In order of joining."""
    return student_views(room, await asyncio.to_thread(room.store.places, room.id))


@router.patch("/{code}/students/{student_id}", status_code=204)
async def rename_student(body: Named, student: Enrolled, room: Taught) -> None:
    """Give a student another display name."""
    await room.change(lambda: room.store.rename(room.id, student, body.name))


@router.delete("/{code}/students/{student_id}", status_code=204)
async def remove_student(student: Enrolled, room: Taught, services: Using) -> None:
    """Erase a student and all that is theirs. Their token stops working at once."""
    await stop_work(services, student.owner)
    await room.change(lambda: room.store.remove(room.id, student))
    services.uploads.forget()


@router.get("/{code}/results.csv", **gives("text/csv"))
async def export_results(room: Taught) -> Response:
    """A row for each student: their latest run, and their place in each challenge."""
    text = await asyncio.to_thread(results_csv, room, await list_students(room))
    return download("\ufeff" + text, f"class-{room.code}.csv", "text/csv")


@router.post("/{code}/setup")
async def send_to_everyone(setup: Setup, room: Taught, services: Using, caller: Asking) -> ClassView:
    """Open a run on every student's page, keeping what they had. An upload of yours goes with it."""
    await room.change(lambda: send_setup(services, caller, room, setup))
    return ClassView.of(room)


@router.post("/{code}/lesson")
async def send_lesson(lesson: Lesson, room: Taught, services: Using) -> ClassView:
    """Open a lesson on every student's page. Following ends, and locks are lifted: a lesson sets its own."""
    library(services.settings.lessons_dir).lesson(lesson.id)  # Refuses one that does not exist.

    def with_lesson(state: ClassState) -> ClassState:
        check_no_contest(state)
        turn = state.round + 1
        return state.but(lesson=lesson.id, locked=(), following=False, round=turn, lesson_round=turn)

    await room.edit(with_lesson)
    return ClassView.of(room)


@router.post("/{code}/challenge", status_code=201)
async def start_challenge(asked: NewChallenge, room: Taught, services: Using, caller: Asking) -> ClassView:
    """Draw secret data, seal its test rows, and send the rest to everyone."""
    await room.change(lambda: open_challenge(services, caller, room, asked))
    return ClassView.of(room)


@router.post("/{code}/challenge/close")
async def close_challenge(room: Taught) -> ClassView:
    """Take no more entries, and rank the board by test loss."""
    await room.edit(with_challenge_closed)
    return ClassView.of(room)

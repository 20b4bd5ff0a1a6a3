"""A class as its teacher sees it, and as a spreadsheet."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from descent_lab.app.classroom.board import Standing, standings
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.state import Challenge, Figures, Place, Setup
from descent_lab.engine.spreadsheet import to_csv

COLUMNS = ("rank", "validation_rank", "entries", "parameters", "validation_loss", "test_loss")


class ClassView(BaseModel):
    code: str
    name: str
    students: int
    joining: bool = Field(description="Whether newcomers may join.")
    paused: bool
    following: bool = Field(description="Whether students' pages show the teacher's run.")
    locked: tuple[str, ...] = Field(description="Held at their values in `setup`.")
    setup: Setup
    lesson: str | None
    challenge: Challenge | None = Field(description="The latest, open or closed.")
    board: list[Standing]

    @classmethod
    def of(cls, room: Room) -> Self:
        state = room.state
        challenge = state.challenge and state.challenge.told
        return cls(
            **dict(state), code=room.code, students=len(room.students), challenge=challenge, board=room.board
        )


class StudentView(BaseModel):
    id: str
    name: str
    joined_at: datetime
    online: bool
    figures: Figures | None = Field(description="Of their run on the page.")


def student_views(room: Room, places: dict[str, str]) -> list[StudentView]:
    """`places` is what the database has. For those who are online, the room knows better."""
    room.sample()
    online = {desk.caller.owner for desk in room.desks}
    views = []
    for owner, student in room.students.items():
        bench = room.benches.get(owner)
        place = bench.current() if bench else Place.model_validate_json(places.get(owner, "{}"))
        views.append(
            StudentView(
                id=student.id,
                name=student.name,
                joined_at=student.joined_at,
                online=owner in online,
                figures=place.figures,
            )
        )
    return views


def results_csv(room: Room, views: list[StudentView]) -> str:
    """A row for each student: their latest run, then their place in each challenge. It reads the database."""
    header = ["name", "joined_at", *Figures.model_fields]
    rows: dict[str, list[object]] = {}
    for view in views:
        figures = view.figures.model_dump() if view.figures else dict.fromkeys(Figures.model_fields)
        rows[view.id] = [view.name, view.joined_at.isoformat(timespec="seconds"), *figures.values()]
    for challenge in room.state.challenges:
        header += [f"challenge_{challenge.number}_{name}" for name in COLUMNS]
        best = room.store.best_entries(room.id, challenge.number)
        board = {standing.id: standing for standing in standings(challenge, best, room.students)}
        for student_id, row in rows.items():
            if entry := board.get(student_id):
                row += [entry.rank, entry.validation_rank, entry.entries, entry.parameters]
                row += [entry.validation.loss, entry.test and entry.test.loss]
            else:
                row += [None] * len(COLUMNS)
    return to_csv(header, rows.values())

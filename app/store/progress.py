"""How far each person has got with each lesson, and what they predicted."""

import hashlib
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Column, ColumnElement, Engine, Integer, String, Table, Text, func, select

from descent_lab.app.store.database import metadata, upsert

if TYPE_CHECKING:
    from descent_lab.app.lessons.format import Lesson, Step

progress = Table(
    "progress",
    metadata,
    Column("owner", String(64), primary_key=True),
    Column("lesson", String(100), primary_key=True),
    Column("step", String(32), primary_key=True),
    Column("answer", Integer),
    Column("outcome", Text),
)


class Outcome(BaseModel):
    explanation: str = Field(description="HTML, with the numbers that this person got.")
    shown: bool = Field(description="Whether they used Show me.")
    figures: dict[str, float | str | None] = Field(description="Those that later steps quote.")
    right: int | None = Field(None, description="The right answer to the prediction, from 0.")
    why: str = Field("", description="HTML about the answer that they chose.")


class Record(NamedTuple):
    answer: int | None = None
    outcome: Outcome | None = None


def key_of(step: "Step") -> str:
    """Progress follows a step that is moved, and is not carried over to one whose answers have changed."""
    options = [(option.text, option.right) for option in step.predict.options] if step.predict else []
    return hashlib.sha256(repr((step.title, options)).encode()).hexdigest()[:32]


class ProgressStore:
    def __init__(self, database: Engine) -> None:
        self.database = database

    def answer(self, owner: str, lesson: "Lesson", step: "Step", choice: int) -> None:
        self._write(
            owner, lesson, step, {"answer": choice}, {"answer": func.coalesce(progress.c.answer, choice)}
        )

    def finish(self, owner: str, lesson: "Lesson", step: "Step", outcome: Outcome) -> None:
        cells = {"outcome": outcome.model_dump_json()}
        self._write(owner, lesson, step, cells, cells)

    def forget(self, owner: str, lesson: "Lesson") -> None:
        with self.database.begin() as connection:
            connection.execute(
                progress.delete().where(progress.c.owner == owner, progress.c.lesson == lesson.id)
            )

    def of(self, owner: str, lesson: "Lesson") -> list[Record]:
        """One for each step."""
        return self._read(progress.c.owner == owner, lesson).get(owner) or [Record()] * len(lesson.steps)

    def of_class(self, prefix: str, lesson: "Lesson") -> dict[str, list[Record]]:
        return self._read(progress.c.owner.startswith(prefix), lesson)

    def finished(self, owner: str) -> set[tuple[str, str]]:
        """The lesson's id and the step's key, for every step done."""
        query = select(progress.c.lesson, progress.c.step)
        with self.database.connect() as connection:
            rows = connection.execute(query.where(progress.c.owner == owner, progress.c.outcome.is_not(None)))
            return {(lesson, step) for lesson, step in rows}

    def _read(self, whose: ColumnElement[bool], lesson: "Lesson") -> dict[str, list[Record]]:
        found: dict[str, dict[str, Record]] = {}
        with self.database.connect() as connection:
            for row in connection.execute(select(progress).where(whose, progress.c.lesson == lesson.id)):
                outcome = Outcome.model_validate_json(row.outcome) if row.outcome else None
                found.setdefault(row.owner, {})[row.step] = Record(row.answer, outcome)
        keys = [key_of(step) for step in lesson.steps]
        return {owner: [records.get(key, Record()) for key in keys] for owner, records in found.items()}

    def _write(
        self, owner: str, lesson: "Lesson", step: "Step", new: dict[str, Any], again: dict[str, Any]
    ) -> None:
        row = {"owner": owner, "lesson": lesson.id, "step": key_of(step), **new}
        with self.database.begin() as connection:
            connection.execute(upsert(self.database, progress, again), row)

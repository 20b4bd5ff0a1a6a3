"""One lesson across a class, for its teacher."""

from collections import Counter
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from descent_lab.app.lessons.format import Lesson
from descent_lab.app.lessons.playing import Attempt
from descent_lab.app.lessons.tutor import solution_figure, staged
from descent_lab.app.store.classes import Student
from descent_lab.app.store.progress import Record


class Votes(BaseModel):
    html: str
    right: bool
    count: int


class StepTally(BaseModel):
    title: str
    done: int
    question: str | None = Field(description="HTML.")
    options: list[Votes]


class Standing(BaseModel):
    state: Literal["waiting", "predicted", "shown", "done"] = Field(
        description="`shown` is done with Show me."
    )
    answer: int | None


class StudentTally(BaseModel):
    id: str
    name: str
    steps: list[Standing]


class Tally(BaseModel):
    id: str
    title: str
    steps: list[StepTally]
    students: list[StudentTally]


def standing(record: Record) -> Standing:
    if record.outcome:
        return Standing(state="shown" if record.outcome.shown else "done", answer=record.answer)
    return Standing(state="waiting" if record.answer is None else "predicted", answer=record.answer)


def tally(lesson: Lesson, students: list[Student], records: dict[str, list[Record]]) -> Tally:
    rows = [records.get(student.owner) or [Record()] * len(lesson.steps) for student in students]
    steps = []
    for index, step in enumerate(lesson.steps):
        start, votes = partial(staged(step).value, "start"), Counter(row[index].answer for row in rows)
        write = Attempt(start, start, partial(solution_figure, lesson)).html
        options = enumerate(step.predict.options if step.predict else ())
        steps.append(
            StepTally(
                title=step.title,
                done=sum(row[index].outcome is not None for row in rows),
                question=step.predict and write(step.predict.question),
                options=[
                    Votes(html=write(each.text, True), right=each.right, count=votes[at])
                    for at, each in options
                ],
            )
        )
    return Tally(
        id=lesson.id,
        title=lesson.title,
        steps=steps,
        students=[
            StudentTally(id=student.id, name=student.name, steps=list(map(standing, row)))
            for student, row in zip(students, rows, strict=True)
        ],
    )

"""Lessons, a person's progress through them, and a class's."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from descent_lab.app.assets import page
from descent_lab.app.callers import Asking
from descent_lab.app.lessons.format import Lesson
from descent_lab.app.lessons.glossary import glossary
from descent_lab.app.lessons.library import library
from descent_lab.app.lessons.tally import Tally, tally
from descent_lab.app.lessons.tutor import StepView, Tutor
from descent_lab.app.routes.classes import Taught
from descent_lab.app.services import Using
from descent_lab.app.store.progress import key_of
from descent_lab.engine.spec import Input

router = APIRouter(tags=["lessons"])


class ListedStep(BaseModel):
    title: str
    link: str = Field(description="Opens this step. It is relative to the playground's address.")
    done: bool = Field(description="By whoever is asking.")


class Listed(BaseModel):
    id: str
    title: str
    summary: str
    steps: list[ListedStep]

    @property
    def unfinished(self) -> ListedStep | None:
        return next((step for step in self.steps if not step.done), None)


class Answer(Input):
    choice: int = Field(description="The option's position, from 0.")


def listed(lesson: Lesson, finished: set[tuple[str, str]]) -> Listed:
    steps = [
        ListedStep(
            title=step.title,
            link=f"./?lesson={lesson.id}&step={number}",
            done=(lesson.id, key_of(step)) in finished,
        )
        for number, step in enumerate(lesson.steps, 1)
    ]
    return Listed(id=lesson.id, title=lesson.title, summary=lesson.summary, steps=steps)


@router.get("/api/lessons")
def list_lessons(services: Using, caller: Asking) -> list[Listed]:
    """The built-in lessons, and then the operator's own."""
    finished = services.progress.finished(caller.owner)
    return [listed(lesson, finished) for lesson in library(services.settings.lessons_dir).lessons.values()]


@router.get("/api/lessons/{lesson_id}/steps/{number}")
def get_step(lesson_id: str, number: int, services: Using, caller: Asking) -> StepView:
    """A step, counted from 1, with what you have done of it."""
    return Tutor(services, caller.owner, lesson_id, number).view()


@router.post("/api/lessons/{lesson_id}/steps/{number}/answer")
def answer_step(lesson_id: str, number: int, answer: Answer, services: Using, caller: Asking) -> StepView:
    """Make the step's prediction. The first answer stands."""
    return Tutor(services, caller.owner, lesson_id, number).predict(answer.choice)


@router.delete("/api/lessons/{lesson_id}/progress", status_code=204)
def forget_progress(lesson_id: str, services: Using, caller: Asking) -> None:
    """Erase your own answers and results, to take the lesson afresh."""
    lesson = library(services.settings.lessons_dir).lesson(lesson_id)
    services.progress.forget(caller.owner, lesson)


@router.get("/api/classes/{code}/lessons/{lesson_id}")
def class_progress(lesson_id: str, room: Taught, services: Using) -> Tally:
    """Each student's progress by step, and how the class answered each prediction."""
    lesson = library(services.settings.lessons_dir).lesson(lesson_id)
    records = services.progress.of_class(room.prefix, lesson)
    return tally(lesson, list(room.students.values()), records)


@router.get("/lessons", include_in_schema=False)
def lessons_page(request: Request, services: Using, caller: Asking) -> Response:
    faults = (
        library(services.settings.lessons_dir).faults if caller.may_teach or caller.role == "teacher" else []
    )
    return page(request, "lessons.html", lessons=list_lessons(services, caller), faults=faults)


@router.get("/glossary", include_in_schema=False)
def glossary_page(request: Request) -> Response:
    return page(request, "glossary.html", terms=glossary())

"""One person's way through a lesson: what to show them, and what to record."""

import threading
from functools import partial
from typing import Any

from cachetools import LRUCache, cached
from pydantic import BaseModel, Field

from descent_lab.app.errors import Refusal
from descent_lab.app.lessons.controls import CONTROLS
from descent_lab.app.lessons.figures import Evidence, Value
from descent_lab.app.lessons.format import Lesson, Step
from descent_lab.app.lessons.library import library
from descent_lab.app.lessons.playing import Attempt, Rehearsal, run_of, strayed_setting
from descent_lab.app.lessons.reading import markdown
from descent_lab.app.services import Services
from descent_lab.app.store.progress import Outcome


class Staged:
    """A step's rehearsal, shared by everyone. Its trainers have scratch space, so one thread reads at a time."""

    def __init__(self, step: Step) -> None:
        self.rehearsal, self.lock = Rehearsal(step), threading.Lock()
        self._values: dict[tuple[str, str], Value] = {}

    def at(self, point: str) -> Evidence:
        with self.lock:
            seen: Evidence = getattr(self.rehearsal, point)
            return seen

    def value(self, point: str, name: str) -> Value:
        if (point, name) not in self._values:
            seen = self.at(point)
            with self.lock:
                self._values[point, name] = seen.value(name)
        return self._values[point, name]


# A Staged keeps its step alive, so the id cannot come to mean another.
@cached(LRUCache(256), key=id, lock=threading.Lock())
def staged(step: Step) -> Staged:
    return Staged(step)


def solution_figure(lesson: Lesson, number: int, name: str) -> Value:
    return staged(lesson.steps[number - 1]).value("solved", name)


class StepView(BaseModel):
    """Texts are HTML, in which any markup that the lesson's author wrote has been escaped."""

    lesson: str
    lesson_title: str
    number: int
    steps: list[dict[str, Any]] = Field(description="Each step's `title`, and whether it is `done`.")
    following: dict[str, str] | None = Field(description="The next lesson's `id` and `title`.")
    intro: str
    question: str | None
    options: list[str]
    goals: list[dict[str, Any]] = Field(description="Each has `html`, and `at`: the control to point to.")
    hints: list[str]
    closing: str
    hidden: list[str]
    tabs: dict[str, str]
    speed: int
    start: dict[str, Any] = Field(description="The `run` to open, and the `view`.")
    solution: dict[str, Any] = Field(description="Likewise, with whether to `play`, `rewind` or `reveal`.")
    answer: int | None = Field(description="The option that this person chose, from 0.")
    outcome: Outcome | None = Field(description="Null until this person has done the step.")


class Tutor:
    def __init__(self, services: Services, owner: str, lesson: str, number: int) -> None:
        self.library = library(services.settings.lessons_dir)
        self.lesson, self.step = self.library.step(lesson, number)
        self.owner, self.number, self.shared = owner, number, staged(self.step)
        self.store = services.progress
        self.records = self.store.of(owner, self.lesson)

    def attempt(self, now: Evidence | None = None) -> Attempt:
        start = partial(self.shared.value, "start")
        return Attempt(now.value if now else start, start, self.earlier)

    def earlier(self, number: int, name: str) -> Value:
        """What they got themselves. For a step that they skipped, what its solution gets."""
        outcome = self.records[number - 1].outcome
        if outcome and name in outcome.figures:
            return outcome.figures[name]
        return solution_figure(self.lesson, number, name)

    def view(self) -> StepView:
        lesson, step, write = self.lesson, self.step, self.attempt().html
        start, solved, moves = self.shared.at("start"), self.shared.at("solved"), step.solution
        after = list(self.library.lessons.values())[list(self.library.lessons).index(lesson.id) + 1 :]
        solution = {"run": run_of(solved), "view": solved.view.model_dump(exclude_unset=True)}
        return StepView(
            lesson=lesson.id,
            lesson_title=lesson.title,
            number=self.number,
            steps=[
                {"title": each.title, "done": record.outcome is not None}
                for each, record in zip(lesson.steps, self.records, strict=True)
            ],
            following={"id": after[0].id, "title": after[0].title} if after else None,
            intro=write(step.intro),
            question=step.predict and write(step.predict.question),
            options=[write(option.text, True) for option in step.predict.options] if step.predict else [],
            goals=[{"html": write(goal.do, True), "at": goal.at} for goal in step.goals],
            hints=[write(hint) for hint in step.hints],
            closing=markdown.render(lesson.closing),
            hidden=sorted(set(CONTROLS) - step.shown),
            tabs=step.tabs,
            speed=step.speed,
            start={"run": run_of(start), "view": start.view.model_dump(exclude_unset=True)},
            solution=solution | {"play": moves.train, "rewind": moves.rewind, "reveal": moves.reveal},
            answer=self.records[self.number - 1].answer,
            outcome=self.records[self.number - 1].outcome,
        )

    def predict(self, choice: int) -> StepView:
        """The first answer stands."""
        options = self.step.predict.options if self.step.predict else ()
        if not 0 <= choice < len(options):
            raise Refusal(422, "choice", f"This step has {len(options)} answers, numbered from 0.")
        self.store.answer(self.owner, self.lesson, self.step, choice)
        self.records = self.store.of(self.owner, self.lesson)
        if not self.step.goals:
            self.finish(self.attempt(), shown=False)
        return self.view()

    def judge(self, now: Evidence, record: bool, shown: bool) -> dict[str, Any]:
        if title := strayed_setting(self.step, self.shared.at("start").trainer, now.trainer):
            return {"met": [False] * len(self.step.goals), "strayed": title}
        attempt = self.attempt(now)
        met = [attempt.meets(goal) for goal in self.step.goals]
        predicted = self.step.predict is None or self.records[self.number - 1].answer is not None
        finished = record and predicted and met and all(met)
        readings = [attempt.reading(goal) for goal in self.step.goals]
        return {
            "met": met,
            "readings": readings,
            "outcome": self.finish(attempt, shown) if finished else None,
        }

    def finish(self, attempt: Attempt, shown: bool) -> Outcome:
        mine = self.records[self.number - 1]
        outcome = Outcome(
            explanation=attempt.html(self.step.explain),
            shown=shown,
            figures=attempt.kept(self.lesson, self.number),
        )
        if self.step.predict and mine.answer is not None:
            options = self.step.predict.options
            outcome.right = [option.right for option in options].index(True)
            outcome.why = attempt.html(options[mine.answer].why, True)
        self.store.finish(self.owner, self.lesson, self.step, outcome)
        self.records[self.number - 1] = mine._replace(outcome=outcome)
        return outcome

"""Play a step without a browser, and judge and describe an attempt at it, whoever made it."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from descent_lab.app.lessons.figures import FIGURES, Evidence, Value, View
from descent_lab.app.lessons.format import COMPARISONS, PLACEHOLDER, Condition, Goal, Lesson, Moves, Step
from descent_lab.app.lessons.reading import markdown
from descent_lab.engine import descent
from descent_lab.engine.descent.landscapes import EXTENT
from descent_lab.engine.errors import InputError
from descent_lab.engine.result import score_on_test_rows
from descent_lab.engine.spec import Adjustment, Spec
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

SCORE_NAMES = {"loss": "Loss", "accuracy": "Accuracy", "miss": "Typical miss"}
SCORE = re.compile(r"(train|validation)_(loss|accuracy|miss)")


def line_in(trainer: Trainer) -> descent.Line:
    if (line := descent.line_of(trainer)) is None:
        raise InputError(
            "line", "This model is not a line. That takes one numeric input and no hidden layer."
        )
    return line


def begin(spec: Spec, view: View) -> Evidence:
    trainer = Trainer(spec)
    trainer.check_work()
    return Evidence(Timeline(trainer), view)


def make(moves: Moves, before: Evidence) -> Evidence:
    """What there is to see after the moves. As on the page, new settings start the run again."""
    timeline, spec = before.timeline, before.trainer.spec
    fields = dict(moves.set)
    if moves.outlier:
        fields["drawn"] = [*spec.drawn, line_in(before.trainer).outlier]
    timeline = begin(spec.but(**fields), before.view).timeline if fields else timeline.fork()
    if moves.line:
        best = line_in(timeline.trainer).least_squares
        w, b = (best.w, best.b) if moves.line == "best" else moves.line
        timeline.adjust(Adjustment(weights=descent.weights_for(timeline.trainer, w, b)))
    if moves.train or moves.epochs:
        timeline.advance((spec.epochs if moves.train else timeline.trainer.epoch + moves.epochs, 0), math.inf)
    for _ in range(moves.batches):
        timeline.trainer.step_batch()
    if moves.rewind:
        timeline.seek((timeline.trainer.best_epoch, 0))
    chosen = {name: getattr(moves.view, name) for name in moves.view.model_fields_set}
    if moves.drop:
        starts = np.random.default_rng(spec.seed).uniform(-EXTENT, EXTENT, (moves.drop, 2)).round(2)
        chosen["starts"] = tuple(map(tuple, starts.tolist()))
    after = Evidence(timeline, before.view.model_copy(update=chosen))
    if moves.reveal:
        after.test = partial(score_on_test_rows, after.trainer.model, after.trainer.problem)
    return after


class Rehearsal:
    """A step's start and its solution, on the lesson's seed or on one that is `shift` further on."""

    def __init__(self, step: Step, shift: int = 0) -> None:
        self.step, self.shift = step, shift

    @cached_property
    def start(self) -> Evidence:
        spec = Spec.parse(self.step.setup)
        data_seed = None if spec.data_seed is None else spec.data_seed + self.shift
        return make(
            self.step.start, begin(spec.but(seed=spec.seed + self.shift, data_seed=data_seed), View())
        )

    @cached_property
    def solved(self) -> Evidence:
        return make(self.step.solution, self.start)


def run_of(seen: Evidence) -> dict[str, Any]:
    """What a page opens to show that moment."""
    trainer = seen.trainer
    epoch, batch = (trainer.epoch + 1, 0) if trainer.halt == "diverged" else trainer.moment
    return {"spec": trainer.spec, "changes": trainer.changes, "epoch": epoch, "batch": batch}


@dataclass(frozen=True)
class Attempt:
    """Its sources give a figure by name: as it is now, as the step began, and from an earlier step by number."""

    now: Callable[[str], Value]
    start: Callable[[str], Value]
    earlier: Callable[[int, str], Value]

    def value(self, name: str) -> Value:
        source, _, figure = name.rpartition(".")
        if source == "start":
            return self.start(figure)
        return self.earlier(int(source.removeprefix("step")), figure) if source else self.now(figure)

    def holds(self, condition: Condition) -> bool:
        left, right = self.value(condition.left), condition.value
        if condition.right:
            other = self.value(condition.right)
            if other is None:
                return False
            right = float(right) * float(other)
        return left is not None and bool(COMPARISONS[condition.sign](left, right))

    def meets(self, goal: Goal) -> bool:
        return all(map(self.holds, goal.check))

    def reading(self, goal: Goal) -> str:
        """Where the score that a goal aims at stands now."""
        for condition in goal.check:
            if found := SCORE.fullmatch(condition.left):
                return f"{SCORE_NAMES[found[2]]} now: {self.written(condition.left)}."
        return ""

    def written(self, name: str) -> str:
        value = self.value(name)
        return "–" if value is None else FIGURES[name.rpartition(".")[2]].write(value)

    def html(self, text: str, inline: bool = False) -> str:
        rendered: str = markdown.renderInline(text) if inline else markdown.render(text)
        return PLACEHOLDER.sub(lambda found: html.escape(self.written(found[1])), rendered)

    def kept(self, lesson: Lesson, number: int) -> dict[str, Value]:
        return {name: self.now(name) for name in lesson.quoted_from(number)}


def strayed_setting(step: Step, start: Trainer, trainer: Trainer) -> str | None:
    """The title of one that was changed on the way, or that the step has no control for and is not as it was set."""
    free = step.shown | {"epochs"}
    changes = [change for change in trainer.changes if change not in start.changes]
    changed = {name for change in changes for name in change.settings}
    for name, field in Spec.model_fields.items():
        if name in changed or (name not in free and getattr(trainer.spec, name) != getattr(start.spec, name)):
            return field.title
    return "Weights" if changes and "weights" not in free else None

"""Prove a lesson: each goal is unmet at its start and met by its solution, and each claim holds on most seeds."""

from collections.abc import Iterator
from typing import NamedTuple

from descent_lab.app.lessons.format import Condition, Lesson
from descent_lab.app.lessons.playing import Attempt, Rehearsal
from descent_lab.engine.errors import InputError

OTHER_SEEDS, ENOUGH = 10, 8


class Finding(NamedTuple):
    line: int
    passed: bool
    words: str


def attempts(rehearsals: list[Rehearsal], index: int) -> tuple[Attempt, Attempt]:
    """Doing nothing, and doing what the solution does."""
    own = rehearsals[index]
    idle, solved = (
        Attempt(seen.value, own.start.value, lambda number, name: rehearsals[number - 1].solved.value(name))
        for seen in (own.start, own.solved)
    )
    return idle, solved


def with_values(attempt: Attempt, condition: Condition) -> str:
    names = filter(None, (condition.left, condition.right))
    return f"{condition.text} ({', '.join(f'{name} is {attempt.written(name)}' for name in names)})"


def check_step(seeds: list[list[Rehearsal]], index: int) -> Iterator[tuple[bool, str]]:
    idle, solved = attempts(seeds[0], index)
    step = seeds[0][index].step
    for goal in step.goals:
        if idle.meets(goal):
            yield False, f"The goal is met before the learner does anything: {goal.do}"
        for condition in goal.check:
            passed = solved.holds(condition)
            yield passed, f"The solution {'meets' if passed else 'misses'} {with_values(solved, condition)}"
    for name in sorted(step.figures):
        if solved.value(name) is None:
            yield False, f"The figure '{name}' has no value in this step."
    others = [attempts(rehearsals, index)[1] for rehearsals in seeds[1:]] if step.claims else []
    for claim in step.claims:
        own, held = solved.holds(claim), sum(other.holds(claim) for other in others)
        where = (
            f"{'holds' if own else 'fails'} on the lesson's seed, and holds on {held} of {OTHER_SEEDS} others"
        )
        yield own and held >= ENOUGH, f"The claim {with_values(solved, claim)} {where}."


def check_lesson(lesson: Lesson) -> Iterator[Finding]:
    seeds = [[Rehearsal(step, shift) for step in lesson.steps] for shift in range(1 + OTHER_SEEDS)]
    for index, step in enumerate(lesson.steps):
        try:
            for passed, words in check_step(seeds, index):
                yield Finding(step.line_number, passed, words)
        except InputError as error:
            yield Finding(step.line_number, False, f"This step cannot be played. {error}")

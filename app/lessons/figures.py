"""The numbers that a lesson can check and quote. To add one, add an entry to FIGURES."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field

from descent_lab.engine import descent, limits
from descent_lab.engine.descent.landscapes import Coordinate, LandscapeName
from descent_lab.engine.descent.parameters import Position
from descent_lab.engine.errors import InputError
from descent_lab.engine.model import Scores
from descent_lab.engine.slots import occupancy
from descent_lab.engine.spec import Input
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

Stage = Literal["batch", "forward", "loss", "backward", "update"]
RESTARTS = 10

Value = float | str | None


class View(Input):
    """How the descent views are set up, as docs/descent.md describes."""

    view: Literal["contour", "3d", "curve"] = "contour"
    plane: Literal["auto", "line", "parameters", "path", "seeds"] = "auto"
    parameters: tuple[Position, Position] = (0, 1)
    parameter: Position = 0
    cloud: bool = False
    squares: bool = False
    least_squares: bool = False
    race: descent.RaceRequest | None = None
    axis: Literal["steps", "examples"] = "steps"
    landscape: LandscapeName | None = None
    starts: tuple[tuple[Coordinate, Coordinate], ...] = Field((), max_length=100)
    stage: Stage = "batch"
    example: int = Field(0, ge=0, le=limits.MAX_ROWS)


@dataclass
class Evidence:
    """A moment of a run, and what is on show beside it. Anything costly is worked out once, when first needed."""

    timeline: Timeline
    view: View
    test: Callable[[], Scores | None] = lambda: None  # Gives nothing until the seal is broken.

    @property
    def trainer(self) -> Trainer:
        return self.timeline.trainer

    @cached_property
    def train(self) -> Any:
        return self.trainer.model.scores(self.trainer.problem.training)

    @cached_property
    def validation(self) -> Any:
        return self.trainer.model.scores(self.trainer.problem.validation)

    @cached_property
    def line(self) -> Any:
        return descent.line_of(self.trainer)

    @cached_property
    def step(self) -> descent.Step:
        request = descent.StepRequest(example=self.view.example, parameter=self.view.parameter)
        return descent.one_step(self.trainer, request)

    @cached_property
    def weights(self) -> Any:
        return np.delete(self.trainer.parameters, self.trainer.network.biases)

    @cached_property
    def widest(self) -> dict[str, Any]:
        feature = max(self.trainer.problem.encoder.features, key=lambda feature: feature.slots)
        return occupancy(self.trainer.problem, feature.formula)

    @cached_property
    def outcomes(self) -> list[str]:
        if self.view.landscape is None:
            return []
        fields = self.trainer.current.model_dump(include={"optimizer", "learning_rate"})
        request = descent.PracticeRequest(landscape=self.view.landscape, starts=self.view.starts, **fields)
        return [each.outcome for each in descent.practise(request).descents]

    @cached_property
    def finish(self) -> tuple[int | None, list[float]]:
        """Where the first runner finishes, and each one's loss there."""
        if self.view.race is None:
            return None, []
        runners = descent.race(self.trainer, self.view.race).runners
        along = [getattr(runner, self.view.axis) for runner in runners]
        ends = [way[-1] for way, runner in zip(along, runners, strict=True) if runner.outcome != "diverged"]
        end = min(ends, default=0)
        return end, [
            runner.loss[bisect_right(way, end) - 1] for way, runner in zip(along, runners, strict=True)
        ]

    @cached_property
    def restarts(self) -> list[float]:
        """Training loss from other starting weights, on the same rows and trained as far."""
        spec, losses = self.trainer.spec, []
        for seed in range(RESTARTS):
            other = Trainer(spec.but(seed=seed, epochs=self.trainer.epoch))
            other.check_work()
            losses.append(other.run().history.last[0, 1])
        return losses

    def value(self, name: str) -> Value:
        """None where the figure does not apply, such as accuracy for a regression."""
        try:
            found = FIGURES[name].read(self)
        except InputError:  # Such as the next step of a run that has blown up.
            return None
        if found is None or isinstance(found, str):
            return found
        return float(found) if math.isfinite(found) else None


def number(value: float, digits: int = 3) -> str:
    for size, word in ((1e15, ""), (1e12, " trillion"), (1e9, " billion"), (1e6, " million")):
        if abs(value) >= size:
            return (f"{value / size:.4g}{word}" if word else f"{value:.1e}").replace("-", "−")
    rounded = float(f"{value:.{digits}g}")
    text = f"{rounded:,.0f}" if abs(rounded) >= 1000 else np.format_float_positional(rounded, trim="-")
    return text.replace("-", "−") if rounded else "0"


def loss(value: float) -> str:
    """With the digits that the page shows."""
    return f"{value:.{4 if value < 0.01 else 3 if value < 10 else 2}f}" if value < 100 else number(value, 4)


def count(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%" if 0.99 < share < 1 else f"{math.floor(100 * share + 0.5)}%"


class Figure(NamedTuple):
    read: Callable[[Evidence], Any]
    write: Callable[[Any], str] = number

    @property
    def is_word(self) -> bool:
        return self.write is str


def share_of_rises(seen: Evidence) -> float | None:
    losses = seen.trainer.history.rows()[:, 1]
    return float(np.mean(losses[1:] > losses[:-1] * (1 + 1e-5))) if len(losses) > 1 else None


def scatter(seen: Evidence) -> float | None:
    """At the starting weights, so that batch sizes are compared in one place."""
    request = descent.SurfaceRequest(cloud=True, grid=False)
    cloud = descent.surface(Timeline(Trainer(seen.trainer.spec)), request, descent.Access()).cloud
    return cloud.scatter if cloud else None


def setting(name: str, seen: Evidence) -> Any:
    return getattr(seen.trainer.current, name) or 0


def score(part: str, name: str, seen: Evidence) -> Any:
    scores = seen.test() if part == "test" else getattr(seen, part)
    return scores and getattr(scores, name)


def of_widest(name: str, seen: Evidence) -> Any:
    return seen.widest[name]


def runner_loss(index: int, seen: Evidence) -> float | None:
    return dict(enumerate(seen.finish[1])).get(index)


SETTINGS = ("learning_rate", "batch_size", "dropout", "l1", "l2", "patience", "seed", "noise", "samples")
SCORES: dict[str, tuple[str, Callable[[float], str]]] = {
    "loss": ("loss", loss),
    "accuracy": ("accuracy", percent),
    "miss": ("rmse", partial(number, digits=2)),
}
four_digits = partial(number, digits=4)

FIGURES: dict[str, Figure] = {
    **{name: Figure(partial(setting, name), four_digits) for name in SETTINGS},
    **{name: Figure(partial(setting, name), str) for name in ("optimizer", "activation", "init", "dataset")},
    "train_share": Figure(partial(setting, "train_share"), percent),
    "features": Figure(lambda seen: len(seen.trainer.spec.features or ()), count),
    "wide": Figure(lambda seen: len(seen.trainer.spec.wide), count),
    "layers": Figure(lambda seen: len(seen.trainer.spec.hidden), count),
    "units": Figure(lambda seen: sum(seen.trainer.spec.hidden), count),
    "drawn": Figure(lambda seen: len(seen.trainer.spec.drawn), count),
    # The run.
    "status": Figure(lambda seen: seen.trainer.status, str),
    "epoch": Figure(lambda seen: seen.trainer.epoch, count),
    "steps": Figure(lambda seen: seen.trainer.clock["step"], count),
    "rows": Figure(lambda seen: seen.trainer.problem.training.size, count),
    "validation_rows": Figure(lambda seen: seen.trainer.problem.validation.size, count),
    "test_rows": Figure(lambda seen: seen.trainer.problem.test_size, count),
    **{
        f"{part}_{word}": Figure(partial(score, part, name), write)
        for part in ("train", "validation", "test")
        for word, (name, write) in SCORES.items()
    },
    "best_epoch": Figure(lambda seen: seen.trainer.best_epoch, count),
    "best_loss": Figure(lambda seen: seen.trainer.best_loss, loss),
    "rises": Figure(share_of_rises, percent),
    "scatter": Figure(scatter, partial(number, digits=2)),
    "converged": Figure(lambda seen: descent.has_converged(seen.timeline), count),
    "parameters": Figure(lambda seen: seen.trainer.network.size, count),
    "weights": Figure(lambda seen: len(seen.weights), count),
    "zeros": Figure(lambda seen: np.count_nonzero(seen.weights == 0), count),
    "largest_weight": Figure(lambda seen: np.abs(seen.weights).max(initial=0)),
    "luckiest_loss": Figure(lambda seen: min(seen.restarts), loss),
    "unluckiest_loss": Figure(lambda seen: max(seen.restarts), loss),
    # A line.
    "w": Figure(lambda seen: seen.line and seen.line.now.w, four_digits),
    "b": Figure(lambda seen: seen.line and seen.line.now.b, four_digits),
    "best_w": Figure(lambda seen: seen.line and seen.line.least_squares.w, four_digits),
    "best_b": Figure(lambda seen: seen.line and seen.line.least_squares.b, four_digits),
    "least_loss": Figure(lambda seen: seen.line and seen.line.least_squares.loss, loss),
    "critical_rate": Figure(lambda seen: descent.critical_rate(seen.trainer)),
    "slope_w": Figure(lambda seen: seen.line and seen.step.gradient[0]),
    "slope_b": Figure(lambda seen: seen.line and seen.step.gradient[1]),
    "next_w": Figure(lambda seen: seen.line and seen.step.after[0]),
    "next_b": Figure(lambda seen: seen.line and seen.step.after[1]),
    # The next step, for the row and the parameter that One step follows.
    "row_chance": Figure(lambda seen: seen.step.prediction, percent),
    "row_loss": Figure(lambda seen: seen.step.loss),
    "output": Figure(lambda seen: seen.step.layers[-1].values[0]),
    "output_error": Figure(lambda seen: seen.step.layers[-1].errors[0]),
    "unit_input": Figure(lambda seen: seen.step.chain.source),
    "unit_error": Figure(lambda seen: seen.step.chain.error),
    "gradient": Figure(lambda seen: seen.step.move.gradient),
    "weight": Figure(lambda seen: seen.step.move.before),
    "next_weight": Figure(lambda seen: seen.step.move.after),
    # The feature with the most slots.
    **{name: Figure(partial(of_widest, name), count) for name in ("slots", "filled", "lone", "strays")},
    # The views.
    "view": Figure(lambda seen: seen.view.view, str),
    "squares": Figure(lambda seen: seen.view.squares, count),
    "least_squares": Figure(lambda seen: seen.view.least_squares, count),
    "cloud": Figure(lambda seen: seen.view.cloud, count),
    "stage": Figure(lambda seen: get_args(Stage).index(seen.view.stage) + 1, count),
    "race": Figure(lambda seen: seen.view.race.vary if seen.view.race else "", str),
    "axis": Figure(lambda seen: seen.view.axis, str),
    "race_length": Figure(lambda seen: seen.finish[0], count),
    **{f"runner{index + 1}_loss": Figure(partial(runner_loss, index), loss) for index in range(4)},
    "landscape": Figure(lambda seen: seen.view.landscape or "", str),
    "starts": Figure(lambda seen: len(seen.view.starts), count),
    "at_global": Figure(lambda seen: seen.outcomes.count("global"), count),
    "at_local": Figure(lambda seen: seen.outcomes.count("local"), count),
}

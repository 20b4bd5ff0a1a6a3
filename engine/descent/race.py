"""Up to four variants of a run, trained from the same start and laid on one surface."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine import limits
from descent_lab.engine.arrays import Floats
from descent_lab.engine.descent.access import SECOND, Access
from descent_lab.engine.descent.line import critical_rate
from descent_lab.engine.descent.parameters import rescaled
from descent_lab.engine.descent.surface import (
    Grid,
    View,
    cells_for,
    choose_plane,
    draw,
    path_losses,
    thinned,
    within_frame,
)
from descent_lab.engine.descent.walk import Walk
from descent_lab.engine.errors import InputError
from descent_lab.engine.optimizers import OPTIMIZERS
from descent_lab.engine.spec import Adjustment, BatchSize, Input, LearningRate, Optimizer, Spec
from descent_lab.engine.trainer import Trainer

USUAL_WORK, MAX_WORK = 0.5 * SECOND, 5 * SECOND  # For each runner.
LINEAR_EPOCHS, NETWORK_EPOCHS = 40, 100
SHARES_OF_CRITICAL = (0.01, 0.2, 0.9, 1.15)  # Crawls, settles, overshoots, diverges.
NETWORK_RATES = (0.001, 0.1, 3.0, 30.0)


class Variant(Input):
    """Fields that are left out keep the run's present values."""

    learning_rate: LearningRate | None = None
    batch_size: BatchSize | None = None
    optimizer: Optimizer | None = None
    standardize: bool | None = None


class RaceRequest(View):
    vary: Literal["learning_rate", "batch_size", "optimizer", "standardize"] = Field(
        "learning_rate", description="A ready-made race, used when no `variants` are given."
    )
    variants: tuple[Variant, ...] = Field((), max_length=4)
    epochs: Annotated[int, Field(ge=1, le=limits.MAX_EPOCHS)] | None = None


class Runner(BaseModel):
    """The lists are of equal length, from the shared start."""

    settings: dict[str, Any] = Field(description="Its learning_rate, batch_size, optimizer and standardize.")
    outcome: Literal["diverged", "converged", "moving"]
    steps: list[int]
    examples: list[int]
    loss: list[float]
    path: list[list[float]]


class Race(Grid):
    epochs: int
    runners: list[Runner]


def race(trainer: Trainer, request: RaceRequest, access: Access | None = None) -> Race:
    """From the run's start, with its present settings for whatever the variants leave alone."""
    access, trainer = access or Access(), trainer.fork()
    if request.plane == "seeds":
        raise InputError("plane", "A race has one start, so it has no plane through three seeds.")
    cells, start = cells_for(trainer, request), starting_point(trainer)
    variants = [variant.model_dump(exclude_none=True) for variant in request.variants]
    specs = [entry(trainer, fields) for fields in variants or ready_made(trainer, request.vary, access)]
    epochs = length_of(trainer, specs, request.epochs)

    walks, paths, outcomes = [], [], []
    for spec in specs:
        runner, walk = access.start(spec), Walk()
        runner.parameters[:] = rescaled(start, trainer.network, runner.network)
        # Judge divergence from here.
        runner.adjust(Adjustment.parse({"weights": {0: float(runner.parameters[0])}}))
        walk.follow(runner, (epochs, 0), np.inf, access)
        walks.append(walk)
        paths.append(rescaled(walk.parameters, runner.network, trainer.network))
        outcomes.append(runner.halt or ("converged" if walk.converged(runner) else "moving"))

    kept = [thinned(len(path), cells) for path in paths]
    paths = [path[some] for path, some in zip(paths, kept, strict=True)]
    losses = [path_losses(trainer, path, access) for path in paths]
    # Frame the runners that got somewhere. The rest may leave the picture.
    best = int(np.argmin([loss[-1] for loss in losses]))
    lost = [end == "diverged" or loss[-1] > loss[0] for end, loss in zip(outcomes, losses, strict=True)]
    shown = [
        paths[i][within_frame(losses[i], lost[i])] for i in range(len(specs)) if not lost[i] or all(lost)
    ]
    here = start if lost[best] else paths[best][-1]
    framed = np.vstack([*shown, here])
    plane = choose_plane(trainer, request, here, framed)

    rows = trainer.problem.training.size
    runners = [
        Runner(
            settings=spec.model_dump(include=set(Variant.model_fields)),
            outcome=outcome,
            steps=[walk.steps[index] for index in some],
            examples=[round(walk.epochs[index] * rows) for index in some],
            loss=loss.tolist(),
            path=plane.place(path).tolist(),
        )
        for spec, outcome, walk, some, loss, path in zip(
            specs, outcomes, walks, kept, losses, paths, strict=True
        )
    ]
    grid = draw(trainer, plane, framed, cells, access)
    return Race(**dict(grid) | {"share": plane.share(framed, here)}, epochs=epochs, runners=runners)


def starting_point(trainer: Trainer) -> Floats:
    """The run's first parameters, or the last place where all of them were set by hand."""
    start = trainer.network.starting_parameters().astype(float)
    for change in trainer.changes:
        if change.moment == (0, 0) or (len(change.weights) == len(start) and change.moment <= trainer.moment):
            start[list(change.weights)] = list(change.weights.values())
    return start


def entry(trainer: Trainer, fields: dict[str, Any]) -> Spec:
    return trainer.current.model_copy(update={"patience": None} | fields)


def ready_made(trainer: Trainer, vary: str, access: Access) -> list[dict[str, Any]]:
    """Linear regression races on full batches, at rates chosen from its critical one."""
    rows = trainer.problem.training.size

    def at_shares(shares: tuple[float, ...], **fields: Any) -> list[dict[str, Any]]:
        fields |= {"batch_size": limits.MAX_ROWS, "optimizer": "sgd"}
        linear = not trainer.spec.hidden and trainer.spec.loss == "mse"
        limit = critical_rate(access.start(entry(trainer, fields))) if linear else None
        return (
            [fields | {"learning_rate": float(f"{share * limit:.2g}")} for share in shares] if limit else []
        )

    match vary:
        case "learning_rate":
            return at_shares(SHARES_OF_CRITICAL) or [{"learning_rate": rate} for rate in NETWORK_RATES]
        case "batch_size":
            return [{"batch_size": size} for size in sorted({1, min(10, max(1, rows // 4)), limits.MAX_ROWS})]
        case "optimizer":
            return [{"optimizer": name} for name in OPTIMIZERS]
    return [(at_shares((0.4,), standardize=on) or [{"standardize": on}])[0] for on in (True, False)]


def length_of(trainer: Trainer, specs: list[Spec], asked: int | None) -> int:
    work = max(trainer.epoch_work(spec) for spec in specs)
    usual = NETWORK_EPOCHS if trainer.spec.hidden else LINEAR_EPOCHS
    epochs = asked or int(np.clip(USUAL_WORK / work, 1, usual))
    if epochs > (fits := int(MAX_WORK / work)):
        advice = f"{fits:,} epochs would fit." if fits else "Use fewer units or rows."
        raise InputError("epochs", f"This race is too much work. {advice}")
    return epochs

"""How far the gradients of mini-batches scatter around the gradient of all the rows."""

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats
from descent_lab.engine.descent.access import SECOND, Access
from descent_lab.engine.descent.probe import full_gradient, gradient_of, take
from descent_lab.engine.descent.slices import Slice
from descent_lab.engine.trainer import Trainer

BATCHES = 60
WORK = 0.1 * SECOND


class Cloud(BaseModel):
    """Each move is minus a gradient, on the plane's axes: a step of plain descent at a rate of 1."""

    batch_size: int
    full: list[float]
    batches: list[list[float]]
    single: list[float] = Field(description="The typical size of one example's move along each axis.")
    scatter: float = Field(
        description="The root mean square distance from a batch's gradient to the full one."
    )
    length: float = Field(description="The full gradient's length, in the same units.")


def cloud(trainer: Trainer, plane: Slice, access: Access) -> Cloud | None:
    """For the run's present batch size, with no dropout. None if the gradients are too large to compute."""
    rows, full = trainer.problem.training, full_gradient(trainer)

    def gradients(size: int) -> Floats:
        work = trainer.network.batch_work(trainer.current, size) + 400 * trainer.network.size + 500 * size
        chance, found = np.random.default_rng(trainer.spec.seed), []
        for _ in range(1 if size == rows.size else int(np.clip(WORK / work, 3, BATCHES))):
            access.stop_if_unwanted()
            batch = take(rows, np.sort(chance.choice(rows.size, size, replace=False)))
            found.append(gradient_of(trainer, batch, 0, size))
        return np.array(found, float)

    size = min(trainer.current.batch_size, rows.size)
    batches, singles = gradients(size), gradients(1)
    if not all(np.isfinite(each).all() for each in (full, batches, singles)):
        return None
    return Cloud(
        batch_size=size,
        full=plane.shadow(-full).tolist(),
        batches=plane.shadow(-batches).tolist(),
        single=np.sqrt(np.square(plane.shadow(singles)).mean(axis=0)).tolist(),
        scatter=np.sqrt(np.square(batches - full).sum(axis=1).mean()),
        length=float(np.linalg.norm(full)),
    )

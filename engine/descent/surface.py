"""The training loss over a plane of parameters, with the run's path across it."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats
from descent_lab.engine.descent.access import SECOND, Access
from descent_lab.engine.descent.cloud import Cloud, cloud
from descent_lab.engine.descent.line import is_line
from descent_lab.engine.descent.parameters import Position, locate
from descent_lab.engine.descent.probe import loss_work, losses_at
from descent_lab.engine.descent.slices import PlaneName, Slice, axis_through, bowl_frame, path_frame
from descent_lab.engine.descent.walk import REPLAY_WORK, Walk, strides
from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_SEED
from descent_lab.engine.spec import Change, Input
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

MAX_CELLS = 200
USUAL_CELLS, FEWEST_CELLS = 60, 12
USUAL_WORK, MAX_WORK = 0.5 * SECOND, 20 * SECOND
SEED_WORK = 2 * SECOND
FRAMED_LOSS = 8  # A runaway path is framed only until its loss is this many times its first.
HIGHEST = 1e38  # Stands in for a loss too large to compute.


class View(Input):
    """Which plane to draw, and how finely."""

    plane: Literal["auto"] | PlaneName = Field(
        "auto",
        description="`line` is w and b in the data's own units; `parameters` is any two; `path` is the path's "
        "two main directions; `seeds` passes through the ends of this run and of the next two seeds.",
    )
    parameters: tuple[Position, Position] | None = Field(
        None, description="The two to vary, by position in the parameter vector. By default the first two."
    )
    cells: Annotated[int, Field(ge=5, le=MAX_CELLS)] | None = Field(
        None, description=f"Along each side. By default {USUAL_CELLS}, or fewer for a large model."
    )


class SurfaceRequest(View):
    cloud: bool = Field(False, description="Add the gradients of some mini-batches.")
    grid: bool = Field(True, description="False leaves `loss` empty, for a caller that has it already.")


class Mark(BaseModel):
    label: str
    at: list[float]
    loss: float


class Grid(BaseModel):
    """Losses are training losses, as the run reports them."""

    plane: PlaneName
    x: list[float]
    y: list[float]
    loss: list[list[float]] = Field(description="[row of y][column of x]")
    labels: tuple[str, str]
    exact: bool = Field(description="Whether the plane holds every parameter. If not, it is a slice.")
    share: float | None = Field(description="How much of the path lies in the plane; null before any step.")
    marks: list[Mark] = Field(description="The least-squares line, or where other seeds ended.")
    notes: list[str]


class Surface(Grid):
    path: list[list[float]] = Field(description="[x, y] for each of the first steps, then for ever fewer.")
    path_epochs: list[float]
    path_loss: list[float] = Field(description="The run's real loss there, on the plane or off it.")
    here: Mark
    converged: bool = Field(description="Whether the parameters have nearly stopped moving.")
    cloud: Cloud | None
    moves: list[tuple[int, float, float, float]] | None = Field(
        description="To move to (x, y), set each [parameter, a, b, c] to a + bx + cy. Null if it takes over two."
    )


def surface(
    timeline: Timeline, request: SurfaceRequest, access: Access | None = None, work: float = REPLAY_WORK
) -> Surface:
    """At the moment on show. `work` bounds the replay that finds the path."""
    access, trainer = access or Access(), timeline.trainer.fork()
    cells = cells_for(trainer, request)
    walk = Walk.of(timeline, access, work)
    here, path = trainer.parameters.astype(float), walk.parameters
    kept = thinned(len(path), cells)
    losses = path_losses(trainer, path[kept], access)
    framed = path[kept][within_frame(losses, trainer.halt == "diverged")]

    notes: list[str] = []
    marks: list[Mark] = []
    if request.plane == "seeds":
        seeds, ends, notes = other_seeds(trainer, access)
        plane = Slice.through(here, ends, seeds)
        marks = [mark(trainer, plane, f"seed {seed}", end) for seed, end in zip(seeds, ends, strict=True)]
        framed = np.vstack([here, ends])
    else:
        plane = choose_plane(trainer, request, here, framed)
    if trainer.halt == "diverged":
        notes.append("The run diverged, so its path leaves the picture.")
    else:
        framed = np.vstack([framed, here])
    if not walk.whole:
        notes.append("The run is long, so the later part of its path is drawn with straight lines.")

    grid = draw(trainer, plane, framed, cells, access, evaluate=request.grid)
    return Surface(
        **dict(grid) | {"share": plane.share(path, here), "marks": grid.marks + marks, "notes": notes},
        path=plane.place(path[kept]).tolist(),
        path_epochs=[walk.epochs[index] for index in kept],
        path_loss=losses.tolist(),
        here=mark(trainer, plane, "now", here),
        converged=walk.converged(trainer),
        cloud=cloud(trainer, plane, access) if request.cloud else None,
        moves=plane.moves(),
    )


def cells_for(trainer: Trainer, view: View) -> int:
    work = loss_work(trainer)
    cells = view.cells or int(np.clip(math.sqrt(USUAL_WORK / work), FEWEST_CELLS, USUAL_CELLS))
    if cells > (fits := int(math.sqrt(MAX_WORK / work))):
        advice = f"{fits} a side would fit." if view.cells and fits >= 5 else "Use fewer units or rows."
        raise InputError("cells", f"This surface is too much work for this model and data. {advice}")
    return cells


def thinned(points: int, cells: int) -> list[int]:
    """Which points of a path to score, so that they never cost more than the grid."""
    return sorted({round(at) for at in np.linspace(0, points - 1, min(points, max(cells**2, 2)))})


def path_losses(trainer: Trainer, path: Floats, access: Access) -> Floats:
    losses = []
    for parameters in path.astype(np.float32):
        access.stop_if_unwanted()
        losses.append(trainer.network.loss(parameters, trainer.problem.training))
    return showable(np.array(losses))


def showable(losses: Floats) -> Floats:
    return np.fmin(losses, HIGHEST)


def within_frame(losses: Floats, runaway: bool) -> np.typing.NDArray[np.bool_]:
    return losses <= FRAMED_LOSS * losses[0] if runaway else np.ones(len(losses), bool)


def mark(trainer: Trainer, plane: Slice, label: str, parameters: Floats) -> Mark:
    loss = path_losses(trainer, parameters[None], Access())[0]
    return Mark(label=label, at=plane.place(parameters).tolist(), loss=loss)


def choose_plane(trainer: Trainer, view: View, here: Floats, path: Floats) -> Slice:
    network, name = trainer.network, view.plane
    if view.parameters and name not in ("auto", "parameters"):
        raise InputError("parameters", f"The plane '{name}' chooses its own axes. Leave out one of the two.")
    if name == "line" or (name == "auto" and not view.parameters and is_line(network)):
        return Slice.of_line(network)
    moved = bool((path != here).any())
    if moved and (name == "path" or (name == "auto" and not view.parameters and network.size > 2)):
        return Slice.of_path(here, path)
    x, y = view.parameters or (0, 1)
    for index, position in enumerate((x, y)):
        locate(network, position, f"parameters.{index}")
    if x == y:
        raise InputError("parameters", "Choose two different parameters.")
    return Slice.of_parameters(network, here, x, y)


def other_seeds(trainer: Trainer, access: Access) -> tuple[list[int], Floats, list[str]]:
    """Train the next two seeds as far as this run, on the same rows and with the same changes of settings."""
    seeds = [(trainer.spec.seed + offset) % (MAX_SEED + 1) for offset in (1, 2)]
    changes = [
        Change.parse(change.settings | {"epoch": change.epoch, "batch": change.batch})
        for change in trainer.changes
        if change.settings and change.moment <= trainer.moment
    ]
    ends, notes = [], []
    for seed in seeds:
        other = access.start(trainer.spec.model_copy(update={"seed": seed}), changes)
        for _ in strides(other, trainer.moment, SEED_WORK, detail=8):
            access.stop_if_unwanted()
        if other.halt == "diverged":
            notes.append(f"Seed {seed} diverged.")
        elif other.halt is None and other.moment < trainer.moment:
            notes.append(f"Seed {seed} was trained for only {other.epoch:,} epochs, to save time.")
        ends.append(other.parameters.astype(float))
    return seeds, np.array(ends), notes


def draw(
    trainer: Trainer, plane: Slice, framed: Floats, cells: int, access: Access, evaluate: bool = True
) -> Grid:
    """A grid that holds the `framed` parameters and, for a two-parameter model, the minimum."""

    def losses(x: Floats, y: Floats) -> Floats:
        places = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        return showable(losses_at(trainer, plane.origin, plane.basis, places, access)).reshape(len(y), len(x))

    places, exact, marks = plane.place(framed), trainer.network.size == 2, []
    if is_line(trainer.network):
        centre, reach = bowl_frame(trainer, plane)
        needed = np.maximum(np.abs(places - centre).max(axis=0) / reach, 1)
        anchor, reach = centre, reach * 1.25 ** np.ceil(np.log(needed) / np.log(1.25))
        marks = [mark(trainer, plane, "least squares", plane.origin + centre @ plane.basis)]
    else:
        anchor, (centre, reach) = places[-1], path_frame(places)
    solved = bool(marks) and trainer.spec.loss == "mse"
    for _ in range(3 if exact and not solved else 0):
        # There is no formula for this minimum, so widen the frame while its lowest point is on the edge.
        coarse = losses(*np.linspace(centre - reach, centre + reach, 13).T)
        if coarse[1:-1, 1:-1].min() <= coarse.min():
            break
        reach = 2 * reach
    x, y = (axis_through(anchor[axis], centre[axis], reach[axis], cells) for axis in (0, 1))
    return Grid.model_construct(
        plane=plane.name,
        x=x.tolist(),
        y=y.tolist(),
        loss=losses(x, y).tolist() if evaluate else [],
        labels=plane.labels,
        exact=exact,
        share=None,
        marks=marks,
        notes=[],
    )

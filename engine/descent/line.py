"""What is known exactly about linear regression: y = wx + b, least squares, and the rate at which it diverges."""

import threading
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.formulas import quote
from descent_lab.engine.kernels import layout
from descent_lab.engine.network import Network
from descent_lab.engine.optimizers import MEAN_DECAY
from descent_lab.engine.problem import Problem
from descent_lab.engine.spec import DrawnRow
from descent_lab.engine.trainer import Trainer

# How far past plain descent's limit each optimizer stays stable. The others rescale their steps, and have none.
STABILITY = {"sgd": 1.0, "momentum": 1 + MEAN_DECAY}
MOST_PARAMETERS = 600
MOST_PRODUCTS = 2e10  # Rows x parameters squared.
BLOCK_ROWS = 2048


class Fit(BaseModel):
    w: float
    b: float
    loss: float = Field(description="The run's own training loss on this line.")


class Line(BaseModel):
    """In the data's own units."""

    now: Fit
    least_squares: Fit
    origin: list[float] = Field(description="The trainer's parameters are origin + [w, b] @ basis.")
    basis: list[list[float]]
    outlier: DrawnRow = Field(description="A row far from the rest, to add to the spec's `drawn`.")


def is_line(network: Network) -> bool:
    """Whether the model predicts a number from one column as it stands."""
    encoder = network.encoder
    if network.size != 2 or encoder.target.classes or encoder.features[0].one_hot:
        return False
    return encoder.features[0].formula.strip() in (quote(name := encoder.columns[0].name), f"`{name}`")


def data_units(network: Network) -> tuple[Floats, Floats]:
    """Origin and basis: the parameters of y = wx + b are origin + [w, b] @ basis."""
    if not is_line(network):
        raise InputError("plane", "This is not a line. That takes one numeric input and no hidden layer.")
    x, y = network.encoder.features[0], network.encoder.target
    return np.array([0, -y.centre]) / y.scale, np.array([[x.scale, x.centre], [0, 1]]) / y.scale


def weights_for(trainer: Trainer, w: float, b: float) -> dict[int, float]:
    """The hand edit that moves the line to y = wx + b."""
    origin, basis = data_units(trainer.network)
    return dict(enumerate((origin + np.array([w, b]) @ basis).tolist()))


def columns(problem: Problem) -> tuple[Floats, Floats]:
    """A line's x and y over the training rows, as the trainer sees them."""
    rows = problem.training
    return rows.values[0, : rows.size].astype(float), rows.targets[0, : rows.size].astype(float)


def least_squares(problem: Problem) -> Floats:
    """The trainer's two parameters at the lowest squared error."""
    x, y = columns(problem)
    slope = np.mean((x - x.mean()) * (y - y.mean())) / x.var() if np.ptp(x) else 0.0
    return np.array([slope, y.mean() - slope * x.mean()])


def line_of(trainer: Trainer) -> Line | None:
    network, problem = trainer.network, trainer.problem
    if not is_line(network):
        return None
    origin, basis = data_units(network)

    def fit(parameters: Floats) -> Fit:
        w, b = (parameters - origin) @ np.linalg.inv(basis)
        return Fit(w=w, b=b, loss=network.loss(parameters.astype(np.float32), problem.training))

    best = fit(least_squares(problem))
    return Line(
        now=fit(trainer.parameters.astype(float)),
        least_squares=best,
        origin=origin.tolist(),
        basis=basis.tolist(),
        outlier=outlier(trainer, best),
    )


def is_stalled(trainer: Trainer) -> bool:
    """Whether this is a line that should end at least squares, and is well short of it."""
    spec, line = trainer.current, line_of(trainer)
    if line is None or spec.loss != "mse" or spec.l1 or spec.l2:
        return False
    rounding = 1e-6 * columns(trainer.problem)[1].var() * trainer.network.loss_scale
    return bool(line.now.loss > 1.001 * line.least_squares.loss + rounding)


def outlier(trainer: Trainer, best: Fit) -> DrawnRow:
    """Near the left-hand end, on the side that pulls against the slope. Each is right of the one before."""
    feature, target = trainer.problem.encoder.features[0], trainer.problem.encoder.target
    x, y = columns(trainer.problem)
    given = trainer.problem.row_ids[: len(y)] >= 0
    spread = np.ptp(y[given] if given.any() else y) * target.scale or 1.0
    across = (
        x.min() + 0.04 * (1 + len(trainer.spec.drawn) % 12) * np.ptp(x)
    ) * feature.scale + feature.centre
    up = best.w * across + best.b + np.copysign(2 * spread, best.w)
    name = trainer.problem.encoder.columns[0].name
    return DrawnRow(values={name: float(f"{across:.6g}"), target.name: float(f"{up:.6g}")})


@cached(WeakKeyDictionary(), key=lambda problem, network: problem, lock=threading.Lock())
def curvature(problem: Problem, network: Network) -> Floats:
    """The second derivatives of a linear model's squared error: 2 Xt X / rows."""
    rows, total = problem.training, np.zeros((network.size, network.size))
    for first in range(0, rows.size, BLOCK_ROWS):
        block = np.arange(first, min(first + BLOCK_ROWS, rows.size))
        design = np.zeros((len(block), network.size))
        design[:, network.biases] = 1
        for row, index in enumerate(problem.encoder.row_order):
            slots = rows.slots[row, block] if row < len(rows.slots) else 0
            design[block - first, network.entries[index].first_parameter + slots] = rows.values[row, block]
        total += design.T @ design
    return 2 * total / rows.size


def critical_rate(trainer: Trainer) -> float | None:
    """The rate above which full-batch descent diverges: 2 / the steepest curvature. None where there is none."""
    spec, network, problem = trainer.current, trainer.network, trainer.problem
    if spec.hidden or spec.task != "regression" or spec.loss != "mse" or spec.optimizer not in STABILITY:
        return None
    if network.size > MOST_PARAMETERS or problem.training.size * network.size**2 > MOST_PRODUCTS:
        return None
    penalty = np.diag(2 * spec.l2 * trainer.state[layout.IS_WEIGHT, : network.size].astype(float))
    return (
        2 * STABILITY[spec.optimizer] / float(np.linalg.eigvalsh(curvature(problem, network) + penalty)[-1])
    )

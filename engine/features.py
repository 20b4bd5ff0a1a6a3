"""One feature, fitted to the training rows: a formula that gives each row one (slot, value) pair."""

import math
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np
from pydantic import BaseModel

from descent_lab.engine.arrays import Floats, Integers
from descent_lab.engine.errors import InputError
from descent_lab.engine.formulas import Formula, compute
from descent_lab.engine.limits import MAX_SLOTS

# Columns with no missing cells. A category is its position among the training rows' own, or -1 if unseen.
Inputs = Mapping[str, Floats]


class Axis(BaseModel, frozen=True):
    """The options of one choice in a cross: the `edges` of bins, outer ones included, or `categories`."""

    label: str
    edges: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.categories) or len(self.edges) - 1

    def option_names(self) -> list[str]:
        return list(self.categories) or [f"{low:.5g} to {high:.5g}" for low, high in pairwise(self.edges)]


class Feature(BaseModel, frozen=True):
    """Only the slots that training rows fill get weights. Rows in any other slot contribute nothing."""

    formula: str
    wide: bool = False
    axes: tuple[Axis, ...] = ()
    filled: tuple[int, ...] = (0,)  # Positions in the row-major grid of `axes`, ascending.
    mean: float = 0.0  # Stands in where the formula is undefined.
    centre: float = 0.0
    scale: float = 1.0

    @property
    def one_hot(self) -> bool:
        return bool(self.axes)

    @property
    def slots(self) -> int:
        return math.prod(axis.size for axis in self.axes)

    @cached_property
    def _rank(self) -> np.typing.NDArray[np.int32]:
        """For each slot, its position in `filled`, or -1. The extra last entry serves slot -1."""
        rank = np.full(self.slots + 1, -1, np.int32)
        rank[list(self.filled)] = np.arange(len(self.filled))
        return rank

    def encode(self, formula: Formula, inputs: Inputs) -> tuple[Integers, Floats]:
        """Each row's position in `filled`, and its value."""
        values = amounts(formula, inputs)
        with np.errstate(over="ignore"):
            values = (np.where(np.isnan(values), self.mean, values) - self.centre) / self.scale
        if not self.one_hot:
            return np.zeros(len(values), np.int64), values
        rank = self._rank[slots_of(formula, self.axes, inputs)]
        return np.maximum(rank, 0), np.where(rank < 0, 0, values)


def amounts(formula: Formula, inputs: Inputs) -> Floats:
    """The product of the numeric factors, with NaN wherever it is undefined."""
    product = np.ones(len(inputs[formula.columns[0]]))
    with np.errstate(all="ignore"):
        for number in formula.numbers:
            product *= compute(number, inputs)
    product[np.isinf(product)] = np.nan
    return product


def slots_of(formula: Formula, axes: tuple[Axis, ...], inputs: Inputs) -> Integers:
    """Each row's slot, or -1 for an unseen category. Numbers out of range fall in the nearest bin."""
    slots = np.zeros(len(inputs[formula.columns[0]]), np.int64)
    unseen = np.zeros(len(slots), bool)
    for choice, axis in zip(formula.choices, axes, strict=True):
        with np.errstate(all="ignore"):
            values = compute(choice.node, inputs)
        option = np.searchsorted(axis.edges[1:-1], values, side="right") if axis.edges else values.astype(int)
        unseen |= (option < 0) | np.isnan(values)
        slots = slots * axis.size + option
    return np.where(unseen, -1, slots)


def defined(values: Floats, text: str) -> Floats:
    if count := np.count_nonzero(~(np.abs(values) < 1e150)):
        raise InputError(
            "features", f"{text} is undefined or too large for {count:,} of the training rows.", 0
        )
    return values


def centre_and_scale(values: Floats) -> tuple[float, float]:
    """Mean and standard deviation. A constant, whose spread is only rounding error, keeps a scale of 1."""
    return float(values.mean()), (float(values.std()) or 1.0) if np.ptp(values) else 1.0


def fit(
    text: str,
    formula: Formula,
    inputs: Inputs,
    categories: Mapping[str, tuple[str, ...]],
    *,
    wide: bool,
    standardize: bool,
) -> Feature:
    """Learn a feature's bin edges, filled slots and scale from the training rows in `inputs`."""
    values = defined(amounts(formula, inputs), text)
    if not standardize and np.abs(values).max() > 1e18:
        raise InputError("features", f"{text} is too large to train on as it is. Turn on standardize.", 0)
    mean, spread = centre_and_scale(values)
    if not formula.choices:
        centre, scale = (mean, spread) if standardize else (0, 1)
        return Feature(formula=text, wide=wide, mean=mean, centre=centre, scale=scale)

    slots = math.prod(choice.bins or len(categories[choice.label]) for choice in formula.choices)
    if slots > MAX_SLOTS:
        raise InputError("features", f"{text} makes {slots:,} slots, and the limit is {MAX_SLOTS:,}.", 0)
    axes = []
    for choice in formula.choices:
        if choice.bins is None:
            axes.append(Axis(label=choice.label, categories=categories[choice.label]))
            continue
        with np.errstate(all="ignore"):
            numbers = defined(compute(choice.node, inputs), text)
        if choice.by_quantile:
            ranks = np.linspace(0, len(numbers) - 1, choice.bins + 1)
            edges = np.interp(ranks, np.arange(len(numbers)), np.sort(numbers))
        else:
            edges = np.linspace(numbers.min(), numbers.max(), choice.bins + 1)
        axes.append(Axis(label=choice.label, edges=tuple(edges.tolist())))
    filled = np.flatnonzero(np.bincount(slots_of(formula, tuple(axes), inputs)))
    # A cross is scaled but not centred: centring would change which functions it can express.
    scale = (math.sqrt(np.mean(values**2)) or 1.0) if standardize else 1.0
    return Feature(
        formula=text, wide=wide, axes=tuple(axes), filled=tuple(filled.tolist()), mean=mean, scale=scale
    )

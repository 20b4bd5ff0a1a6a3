"""How wrong the outputs are, and which way they should move. Each loss sits beside its derivative."""

import numpy as np

from descent_lab.engine.arrays import Lanes
from descent_lab.engine.kernels.compiler import inline
from descent_lab.engine.kernels.lanes import keep_first, load, repeat, store
from descent_lab.engine.kernels.layout import IDENTITY, LOG, MSE, SOFTMAX, Scratch, Wiring
from descent_lab.engine.kernels.passes import layer_at


@inline
def distance(loss: int, residual: Lanes) -> tuple[Lanes, Lanes]:
    """Squared or absolute error, and its slope, for residual = prediction - target."""
    if loss == MSE:
        return residual * residual, 2 * residual
    return np.abs(residual), np.where(residual > 0, 1, np.where(residual < 0, -1, 0))


@inline
def two_classes(loss: int, z: Lanes, target: Lanes) -> tuple[Lanes, Lanes]:
    """The probability of class 1 is sigmoid(z). Written with exp(-|z|), which cannot overflow."""
    odds = np.exp(-np.abs(z))
    probability = np.where(z > 0, 1, odds) / (1 + odds)
    if loss == LOG:
        return np.maximum(z, 0) - z * target + np.log1p(odds), probability - target
    amount, slope = distance(loss, probability - target)
    return amount, slope * probability * (1 - probability)


@inline
def many_classes(loss: int, scratch: Scratch, first: int, classes: int, lane: int, target: Lanes) -> Lanes:
    """The probabilities are softmax(z). Returns the loss and leaves its slopes in `scratch.error`."""
    z, error = scratch.value, scratch.error
    top = load(z, first, lane)
    for k in range(1, classes):
        top = np.maximum(load(z, first + k, lane), top)
    norm = chosen = repeat(0)
    for k in range(classes):
        shifted = load(z, first + k, lane) - top
        odds = np.exp(shifted)
        store(error, first + k, lane, odds)
        norm = norm + odds
        chosen = np.where(target == k, shifted, chosen)
    share = 1 / norm

    if loss == LOG:
        for k in range(classes):
            store(error, first + k, lane, load(error, first + k, lane) * share - np.where(target == k, 1, 0))
        return np.log1p(norm - 1) - chosen

    summed = mean_slope = repeat(0)
    for k in range(classes):
        probability = load(error, first + k, lane) * share
        amount, slope = distance(loss, probability - np.where(target == k, 1, 0))
        summed = summed + amount
        mean_slope = mean_slope + probability * slope
    for k in range(classes):
        probability = load(error, first + k, lane) * share
        _, slope = distance(loss, probability - np.where(target == k, 1, 0))
        store(error, first + k, lane, probability * (slope - mean_slope) / classes)
    return summed / classes


@inline
def score(wiring: Wiring, scratch: Scratch, lane: int, count: int, target: Lanes, weight: float) -> Lanes:
    """Each example's loss. Sets the outputs' errors to `weight` x d loss / d output."""
    _, _, first, outputs, _ = layer_at(wiring, len(wiring.layers) - 1)
    if wiring.link != SOFTMAX:
        z = load(scratch.value, first, lane)
        if wiring.link == IDENTITY:
            loss, slope = distance(wiring.loss, z - target)
        else:
            loss, slope = two_classes(wiring.loss, z, target)
        store(scratch.error, first, lane, keep_first(count - lane, weight * slope))
    else:
        loss = many_classes(wiring.loss, scratch, first, outputs, lane, target)
        for unit in range(first, first + outputs):
            store(
                scratch.error, unit, lane, keep_first(count - lane, weight * load(scratch.error, unit, lane))
            )
    return keep_first(count - lane, loss)

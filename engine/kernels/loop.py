"""Gradient descent itself: shuffle, then for each batch go forward, go backward and update."""

import numpy as np

from descent_lab.engine.arrays import Floats, Indices, Singles
from descent_lab.engine.kernels.chance import draw, permute
from descent_lab.engine.kernels.compiler import inline, kernel, pasted
from descent_lab.engine.kernels.lanes import WIDTH, load, prefetch, repeat, store, store_some, total
from descent_lab.engine.kernels.layout import (
    BEST,
    CHUNK,
    LAST_GOOD,
    PARAMETERS,
    Clock,
    Rows,
    Scratch,
    Settings,
    Wiring,
)
from descent_lab.engine.kernels.losses import score
from descent_lab.engine.kernels.passes import backward, forward
from descent_lab.engine.kernels.update import update

GOING, DIVERGED, OUT_OF_PATIENCE = range(3)


@kernel
def evaluate(
    wiring: Wiring, state: Singles, rows: Rows, scratch: Scratch, first: int | np.int64, out: Singles
) -> float:
    """With no dropout: the mean loss over `rows`; or, if `out` has rows, the values of scratch rows from `first`."""
    summed = 0.0
    for start in range(0, rows.size, CHUNK):
        count = min(CHUNK, rows.size - start)
        forward(wiring, state, rows, start, count, scratch, 0.0, np.int64(0))
        losses = repeat(0)
        for lane in range(0, count, WIDTH):
            if not len(out):
                losses += score(wiring, scratch, lane, count, load(rows.targets, 0, start + lane), 0.0)
            for unit in range(len(out)):
                store_some(out, unit, start + lane, load(scratch.value, int(first) + unit, lane))
        summed += float(total(losses))
    return summed / max(rows.size, 1)


@kernel
def shuffle(rows: Rows, shuffled: Rows, order: Indices, key: int, epoch: int) -> None:
    """Copy `rows` into `shuffled` in that epoch's order."""
    permute(order, draw(key, epoch))
    gather(rows.values, shuffled.values, order)
    gather(rows.slots, shuffled.slots, order)
    gather(rows.targets, shuffled.targets, order)


@inline
def gather(source: Singles | Indices, result: Singles | Indices, order: Indices) -> None:
    whole = len(order) - len(order) % WIDTH
    for feature in range(len(source)):
        for first in range(0, whole, WIDTH):
            prefetch(source, feature + 1, first)  # The processor cannot foresee reads in a random order.
            for offset in range(WIDTH):
                at = np.uint64(first + offset)  # Unsigned, to spare the check for counting from the end.
                result[feature, at] = source[feature, order[at]]
        for position in range(whole, len(order)):
            result[feature, position] = source[feature, order[position]]


@pasted
def add_gradient(
    wiring: Wiring,
    state: Singles,
    rows: Rows,
    first: int,
    size: int,
    scratch: Scratch,
    dropout: float,
    key: int,
) -> None:
    """Add the gradient of the mean loss over one batch to the GRADIENT row of `state`."""
    for start in range(first, first + size, CHUNK):
        count = min(CHUNK, first + size - start)
        forward(wiring, state, rows, start, count, scratch, dropout, draw(key, start))
        for lane in range(0, count, WIDTH):
            score(wiring, scratch, lane, count, load(rows.targets, 0, start + lane), 1 / size)
        backward(wiring, state, rows, start, count, scratch)


@pasted
def descend(
    wiring: Wiring, state: Singles, clocks: Clock, settings: Settings, rows: Rows, scratch: Scratch, stop: int
) -> None:
    """Take batches from the shuffled `rows` until they run out, or the epoch has had `stop` of them."""
    clock = clocks[0]
    while clock["row"] < rows.size and clock["batch"] < stop:
        first = clock["row"]
        size = min(settings.batch_size, rows.size - first)
        key = draw(settings.dropout_key, clock["epoch"])
        add_gradient(wiring, state, rows, first, size, scratch, settings.dropout, key)
        clock["age"] += 1
        update(wiring, state, settings, clock["age"], rows, first, size)
        clock["row"] += size
        clock["batch"] += 1
        clock["step"] += 1


@inline
def copy_row(state: Singles, source: int, result: int) -> None:
    for index in range(0, state.shape[1], WIDTH):
        store(state, result, index, load(state, source, index))


@inline
def all_finite(state: Singles) -> bool:
    zeros = repeat(0)
    for index in range(0, state.shape[1], WIDTH):
        zeros += 0 * load(state, PARAMETERS, index)  # Zero times infinity is NaN.
    return bool(total(zeros) == 0)


@kernel
def train(
    wiring: Wiring,
    state: Singles,
    clocks: Clock,
    settings: Settings,
    data: tuple[Rows, Rows, Rows],
    order: Indices,
    scratch: Scratch,
    until: tuple[int, int],
    points: Floats,
) -> int:
    """Train up to the (epoch, batch) in `until`, writing each finished epoch and its two losses to `points`."""
    training, validation, shuffled = data
    clock = clocks[0]
    first_epoch = clock["epoch"]
    nothing, zero = state[:0], np.int64(0)
    while (clock["epoch"], clock["batch"]) < until:
        if clock["batch"] == 0:
            copy_row(state, PARAMETERS, LAST_GOOD)
        if clock["shuffled"] != clock["epoch"]:
            shuffle(training, shuffled, order, settings.shuffle_key, clock["epoch"])
            clock["shuffled"] = clock["epoch"]
        stop = until[1] if clock["epoch"] == until[0] else training.size
        descend(wiring, state, clocks, settings, shuffled, scratch, stop)
        if clock["row"] < training.size:
            break

        training_loss = evaluate(wiring, state, training, scratch, zero, nothing)
        validation_loss = evaluate(wiring, state, validation, scratch, zero, nothing)
        if not (training_loss < clock["loss_limit"] and validation_loss < np.inf and all_finite(state)):
            return DIVERGED
        point = clock["epoch"] - first_epoch
        clock["epoch"] += 1
        points[point, 0] = clock["epoch"]
        points[point, 1] = training_loss * wiring.loss_scale
        points[point, 2] = validation_loss * wiring.loss_scale if validation.size else np.nan
        clock["batch"] = clock["row"] = 0

        watched = validation_loss if validation.size else training_loss
        if watched < clock["best_loss"]:
            clock["best_loss"], clock["best_epoch"] = watched, clock["epoch"]
            copy_row(state, PARAMETERS, BEST)
        elif 0 < settings.patience <= clock["epoch"] - clock["best_epoch"]:
            return OUT_OF_PATIENCE
    return GOING

"""The forward and backward passes, for one chunk of examples.

With A a layer's inputs [input, example], W its weights [input, unit] and E its errors [unit, example]:

    forward    Z = Wt A, and the next A is f(Z)
    backward   gradient of W = A Et, and the previous E is (W E) * f'(Z)

A product is quick when the rows of its result fill the lanes. Where the transposed form fills them better,
the passes work on a `turned` copy, [example, unit].
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from descent_lab.engine.activations import ACTIVATIONS, Function
from descent_lab.engine.arrays import Singles
from descent_lab.engine.kernels import approximations  # noqa: F401  (gives lanes tanh, exp and the rest)
from descent_lab.engine.kernels.chance import RANGE, draw
from descent_lab.engine.kernels.compiler import inline, pasted, shared, switch
from descent_lab.engine.kernels.lanes import WIDTH, counting, load, prefetch, repeat, store
from descent_lab.engine.kernels.layout import CHUNK, GRADIENT, PARAMETERS, Rows, Scratch, Wiring
from descent_lab.engine.kernels.matrices import (
    SHORT,
    add_dots,
    add_long_dots,
    add_row,
    multiply,
    multiply_lanes,
    transpose,
)
from descent_lab.engine.kernels.tiles import spare, view


def on_layer(activation: Function) -> Callable[..., None]:
    """Make a function that turns a layer's weighted sums into values and slopes."""
    bend = inline(activation)

    def apply(scratch: Scratch, first: int, units: int, count: int) -> None:
        for lane in range(0, count, WIDTH):
            for unit in range(first, first + units):
                output, slope = bend(load(scratch.value, unit, lane))
                store(scratch.value, unit, lane, output)
                store(scratch.slope, unit, lane, slope)

    return apply


activate = switch(on_layer(entry.function) for entry in ACTIVATIONS.values())


@inline
def layer_at(wiring: Wiring, layer: int) -> tuple[Any, ...]:
    """First input row, inputs, first unit row, units, first parameter."""
    row, signed = wiring.layers[layer], np.int64
    return signed(row[0]), signed(row[1]), signed(row[2]), signed(row[3]), signed(row[4])


@pasted
def part(array: Singles, first: int, rows: int, count: int) -> Singles:
    """[input or unit, example]: some rows of a scratch array."""
    return view(array, first, 0, rows, count, CHUNK)


@pasted
def padded(array: Singles, first: int, rows: int, count: int) -> Singles:
    """The same, out to whole lanes. The errors in spare lanes are zero, so they add nothing to a gradient."""
    return view(array, first, 0, rows, count + -count % WIDTH, CHUNK)


@pasted
def table_of(wiring: Wiring, state: Singles, row: int, feature: int, units: int) -> Singles:
    """[slot, unit]: a one-hot feature's part of a row of `state`, and whatever follows it."""
    first = int(wiring.lookups[feature, 1])
    return view(state, row, first, (state.shape[1] - first) // units, units, units)


@inline
def few(count: int, units: int) -> bool:
    """Whether so few examples leave so many lanes idle that it is quicker to fill the lanes with units."""
    return count * (units + 100) < 8 * units


@inline
def drop_units(scratch: Scratch, first: int, units: int, count: int, dropout: float, key: Any) -> None:
    """Inverted dropout: silence units at random, and scale up the rest so that the average stays."""
    threshold, scale = int(dropout * RANGE), 1 / (1 - dropout)
    for unit in range(first, first + units):
        for lane in range(0, count, WIDTH):
            keep = np.where(draw(key, counting(unit * CHUNK + lane)) < threshold, 0, scale)
            store(scratch.keep, unit, lane, keep)
            store(scratch.value, unit, lane, keep * load(scratch.value, unit, lane))
            store(scratch.slope, unit, lane, keep * load(scratch.slope, unit, lane))


@shared
def look_up(wiring: Wiring, state: Singles, rows: Rows, start: int, layer: int, sums: Singles) -> None:
    """A one-hot feature is zero in all slots but one, so only that slot's weights add to sums[example]."""
    for feature in range(len(wiring.lookups)):
        if wiring.lookups[feature, 0] == layer:
            table = table_of(wiring, state, PARAMETERS, feature, sums.shape[1])
            for example in range(len(sums)):
                at = np.uint64(start + example)
                add_row(sums, example, rows.values[feature, at], table, rows.slots[feature, at])


@shared
def blame_slots(wiring: Wiring, state: Singles, rows: Rows, start: int, layer: int, errors: Singles) -> None:
    """Likewise, errors[example] adds to the gradient of only that slot's weights."""
    for feature in range(len(wiring.lookups)):
        if wiring.lookups[feature, 0] == layer:
            table = table_of(wiring, state, GRADIENT, feature, errors.shape[1])
            for example in range(len(errors)):
                at = np.uint64(start + example)
                add_row(table, rows.slots[feature, at], rows.values[feature, at], errors, example)


@inline
def has_slots(wiring: Wiring, layer: int) -> bool:
    """One-hot features are listed in the order of the layers that they feed: the first, or the last."""
    lookups = wiring.lookups
    return len(lookups) > 0 and (lookups[0, 0] == layer or lookups[-1, 0] == layer)


@inline
def forward(
    wiring: Wiring,
    state: Singles,
    rows: Rows,
    start: int,
    count: int,
    scratch: Scratch,
    dropout: float,
    key: int | np.int64,
) -> None:
    """Fill `scratch.value` for `count` examples from `start`. The outputs are left as weighted sums."""
    value = scratch.value
    one_hot = len(wiring.lookups)
    for number in range(len(wiring.numbers)):
        row = wiring.numbers[number]
        for lane in range(0, count, WIDTH):
            store(value, row, lane, load(rows.values, one_hot + number, start + lane))
            prefetch(rows.values, one_hot + number, start + lane + CHUNK)

    for layer in range(len(wiring.layers)):
        first_input, inputs, first_unit, units, first_weight = layer_at(wiring, layer)
        weights = view(state, PARAMETERS, first_weight, inputs, units, units)
        sums, turned = part(value, first_unit, units, count), spare(count, units)
        if few(count, units):
            multiply(part(value, first_input, inputs, count).T, weights, turned, False)
            transpose(turned, sums)
        else:
            signals = padded(value, first_input, inputs, count)
            multiply_lanes(weights.T, signals, padded(value, first_unit, units, count))

        if has_slots(wiring, layer):
            if units < SHORT:
                look_up(wiring, state, rows, start, layer, sums.T)
            else:
                transpose(sums, turned)
                look_up(wiring, state, rows, start, layer, turned)
                transpose(turned, sums)

        if layer < len(wiring.layers) - 1:
            activate(wiring.activation, (scratch, first_unit, units, count))
            if dropout > 0:
                drop_units(scratch, first_unit, units, count, dropout, key)


@pasted
def backward(wiring: Wiring, state: Singles, rows: Rows, start: int, count: int, scratch: Scratch) -> None:
    """Carry the outputs' errors back through the layers, adding to the gradient of every parameter."""
    value, error = scratch.value, scratch.error
    for layer in range(len(wiring.layers) - 1, -1, -1):
        first_input, inputs, first_unit, units, first_weight = layer_at(wiring, layer)
        gradient = view(state, GRADIENT, first_weight, inputs, units, units)
        errors, turned = padded(error, first_unit, units, count), part(error, first_unit, units, count).T
        tiny = units < SHORT or (inputs * units < 2 * WIDTH and not has_slots(wiring, layer))
        if tiny:  # Not worth turning.
            add_dots(padded(value, first_input, inputs, count), errors, gradient)
        else:
            turned = spare(count, units)
            transpose(part(error, first_unit, units, count), turned)
            multiply(part(value, first_input, inputs, count), turned, gradient, True)
        if has_slots(wiring, layer):
            blame_slots(wiring, state, rows, start, layer, turned)

        if layer > 0:
            below = layer_at(wiring, layer - 1)[3]
            weights = view(state, PARAMETERS, first_weight, below, units, units)
            earlier = padded(error, first_input, below, count)
            if few(count, units) and not tiny:
                for unit in range(below):
                    store(earlier, unit, 0, repeat(0))
                add_long_dots(weights, turned, earlier)
            else:
                multiply_lanes(weights, errors, earlier)
            for lane in range(0, count, WIDTH):
                for unit in range(first_input, first_input + below):
                    store(error, unit, lane, load(error, unit, lane) * load(scratch.slope, unit, lane))

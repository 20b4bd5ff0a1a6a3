"""The forward and backward passes, for one chunk of examples.

With A a layer's inputs [input, example], W its weights [input, unit] and E its errors [unit, example]:

    forward    Z = Wt A, and the next A is f(Z)
    backward   gradient of W = A Et, and the previous E is (W E) * f'(Z)
"""

from typing import Any

import numpy as np

from descent_lab.engine.activations import ACTIVATIONS
from descent_lab.engine.arrays import Singles
from descent_lab.engine.kernels import approximations  # noqa: F401  (gives lanes tanh, exp and the rest)
from descent_lab.engine.kernels.chance import RANGE, draw
from descent_lab.engine.kernels.compiler import inline, switch
from descent_lab.engine.kernels.lanes import WIDTH, load, repeat, store, total
from descent_lab.engine.kernels.layout import CHUNK, GRADIENT, PARAMETERS, Rows, Scratch, Wiring

activate = switch(entry.function for entry in ACTIVATIONS.values())


@inline
def layer_at(wiring: Wiring, layer: int) -> tuple[Any, ...]:
    """First input row, inputs, first unit row, units, first parameter."""
    row, signed = wiring.layers[layer], np.int64
    return signed(row[0]), signed(row[1]), signed(row[2]), signed(row[3]), signed(row[4])


@inline
def weight_at(state: Singles, index: int) -> float:
    # An unsigned index spares the check for counting from the end.
    return state[PARAMETERS, np.uint64(index)]  # type: ignore[no-any-return]


@inline
def multiply(
    array: Singles,
    source: tuple[int, int, int],
    result: tuple[int, int, int],
    state: Singles,
    first: int,
    count: int,
) -> None:
    """result[j] = sum over i of weight(i, j) x source[i], within `array`.

    `source` and `result` each give a first row, a number of rows, and the distance between their weights.
    """
    source_row, sources, source_stride = source
    result_row, results, result_stride = result
    for lane in range(0, count, WIDTH):
        j = 0
        while j + 4 <= results:  # Four sums at once keep the processor busy and share each load.
            a = b = c = d = repeat(0)
            for i in range(sources):
                x = load(array, source_row + i, lane)
                index = first + i * source_stride + j * result_stride
                a = a + weight_at(state, index) * x
                b = b + weight_at(state, index + result_stride) * x
                c = c + weight_at(state, index + 2 * result_stride) * x
                d = d + weight_at(state, index + 3 * result_stride) * x
            store(array, result_row + j, lane, a)
            store(array, result_row + j + 1, lane, b)
            store(array, result_row + j + 2, lane, c)
            store(array, result_row + j + 3, lane, d)
            j += 4
        while j < results:
            a = repeat(0)
            for i in range(sources):
                index = first + i * source_stride + j * result_stride
                a = a + weight_at(state, index) * load(array, source_row + i, lane)
            store(array, result_row + j, lane, a)
            j += 1


@inline
def drop_units(scratch: Scratch, first: int, units: int, count: int, dropout: float, key: int) -> None:
    """Inverted dropout: silence units at random, and scale up the rest so that the average stays."""
    threshold, scale = int(dropout * RANGE), 1 / (1 - dropout)
    for unit in range(first, first + units):
        for lane in range(0, count, WIDTH):
            for example in range(lane, lane + WIDTH):
                kept = draw(key, unit * CHUNK + example) >= threshold
                scratch.keep[np.uint64(unit), np.uint64(example)] = scale if kept else 0
            keep = load(scratch.keep, unit, lane)
            store(scratch.value, unit, lane, keep * load(scratch.value, unit, lane))
            store(scratch.slope, unit, lane, keep * load(scratch.slope, unit, lane))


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
        for lane in range(0, count, WIDTH):
            store(value, wiring.numbers[number], lane, load(rows.values, one_hot + number, start + lane))

    for layer in range(len(wiring.layers)):
        first_input, inputs, first_unit, units, weights = layer_at(wiring, layer)
        multiply(value, (first_input, inputs, units), (first_unit, units, 1), state, weights, count)

        # A one-hot feature is zero in all slots but one, so only that slot's weights take part.
        for feature in range(one_hot):
            if wiring.lookups[feature, 0] == layer:
                for example in range(count):
                    slot = wiring.lookups[feature, 1] + rows.slots[feature, start + example] * units
                    amount = rows.values[feature, start + example]
                    for unit in range(units):
                        value[first_unit + unit, example] += amount * weight_at(state, slot + unit)

        if layer < len(wiring.layers) - 1:
            for lane in range(0, count, WIDTH):
                for unit in range(first_unit, first_unit + units):
                    output, slope = activate(wiring.activation, (load(value, unit, lane),))
                    store(value, unit, lane, output)
                    store(scratch.slope, unit, lane, slope)
            if dropout > 0:
                drop_units(scratch, first_unit, units, count, dropout, key)


@inline
def backward(wiring: Wiring, state: Singles, rows: Rows, start: int, count: int, scratch: Scratch) -> None:
    """Carry the outputs' errors back through the layers, adding to the gradient of every parameter."""
    value, error = scratch.value, scratch.error
    for layer in range(len(wiring.layers) - 1, -1, -1):
        first_input, inputs, first_unit, units, weights = layer_at(wiring, layer)
        if layer > 0:
            below = layer_at(wiring, layer - 1)[3]
            multiply(error, (first_unit, units, 1), (first_input, below, units), state, weights, count)
            for lane in range(0, count, WIDTH):
                for unit in range(first_input, first_input + below):
                    store(error, unit, lane, load(error, unit, lane) * load(scratch.slope, unit, lane))

        for i in range(inputs):
            x = load(value, first_input + i, 0)
            for j in range(units):
                products = x * load(error, first_unit + j, 0)
                for lane in range(WIDTH, count, WIDTH):
                    products += load(value, first_input + i, lane) * load(error, first_unit + j, lane)
                state[GRADIENT, np.uint64(weights + i * units + j)] += total(products)

        for feature in range(len(wiring.lookups)):
            if wiring.lookups[feature, 0] == layer:
                for example in range(count):
                    slot = wiring.lookups[feature, 1] + rows.slots[feature, start + example] * units
                    amount = rows.values[feature, start + example]
                    for unit in range(units):
                        state[GRADIENT, slot + unit] += amount * error[first_unit + unit, example]

"""Matrix arithmetic, cut into tiles that fit the processor's registers."""

from collections.abc import Callable

import numpy as np

from descent_lab.engine.arrays import Singles
from descent_lab.engine.kernels.compiler import ROOMY, inline, pasted, shared
from descent_lab.engine.kernels.lanes import WIDTH, load, load_some, store, store_some, total
from descent_lab.engine.kernels.tiles import product_tile, transpose_tile

# The more sums a tile holds, the more use it makes of each number that it loads.
TALL, BROAD = (8, 2 * WIDTH) if ROOMY else (6, WIDTH)
SHORT, LONG = 4, 4 * WIDTH


def band(height: int, width: int) -> Callable[..., None]:
    """Make a function that works out `height` rows of a product, `width` columns at a time while they last."""
    broad, narrow = product_tile(height, width), product_tile(height, WIDTH)
    ragged = product_tile(height, WIDTH, ragged=True)

    def fill(left: Singles, right: Singles, result: Singles, add: bool, row: int) -> None:
        column, columns = 0, result.shape[1]
        while column + width <= columns:
            broad(left, right, result, add, row, column)
            column += width
        while width > WIDTH and column + WIDTH <= columns:
            narrow(left, right, result, add, row, column)
            column += WIDTH
        if column < columns:
            ragged(left, right, result, add, row, column)

    return pasted(fill)


tall_band, short_band, one_row = band(TALL, BROAD), band(SHORT, BROAD), band(1, LONG)
small_tile, row_tile = product_tile(SHORT, WIDTH), product_tile(1, WIDTH)


@shared
def multiply(left: Singles, right: Singles, result: Singles, add: bool) -> None:
    """result = left @ right, or with `add`, result += left @ right."""
    for row in range(0, len(result), TALL):
        if len(result) - row > SHORT:
            tall_band(left, right, result, add, row)
        elif len(result) - row > 1:
            short_band(left, right, result, add, row)
        else:
            one_row(left, right, result, add, row)


@inline
def multiply_lanes(left: Singles, right: Singles, result: Singles) -> None:
    """result = left @ right, for rows of whole lanes. A tiny product is done here, to spare the call."""
    if len(result) > SHORT or len(right) > WIDTH:
        multiply(left, right, result, False)
        return
    for column in range(0, result.shape[1], WIDTH):
        if len(result) > 1:
            small_tile(left, right, result, False, 0, column)
        else:
            row_tile(left, right, result, False, 0, column)


@inline
def add_dots(left: Singles, right: Singles, result: Singles) -> None:
    """result += left @ right.T, one dot product at a time, for rows of whole lanes."""
    for i in range(len(left)):
        first = load(left, i, 0)
        for j in range(len(right)):
            products = first * load(right, j, 0)
            for k in range(WIDTH, left.shape[1], WIDTH):
                products += load(left, i, k) * load(right, j, k)
            result[np.uint64(i), np.uint64(j)] += total(products)


@shared
def add_long_dots(left: Singles, right: Singles, result: Singles) -> None:
    """As `add_dots`, for rows of any length."""
    whole = left.shape[1] - left.shape[1] % WIDTH
    for i in range(len(left)):
        for j in range(len(right)):
            products = load_some(left, i, whole) * load_some(right, j, whole)
            for k in range(0, whole, WIDTH):
                products += load(left, i, k) * load(right, j, k)
            result[np.uint64(i), np.uint64(j)] += total(products)


@shared
def transpose(source: Singles, result: Singles) -> None:
    for row in range(0, len(source), WIDTH):
        for column in range(0, len(result), WIDTH):
            transpose_tile(source, result, row, column)


@inline
def add_row(result: Singles, row: int, amount: float, source: Singles, source_row: int) -> None:
    """result[row] += amount x source[source_row]. Rows shorter than SHORT may have gaps between numbers."""
    length = result.shape[1]
    if length < SHORT:
        for k in range(length):
            result[row, k] += amount * source[source_row, k]
        return
    whole = length - length % WIDTH
    for k in range(0, whole, WIDTH):
        store(result, row, k, load(result, row, k) + amount * load(source, source_row, k))
    if whole < length:
        rest = load_some(result, row, whole) + amount * load_some(source, source_row, whole)
        store_some(result, row, whole, rest)

"""Small pieces of matrices: a view of one, the product of two, and a transpose.

As in lanes.py, the upper half says what each does in NumPy, and the lower half tells Numba how to do it in
vector registers. No learning happens here.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from descent_lab.engine.arrays import Singles
from descent_lab.engine.kernels.compiler import WIDEST
from descent_lab.engine.kernels.lanes import FLOATS, FUSE, INTEGERS, WIDTH, broadcast, lower, read, write
from descent_lab.engine.kernels.layout import CHUNK


def view(array: Singles, row: int, column: int, rows: int, columns: int, stride: int) -> Singles:
    """The matrix that starts at array[row, column], with `stride` numbers from one row to the next."""
    return np.lib.stride_tricks.as_strided(array[row, column:], (rows, columns), (4 * stride, 4))


def spare(examples: int, units: int) -> Singles:
    """Room for an [example, unit] matrix, until the calling function returns."""
    return np.empty((examples, units), np.float32)


def transpose_tile(source: Singles, result: Singles, row: int, column: int) -> None:
    """The rows of both matrices must have room for whole lanes, whose spare ones may be written to."""
    rows, columns = slice(row, row + WIDTH), slice(column, column + WIDTH)
    result[columns, rows] = source[rows, columns].T


def product_tile(height: int, width: int, ragged: bool = False) -> Callable[..., None]:
    """Make a function that works out one tile of left @ right. Only a ragged one may overhang the columns."""

    def tile(left: Singles, right: Singles, result: Singles, add: bool, row: int, column: int) -> None:
        rows, columns = slice(row, row + height), slice(column, column + width)
        result[rows, columns] = left[rows] @ right[:, columns] + (result[rows, columns] if add else 0)

    lower(tile, types.none, 6, partial(emit_product, height, width, ragged), always=True)
    return tile


MATRIX = types.Array(types.float32, 2, "A")
INDEX = ir.IntType(64)
SPARE_STRIDE = WIDEST + -WIDEST % WIDTH + WIDTH  # Not a power of two, or the rows would share cache sets.


class Matrix:
    """A matrix inside a kernel."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self.builder, self.data = builder, array.data
        self.rows, self.columns = cgutils.unpack_tuple(builder, array.shape)
        self.strides = cgutils.unpack_tuple(builder, array.strides)

    def at(self, row: Any, column: Any) -> Any:
        pointer = self.builder.bitcast(self.data, cgutils.voidptr_t)
        for index, stride in zip((row, column), self.strides, strict=True):
            pointer = self.builder.gep(pointer, [self.builder.mul(index, stride)])
        return self.builder.bitcast(pointer, self.data.type)

    def rows_from(self, first: Any, count: int) -> list[Any]:
        """Past the bottom, the last row stands in, so that one tile serves any smaller height."""
        last = self.builder.sub(self.rows, INDEX(1))
        rows = [self.builder.add(first, INDEX(offset)) for offset in range(1, count)]
        return [first, *(self.builder.select(self.builder.icmp_signed("<", r, last), r, last) for r in rows)]


def indices(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [context.cast(builder, v, kind, types.int64) for kind, v in zip(kinds, values, strict=True)]


def new_matrix(context: Any, builder: Any, data: Any, shape: list[Any], stride: Any) -> Any:
    array = context.make_array(MATRIX)(context, builder)
    strides = [builder.mul(stride, INDEX(4)), INDEX(4)]
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=INDEX(4), meminfo=None)
    return array._getvalue()


def emit_view(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    row, column, *shape, stride = indices(context, builder, kinds[1:], values[1:])
    data = cgutils.get_item_pointer(
        context, builder, kinds[0], context.make_array(kinds[0])(context, builder, values[0]), [row, column]
    )
    return new_matrix(context, builder, data, shape, stride)


def emit_spare(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    with builder.goto_entry_block():
        data = builder.alloca(ir.FloatType(), CHUNK * SPARE_STRIDE)
    data.align = 64
    return new_matrix(context, builder, data, indices(context, builder, kinds, values), INDEX(SPARE_STRIDE))


def emit_transpose(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    source, result = (Matrix(context, builder, kinds[i], values[i]) for i in range(2))
    row, column = indices(context, builder, kinds[2:], values[2:])
    lanes = [read(builder, source.at(r, column)) for r in source.rows_from(row, WIDTH)]
    half = WIDTH // 2
    zips = [INTEGERS([start + i // 2 + i % 2 * WIDTH for i in range(WIDTH)]) for start in (0, half)]
    for _ in range(4):  # Four perfect shuffles swap the four bits of the row with those of the column.
        lanes = [builder.shuffle_vector(lanes[i], lanes[i + half], z) for i in range(half) for z in zips]
    # Backwards, so that the last row is written after those that it stands in for.
    for r, turned in reversed(list(zip(result.rows_from(column, WIDTH), lanes, strict=True))):
        write(builder, result.at(r, row), turned)
    return context.get_dummy_value()


def emit_product(
    height: int, width: int, ragged: bool, context: Any, builder: Any, kinds: Any, values: Any
) -> Any:
    left, right, result = (Matrix(context, builder, kinds[i], values[i]) for i in range(3))
    add, row, column = indices(context, builder, kinds[3:], values[3:])
    rows = result.rows_from(row, height)
    columns = [builder.add(column, INDEX(offset)) for offset in range(0, width, WIDTH)]
    count = builder.sub(result.columns, column) if ragged else None
    sums = {(r, c): cgutils.alloca_once_value(builder, FLOATS(0)) for r in rows for c in columns}

    with cgutils.for_range(builder, left.columns) as loop:
        lanes = {c: read(builder, right.at(loop.index, c), count) for c in columns}
        for r in rows:
            factor = broadcast(builder, FLOATS, builder.load(left.at(r, loop.index)))
            for c in columns:
                product = builder.fmul(factor, lanes[c], flags=FUSE)
                builder.store(builder.fadd(builder.load(sums[r, c]), product, flags=FUSE), sums[r, c])
    with builder.if_then(cgutils.is_not_null(builder, add)):
        for place, cell in sums.items():
            builder.store(builder.fadd(builder.load(cell), read(builder, result.at(*place), count)), cell)
    for place, cell in sums.items():
        write(builder, result.at(*place), builder.load(cell), count)
    return context.get_dummy_value()


lower(view, MATRIX, 6, emit_view, always=True)
lower(spare, MATRIX, 2, emit_spare, always=True)
lower(transpose_tile, types.none, 4, emit_transpose, always=True)

"""Sixteen numbers at a time.

The kernels work on sixteen examples at once. In plain Python a `Lanes` is a NumPy array of sixteen floats.
The lower half of this file tells Numba to keep it in a vector register instead; no learning happens there.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from descent_lab.engine.arrays import Indices, Lanes, Singles

WIDTH = 16


def load(array: Singles, row: int, column: int) -> Lanes:
    return array[row, column : column + WIDTH].copy()


def store(array: Singles, row: int, column: int, lanes: Lanes) -> None:
    array[row, column : column + WIDTH] = lanes


def load_some(array: Singles, row: int, column: int) -> Lanes:
    """As `load`, with zeros for any lanes past the end of the row."""
    some = array[row, column : column + WIDTH]
    return np.pad(some, (0, WIDTH - len(some)))


def store_some(array: Singles, row: int, column: int, lanes: Lanes) -> None:
    array[row, column : column + WIDTH] = lanes[: array.shape[1] - column]


def prefetch(array: Singles | Indices, row: int, column: int) -> None:
    """A hint that these lanes will be wanted soon. They need not exist."""


def counting(first: int) -> Any:
    """Lanes of whole numbers. In a kernel they have 32 bits, so they are always taken modulo 2^32."""
    return first + np.arange(WIDTH)


def repeat(number: float) -> Lanes:
    return np.full(WIDTH, number, np.float32)


def total(lanes: Lanes) -> Any:
    return lanes.sum()


def keep_first(count: int, lanes: Lanes) -> Lanes:
    """Zero the lanes past the end of a batch."""
    return np.where(np.arange(WIDTH) < count, lanes, 0)


def power_of_two(exponent: Lanes) -> Lanes:
    return np.exp2(exponent)


def exponent_of(lanes: Lanes) -> Lanes:
    return np.floor(np.log2(lanes))


FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)
FLAGS = ir.VectorType(ir.IntType(1), WIDTH)
MANTISSA_BITS, EXPONENT_BIAS = INTEGERS(23), INTEGERS(127)
ALIGNMENT = ir.IntType(32)(4)
FUSE = ("contract",)  # Multiply-adds may fuse. Other fast-math flags would hide NaN from the checks.


class VectorType(types.Type):  # type: ignore[misc]
    pass


class WholesType(types.Type):  # type: ignore[misc]
    pass


LANES, MASK, WHOLES = VectorType("Lanes"), VectorType("Mask"), WholesType("Wholes")


@register_model(VectorType)
@register_model(WholesType)
class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, {LANES: FLOATS, MASK: FLAGS, WHOLES: INTEGERS}[numba_type])


def broadcast(builder: Any, vector: Any, scalar: Any) -> Any:
    single = builder.insert_element(vector(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(single, single, INTEGERS(0))


def lower(
    function: Any,
    result: Any,
    arity: int,
    emit: Callable[..., Any],
    always: bool = False,
    on: Any = VectorType,
) -> None:
    """Compile calls of `function` that involve lanes (or `always`) as `emit(context, builder, types, values)`."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            wanted = always or any(isinstance(kind, on) for kind in arguments)
            return result(*map(types.unliteral, arguments)) if wanted else None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.function.attributes.add("optsize")  # Unrolling loops of lanes only makes compiling slow.
        return emit(context, builder, signature.args, values)

    infer_global(function, types.Function(Template))
    rest = [types.Any] * (arity - 1)
    patterns = [[types.Any, *rest]] if always else [[on, *rest]]
    if arity == 2 and not always:
        patterns.append([types.Number, on])
    for pattern in patterns:
        lower_builtin(function, *pattern)(build)


def elementwise(
    function: Any,
    result: Any,
    arity: int,
    emit: Callable[..., Any],
    always: bool = False,
    on: Any = VectorType,
) -> None:
    """As `lower`, with plain numbers repeated across the lanes first, as NumPy would."""
    vector, number = (FLOATS, types.float32) if on is VectorType else (INTEGERS, types.uint32)

    def spread(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        vectors = [
            value
            if isinstance(kind, on)
            else broadcast(builder, vector, context.cast(builder, value, kind, number))
            for kind, value in zip(kinds, values, strict=True)
        ]
        return emit(builder, *vectors)

    lower(function, result, arity, spread, always, on)


def llvm(name: str) -> Callable[..., Any]:
    def call(builder: Any, lanes: Any) -> Any:
        signature = ir.FunctionType(FLOATS, [FLOATS])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f32")
        return builder.call(function, [lanes])

    return call


def masked(builder: Any, name: str, result: Any, count: Any, *arguments: Any) -> Any:
    """Call LLVM's load or store of the first `count` lanes. The mask goes where an argument is None."""
    counts = broadcast(builder, INTEGERS, builder.trunc(count, ir.IntType(32)))
    mask = builder.icmp_signed("<", INTEGERS(list(range(WIDTH))), counts)
    values = [mask if argument is None else argument for argument in arguments]
    signature = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.masked.{name}.v{WIDTH}f32.p0"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def read(builder: Any, pointer: Any, count: Any = None) -> Any:
    pointer = builder.bitcast(pointer, FLOATS.as_pointer())
    if count is None:
        return builder.load(pointer, align=4)
    return masked(builder, "load", FLOATS, count, pointer, ALIGNMENT, None, FLOATS(0))


def write(builder: Any, pointer: Any, lanes: Any, count: Any = None) -> None:
    pointer = builder.bitcast(pointer, FLOATS.as_pointer())
    if count is None:
        builder.store(lanes, pointer, align=4)
    else:
        masked(builder, "store", ir.VoidType(), count, lanes, pointer, ALIGNMENT, None)


def hint(builder: Any, pointer: Any, _: None) -> None:
    values = [builder.bitcast(pointer, cgutils.voidptr_t), *map(ir.IntType(32), (0, 2, 1))]  # Read, L2, data.
    signature = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    builder.call(cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0"), values)


def access(move: Callable[..., Any], some: bool) -> Callable[..., Any]:
    """Compile f(array, row, column, ...) as a `read` or a `write` there."""

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        array = context.make_array(kinds[0])(context, builder, values[0])
        index = [context.cast(builder, values[axis], kinds[axis], types.intp) for axis in (1, 2)]
        pointer = cgutils.get_item_pointer(context, builder, kinds[0], array, index)
        count = builder.sub(builder.extract_value(array.shape, 1), index[1]) if some else None
        return move(builder, pointer, *values[3:], count) or context.get_dummy_value()

    return emit


def emit_total(builder: Any, lanes: Any) -> Any:
    for half in (8, 4, 2, 1):
        indices = ir.VectorType(ir.IntType(32), half)
        low, high = (
            builder.shuffle_vector(lanes, lanes, indices(list(range(i, i + half)))) for i in (0, half)
        )
        lanes = builder.fadd(low, high)
    return builder.extract_element(lanes, ir.IntType(32)(0))


def emit_keep_first(builder: Any, count: Any, lanes: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", FLOATS(list(range(WIDTH))), count), lanes, FLOATS(0))


def emit_power_of_two(builder: Any, exponent: Any) -> Any:
    # Adding 2^23 leaves a whole number in the lowest bits, from where it is shifted into the exponent.
    biased = builder.bitcast(builder.fadd(exponent, FLOATS(2.0**23 + 127)), INTEGERS)
    return builder.bitcast(builder.shl(biased, MANTISSA_BITS), FLOATS)


def emit_exponent_of(builder: Any, lanes: Any) -> Any:
    biased = builder.lshr(builder.bitcast(lanes, INTEGERS), MANTISSA_BITS)
    return builder.sitofp(builder.sub(biased, EXPONENT_BIAS), FLOATS)


lower(load, LANES, 3, access(read, some=False), always=True)
lower(load_some, LANES, 3, access(read, some=True), always=True)
lower(store, types.none, 4, access(write, some=False), always=True)
lower(store_some, types.none, 4, access(write, some=True), always=True)
lower(prefetch, types.none, 3, access(hint, some=False), always=True)
elementwise(repeat, LANES, 1, lambda _, lanes: lanes, always=True)
elementwise(total, types.float32, 1, emit_total)
elementwise(keep_first, LANES, 2, emit_keep_first)
elementwise(power_of_two, LANES, 1, emit_power_of_two)
elementwise(exponent_of, LANES, 1, emit_exponent_of)
elementwise(operator.neg, LANES, 1, lambda b, lanes: b.fneg(lanes))
elementwise(np.where, LANES, 3, lambda b, mask, yes, no: b.select(mask, yes, no))
# Both pass on a NaN in their first argument.
elementwise(np.minimum, LANES, 2, lambda b, x, y: b.select(b.fcmp_ordered("<", y, x), y, x))
elementwise(np.maximum, LANES, 2, lambda b, x, y: b.select(b.fcmp_ordered(">", y, x), y, x))
for function, name in {np.abs: "fabs", np.sqrt: "sqrt", np.rint: "rint"}.items():
    elementwise(function, LANES, 1, llvm(name))
for name, instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for form in (getattr(operator, name), getattr(operator, "i" + name)):
        elementwise(form, LANES, 2, lambda b, x, y, op=instruction: getattr(b, op)(x, y, flags=FUSE))
for name, symbol in {"lt": "<", "gt": ">", "eq": "=="}.items():
    elementwise(getattr(operator, name), MASK, 2, lambda b, x, y, op=symbol: b.fcmp_ordered(op, x, y))
elementwise(np.ones_like, LANES, 1, lambda _, __: FLOATS(1))

elementwise(counting, WHOLES, 1, lambda b, x: b.add(x, INTEGERS(list(range(WIDTH)))), True, WholesType)
elementwise(operator.lt, MASK, 2, lambda b, x, y: b.icmp_unsigned("<", x, y), on=WholesType)
# A divisor must be a power of two.
elementwise(operator.mod, WHOLES, 2, lambda b, x, y: b.and_(x, b.sub(y, INTEGERS(1))), on=WholesType)
for name, instruction in {"mul": "mul", "xor": "xor", "rshift": "lshr"}.items():
    elementwise(
        getattr(operator, name),
        WHOLES,
        2,
        lambda b, x, y, op=instruction: getattr(b, op)(x, y),
        on=WholesType,
    )

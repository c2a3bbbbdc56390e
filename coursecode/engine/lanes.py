"""A numba type for 64 bytes of floats, on all of which the processor acts at once.

numba vectorises simple loops by itself, but not one that keeps several running sums in registers,
or that looks for the position of a maximum. Lanes are LLVM's own vectors, which it turns into the
instructions of any processor. Compiled code can use + − * /, ``np.maximum`` and ``np.abs`` on them,
and a plain number then stands for the same value in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from coursecode.engine.compiler import inlined
from coursecode.kernels.items import Array

__all__ = [
    "LANE_BYTES",
    "aligned",
    "filled",
    "first_equal",
    "lane_count",
    "largest",
    "load",
    "load_double",
    "low_bits_as_exponent",
    "multiply_add",
    "store",
    "total",
    "where_greater",
]

LANE_BYTES = 64
_INDEX = ir.IntType(32)
#: Such a function is given the types of its arguments, and returns the code that callers run.
_instruction: Callable[[Any], Any] = intrinsic


class Lanes(types.Type):
    """Sixteen float32s or eight float64s, or several times as many."""

    def __init__(self, dtype: types.Float, times: int = 1) -> None:
        self.dtype, self.count = dtype, times * 8 * LANE_BYTES // dtype.bitwidth
        super().__init__(f"Lanes({self.count} x {dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.count))


def _picked(builder: Any, vector: Any, positions: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(positions)), positions)
    return builder.shuffle_vector(vector, vector, mask)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    if kind == lanes:
        return value
    empty = ir.Constant(context.get_value_type(lanes), None)
    first = builder.insert_element(
        empty, context.cast(builder, value, kind, lanes.dtype), _INDEX(0)
    )
    return _picked(builder, first, [0] * lanes.count)


def _lane_by_lane(emit: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and code of an operation whose arguments are lanes or numbers."""
    lanes = next(kind for kind in kinds if isinstance(kind, Lanes))

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *pair, lanes) for pair in pairs))

    return lanes(*kinds), code


def _call_llvm(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), vectors
    )


def _larger(builder: Any, a: Any, b: Any) -> Any:
    """b if either is NaN."""
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _teach(function: Any, emit: Callable[..., Any]) -> None:
    """Let a function of two numbers take lanes."""
    operation = _instruction(lambda typing, a, b: _lane_by_lane(emit, a, b))

    @overload(function)
    def for_lanes(a, b):  # type: ignore[no-untyped-def]  # numba wants the lambda's signature
        return (lambda a, b: operation(a, b)) if Lanes in (type(a), type(b)) else None


_teach(operator.add, ir.IRBuilder.fadd)
_teach(operator.sub, ir.IRBuilder.fsub)
_teach(operator.mul, ir.IRBuilder.fmul)
_teach(operator.truediv, ir.IRBuilder.fdiv)
_teach(np.maximum, _larger)
_size = _instruction(lambda typing, a: _lane_by_lane(lambda b, a: _call_llvm(b, "fabs", a), a))
overload(np.abs)(lambda a: (lambda a: _size(a)) if isinstance(a, Lanes) else None)


@_instruction
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, in one instruction if the processor has it."""
    return _lane_by_lane(lambda builder, *abc: _call_llvm(builder, "fmuladd", *abc), a, b, c)


@_instruction
def where_greater(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """``np.where(a > b, then, otherwise)``."""

    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)

    return _lane_by_lane(emit, a, b, then, otherwise)


@_instruction
def low_bits_as_exponent(typing: Any, lanes: Any) -> Any:
    """The floats with no fraction whose exponent fields are the lowest bits of these."""

    def emit(builder: Any, vector: Any) -> Any:
        integers = ir.VectorType(ir.IntType(lanes.dtype.bitwidth), lanes.count)
        shift = ir.Constant(integers, [np.finfo(lanes.dtype.name).nmant] * lanes.count)
        return builder.bitcast(builder.shl(builder.bitcast(vector, integers), shift), vector.type)

    return _lane_by_lane(emit, lanes)


@_instruction
def filled(typing: Any, like: Any, number: Any) -> Any:
    """The same number in every lane, with the precision of the array or lanes ``like``."""
    lanes = like if isinstance(like, Lanes) else Lanes(like.dtype)

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_lanes(context, builder, values[1], signature.args[1], lanes)

    return lanes(like, number), code


def _address(context: Any, builder: Any, array: Any, values: Any, lanes: Lanes) -> Any:
    data = context.make_array(array)(context, builder, values[0]).data
    return builder.bitcast(
        builder.gep(data, [values[1]]), context.get_value_type(lanes).as_pointer()
    )


def _loading(array: Any, lanes: Lanes) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values, lanes), align=4)

    return (lanes(array, types.intp), code) if array.layout == "C" else None


@_instruction
def load(typing: Any, array: Any, start: Any) -> Any:
    """Lanes from ``array.flat[start:]``. The array must be contiguous. No bound is checked."""
    return _loading(array, Lanes(array.dtype))


@_instruction
def load_double(typing: Any, array: Any, start: Any) -> Any:
    """Twice as many lanes. They keep the processor busy when each step must wait for the last."""
    return _loading(array, Lanes(array.dtype, 2))


@_instruction
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """The reverse of :func:`load`."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, values, lanes), align=4)

    suits = array.layout == "C" and array.dtype == lanes.dtype
    return (types.void(array, types.intp, lanes), code) if suits else None


@_instruction
def first_equal(typing: Any, lanes: Any, number: Any) -> Any:
    """The first lane that holds the number, or the count of lanes if none does."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted = _as_lanes(context, builder, values[1], signature.args[1], lanes)
        bits = builder.bitcast(
            builder.fcmp_ordered("==", values[0], wanted), ir.IntType(lanes.count)
        )
        first = builder.cttz(bits, cgutils.false_bit)
        return builder.zext(first, context.get_value_type(types.intp))

    return types.intp(lanes, number), code


def _by_halves(join: Callable[..., Any], lanes: Lanes) -> Any:
    """The signature and code that join half of the lanes to the other half, until one is left."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while half := vector.type.count // 2:
            halves = (_picked(builder, vector, [*range(at, at + half)]) for at in (0, half))
            vector = join(builder, *halves)
        return builder.extract_element(vector, _INDEX(0))

    return lanes.dtype(lanes), code


@_instruction
def largest(typing: Any, lanes: Any) -> Any:
    """The maximum over the lanes."""
    return _by_halves(_larger, lanes)


@_instruction
def total(typing: Any, lanes: Any) -> Any:
    """The sum over the lanes. Each of 16 terms goes through four additions."""
    return _by_halves(ir.IRBuilder.fadd, lanes)


@inlined
def lane_count(array: Array) -> int:
    """How many of this array's entries make lanes."""
    return LANE_BYTES // array.itemsize


@inlined
def aligned(like: Array, size: int) -> Array:
    """An empty array of the same precision, whose lanes do not straddle the cache's lines."""
    spare = np.empty(size + LANE_BYTES, like.dtype)
    first = (LANE_BYTES - np.int64(spare.ctypes.data) % LANE_BYTES) // like.itemsize
    return spare[first : first + size]

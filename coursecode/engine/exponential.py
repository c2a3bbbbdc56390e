"""The exponential on lanes. NumPy's is several times slower, unless the processor has AVX-512."""

import math
from typing import Any

import numpy as np

from coursecode.engine.compiler import compiled, inlined
from coursecode.engine.lanes import (
    filled,
    lane_count,
    load_double,
    low_bits_as_exponent,
    multiply_add,
    store,
)
from coursecode.kernels.items import Array

__all__ = ["exp_in_place", "two_to_the"]

#: The Taylor series of 2ᶠ. For |f| ≤ ½, 7 terms are enough in float32, and 13 in float64.
_SERIES = tuple(math.log(2) ** k / math.factorial(k) for k in range(13))
_LOG2_E = math.log2(math.e)


@inlined
def two_to_the(t: Any, single: bool) -> Any:
    """2ᵗ = 2ⁿ · 2ᶠ, where n is the nearest whole number to t, for t up to 127."""
    # In float32 we stop at 2⁻⁶⁰, since products of far smaller numbers are slow to compute.
    t = np.maximum(t, -60.0 if single else -1023.0)
    # Adding this rounds t to n, and leaves n in the lowest bits with an exponent's bias added.
    rounder = 1.5 * 2**23 + 127 if single else 1.5 * 2**52 + 1023
    rounded = t + rounder
    f = t - (rounded - rounder)
    series = filled(t, _SERIES[6])
    if not single:
        series = multiply_add(multiply_add(f, _SERIES[12], _SERIES[11]), f, _SERIES[10])
        for k in range(9, 5, -1):
            series = multiply_add(series, f, _SERIES[k])
    for k in range(5, -1, -1):
        series = multiply_add(series, f, _SERIES[k])
    return series * low_bits_as_exponent(rounded)


@compiled()
def exp_in_place(values: Array) -> None:
    """e to the power of each entry of a float64 vector, none of which is NaN or above 80."""
    step = 2 * lane_count(values)
    whole = len(values) - len(values) % step
    for at in range(0, whole, step):
        store(values, at, two_to_the(load_double(values, at) * _LOG2_E, False))
    for at in range(whole, len(values)):
        values[at] = math.exp(values[at])

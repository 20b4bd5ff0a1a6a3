"""tanh, exp, log1p, sin and cos for sixteen lanes at once, each good to about float32's own precision.

Processors have no instructions for these, and the C library takes one number at a time.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from descent_lab.engine.arrays import Lanes
from descent_lab.engine.kernels.compiler import OPTIONS, inline
from descent_lab.engine.kernels.lanes import LANES, exponent_of, power_of_two

LN2 = math.log(2)
# Constants split into a short part, whose multiples are exact, and the rest.
LN2_HIGH, PI_HIGH = 0.693359375, 3.140625
LN2_LOW, PI_LOW = LN2 - LN2_HIGH, math.pi - PI_HIGH


def stands_for(function: Any) -> Callable[[Callable[..., Lanes]], Callable[..., Lanes]]:
    def register(approximation: Callable[..., Lanes]) -> Callable[..., Lanes]:
        choose = overload(function, strict=False, jit_options={"forceinline": True, **OPTIONS})
        choose(lambda x: approximation if x == LANES else None)
        return approximation

    return register


@stands_for(np.tanh)
def tanh(x: Lanes) -> Lanes:
    """A ratio of polynomials, fitted for the least worst relative error on [-9, 9]."""
    x = np.minimum(np.maximum(x, -9), 9)
    s = x * x
    above = (1 + 1.338398037e-1 * s) + s * s * (
        (3.498996200e-3 + 2.066126464e-5 * s) + s * s * 1.341982489e-8
    )
    below = (1 + 4.671730186e-1 * s) + s * s * (
        (2.589020684e-2 + 3.291038576e-4 * s) + s * s * 7.804730572e-7
    )
    return x * above / below


@stands_for(np.exp)
def exp(x: Lanes) -> Lanes:
    """2^n exp(r), with r small enough for Taylor's series. The range stops short of subnormal results."""
    x = np.minimum(np.maximum(x, -40), 40)
    n = np.rint(x * (1 / LN2))
    r = x - n * LN2_HIGH - n * LN2_LOW
    s = r * r
    series = (1 + r) + s * ((1 / 2 + r * (1 / 6)) + s * ((1 / 24 + r * (1 / 120)) + s * (1 / 720)))
    result: Lanes = series * power_of_two(n)
    return result


@stands_for(np.log1p)
def log1p(x: Lanes) -> Lanes:
    """n log 2 + log m, where 1 + x = 2^n m, and log m = 2 atanh((m - 1) / (m + 1))."""
    n = exponent_of((1 + x) * math.sqrt(2))
    scale = power_of_two(n)
    t = (x + (1 - scale)) / (x + (1 + scale))
    s = t * t
    return n * LN2 + t * (2 + s * (2 / 3 + s * (2 / 5 + s * (2 / 7 + s * (2 / 9)))))


@inline
def shifted_sin(x: Lanes, shift: float) -> Lanes:
    """sin(x + shift x pi): take away whole half turns, each of which flips the sign, then Taylor's series."""
    n = np.rint(x * (1 / math.pi) + shift)
    r = np.minimum(np.maximum(x - (n - shift) * PI_HIGH - (n - shift) * PI_LOW, -2), 2)
    r = np.where(2 * np.rint(n * 0.5) == n, r, -r)
    s = r * r
    rest: Lanes = r * s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 - s * (1 / 39916800)))))
    return r + rest


@stands_for(np.sin)
def sin(x: Lanes) -> Lanes:
    return shifted_sin(x, 0.0)


@stands_for(np.cos)
def cos(x: Lanes) -> Lanes:
    return shifted_sin(x, 0.5)

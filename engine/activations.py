"""What a hidden unit does with its weighted sum z. Each function returns its value and its slope at z.

To add one, write it here with `@activation`: the spec, the page and the kernels all read `ACTIVATIONS`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Lanes

Function = Callable[[Lanes], tuple[Lanes, Lanes]]


class Activation(NamedTuple):
    function: Function
    label: str
    gain: float  # Starting weights have variance gain / inputs, which keeps signals about the same size.


ACTIVATIONS: dict[str, Activation] = {}


def activation(label: str, gain: float) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        ACTIVATIONS[function.__name__] = Activation(function, label, gain)
        return function

    return register


@activation("tanh", gain=1)
def tanh(z: Lanes) -> tuple[Lanes, Lanes]:
    value = np.tanh(z)
    return value, 1 - value * value


@activation("ReLU", gain=2)
def relu(z: Lanes) -> tuple[Lanes, Lanes]:
    return np.maximum(z, 0), np.where(z > 0, 1, 0)


@activation("leaky ReLU", gain=2)
def leaky_relu(z: Lanes) -> tuple[Lanes, Lanes]:
    return np.where(z > 0, z, 0.01 * z), np.where(z > 0, 1, 0.01)


@activation("sigmoid", gain=4)
def sigmoid(z: Lanes) -> tuple[Lanes, Lanes]:
    value = 1 / (1 + np.exp(-z))
    return value, value * (1 - value)


@activation("sin", gain=1)
def sin(z: Lanes) -> tuple[Lanes, Lanes]:
    return np.sin(z), np.cos(z)


@activation("linear", gain=1)
def linear(z: Lanes) -> tuple[Lanes, Lanes]:
    return z, np.ones_like(z)

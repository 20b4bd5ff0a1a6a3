"""Separate random streams, so that changing one thing (the network, say) never changes another (the data)."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    DATA = 0
    SPLIT = 1
    WEIGHTS = 2
    SHUFFLE = 3
    DROPOUT = 4


def generator(seed: int, stream: Stream, position: int = 0) -> np.random.Generator:
    """Callers use only `random`, whose output NumPy derives directly from PCG64's fixed bit stream."""
    return np.random.Generator(np.random.PCG64([seed, stream, position]))


def key(seed: int, stream: Stream) -> int:
    """A 32-bit key for the kernels' own draws."""
    return int(np.random.SeedSequence([seed, stream]).generate_state(1)[0])

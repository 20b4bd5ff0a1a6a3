"""Random numbers that depend only on a key and a position, so that pausing or replaying changes nothing."""

from descent_lab.engine.arrays import Indices
from descent_lab.engine.kernels.compiler import inline

RANGE = 1 << 32


@inline
def draw(key: int, position: int) -> int:
    """A number from 0 to RANGE - 1, by scrambling bits. It can serve as the key of further draws.

    Given lanes of positions, it makes a draw for each.
    """
    bits = (key ^ ((position % RANGE) * 0x61C88647)) % RANGE
    bits = (bits ^ (bits >> 16)) * 0x21F0AAAD % RANGE
    bits = (bits ^ (bits >> 15)) * 0x735A2D97 % RANGE
    return bits ^ (bits >> 15)


@inline
def permute(order: Indices, key: int) -> None:
    """Fill `order` with a random permutation (Fisher and Yates)."""
    for position in range(len(order)):
        other = (draw(key, position) * (position + 1)) >> 32
        order[position] = order[other]
        order[other] = position

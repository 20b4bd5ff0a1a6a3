"""Deal rows out to training, validation and test."""

import numpy as np

from descent_lab.engine.arrays import Integers

TRAIN, VALIDATION, TEST = range(3)


def picks(count: int, share: float, round_up: bool = True) -> np.typing.NDArray[np.bool_]:
    """Pick `share` of `count` items, evenly spread, so that a longer list starts with the same picks."""
    owed = np.round(share * np.arange(count + 1), 9)
    return np.diff(np.ceil(owed) if round_up else np.floor(owed)) > 0


def deal(groups: Integers, shares: tuple[float, float, float], train_share: float) -> Integers:
    """The part of each row, or -1 for a training row left unused. The rows must be in random order.

    Each group (a class) is dealt separately, so that every part has its share of each. More rows never move
    an earlier one to another part: a sealed test row stays sealed.
    """
    train, validation, test = shares
    parts = np.full(len(groups), TEST)
    for turn, group in enumerate(np.unique(groups)):
        rows = np.flatnonzero(groups == group)
        # Rounding up and down in turn keeps the totals true.
        round_up = turn % 2 == 0
        trains = picks(len(rows), train / sum(shares), round_up)
        if not trains[0]:  # Even a class of one row must be learned from.
            trains[trains.argmax()] = False
            trains[0] = True
        chosen, rest = rows[trains], rows[~trains]
        parts[chosen] = np.where(np.arange(len(chosen)) < max(1, round(train_share * len(chosen))), TRAIN, -1)
        if validation:
            parts[rest[picks(len(rest), validation / (validation + test), round_up)]] = VALIDATION
    return parts

"""Compile the kernels, or load them from the cache, before anyone is waiting on them."""

from pathlib import Path

import numpy as np

from descent_lab.engine.descent import CurveRequest, curve
from descent_lab.engine.kernels import loop, pixels
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Trainer


def is_compiled() -> bool:
    """Each install has its own cache. Under NUMBA_DISABLE_JIT there is none, and nothing to compile."""
    stats = getattr(loop.train, "stats", None)
    return stats is None or any(Path(stats.cache_path).glob("loop.train-*.nbc"))


def warm_up() -> None:
    curve(Trainer(Spec(epochs=1)).run(), CurveRequest())
    values, whole = np.zeros((1, 1), np.float32), np.zeros((1, 1), np.int16)
    pixels.round_outputs(values, 1.0, 0.0, whole)
    pixels.round_units(values, np.zeros(1, np.uint32), 1, whole)

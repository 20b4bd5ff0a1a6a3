"""Compile the kernels, or load them from the cache, before anyone is waiting on them."""

from descent_lab.engine.descent import CurveRequest, curve
from descent_lab.engine.kernels.compiler import CACHE_FOLDER
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Trainer


def is_compiled() -> bool:
    return any(CACHE_FOLDER.glob("*/loop.train-*.nbc"))


def warm_up() -> None:
    curve(Trainer(Spec(epochs=1)).run(), CurveRequest())

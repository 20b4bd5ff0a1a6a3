"""A moment of a run as bytes, so that another process can go on from there and skip the replay.

A bookmark is only ever a short cut. One that is for another run, or from another version, is ignored.
"""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version

import numpy as np
from pydantic_core import to_json

from descent_lab.engine.arrays import Floats
from descent_lab.engine.kernels import layout
from descent_lab.engine.kernels.compiler import CACHE_FOLDER
from descent_lab.engine.spec import Change, Moment, Spec
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

ENGINE = version("descent-lab"), CACHE_FOLDER.name
HEAD = np.dtype([("run", "V32"), ("clock", layout.CLOCK), ("last", np.float64, (1, 3))])


def run_up_to(moment: Moment, spec: Spec, changes: Sequence[Change]) -> bytes:
    """A fingerprint of all that decides a run's state at that moment."""
    made = [change for change in changes if change.moment <= moment]
    return hashlib.sha256(to_json((ENGINE, spec.model_dump(exclude={"epochs"}), made))).digest()


def write(checkpoint: Trainer, points: Floats) -> bytes:
    """`points` is the run's curve, at least as far as the checkpoint."""
    run = run_up_to(checkpoint.moment, checkpoint.spec, checkpoint.changes)
    head = np.array((run, checkpoint.clock, checkpoint.history.last), HEAD)
    curve = points[: points[:, 0].searchsorted(checkpoint.epoch + 1)]
    return head.tobytes() + checkpoint.state.tobytes() + curve.tobytes()


def skip_ahead(timeline: Timeline, bookmark: bytes, goal: Moment) -> None:
    """Move a new run to the bookmark, if that lies on its way to `goal`."""
    trainer, head = timeline.trainer, np.frombuffer(bookmark, HEAD, 1)[0]
    moment = int(head["clock"]["epoch"]), int(head["clock"]["batch"])
    on_the_way = moment <= min(goal, (trainer.spec.epochs, 0))
    if not on_the_way or head["run"].tobytes() != run_up_to(moment, trainer.spec, trainer.changes):
        return
    state = trainer.state
    state[:] = np.frombuffer(bookmark, np.float32, state.size, HEAD.itemsize).reshape(state.shape)
    trainer.history.points = (
        np.frombuffer(bookmark, offset=HEAD.itemsize + state.nbytes).reshape(-1, 3).copy()
    )
    trainer.history.last = head["last"].copy()
    trainer.set_clock(**{name: head["clock"][name] for name in layout.CLOCK.names or ()})
    timeline.mark()

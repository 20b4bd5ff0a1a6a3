"""What a view may train on its caller's behalf, and whether it is still wanted."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from descent_lab.engine import limits
from descent_lab.engine.problem import Uploads
from descent_lab.engine.scripted import Check
from descent_lab.engine.spec import Change, Spec
from descent_lab.engine.trainer import Trainer

SECOND = limits.WORK_PER_SECOND  # Budgets are counted in work, so that a busy machine gives the same answer.


class Unwanted(Exception):
    """Nobody is waiting for this answer any more."""


@dataclass(frozen=True)
class Access:
    uploads: Uploads | None = None
    check: Check | None = None
    unwanted: threading.Event = field(default_factory=threading.Event)

    def start(self, spec: Spec, changes: Sequence[Change] = ()) -> Trainer:
        """Another run, given by its filled-in spec, if the caller may train it."""
        if self.check:
            self.check(spec, changes)
        return Trainer(spec, changes, self.uploads)

    def stop_if_unwanted(self) -> None:
        if self.unwanted.is_set():
            raise Unwanted

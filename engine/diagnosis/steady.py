"""A verdict that holds still long enough to be read."""

from collections import deque

from descent_lab.engine.diagnosis.rules import diagnose
from descent_lab.engine.diagnosis.verdict import Diagnosis, Kind
from descent_lab.engine.trainer import Trainer

MEMORY = 8  # Readings remembered: two seconds, at four a second.
AGREEMENT = 3  # Readings in a row that a new kind needs.


class Steady:
    """One per live page. It notices a reset or a rewind by itself."""

    def __init__(self) -> None:
        self._shown: Diagnosis | None = None
        self._run: tuple[object, ...] = ()
        self._epoch = 0
        self._recent: deque[Kind] = deque(maxlen=MEMORY)

    def update(self, trainer: Trainer, moving: bool) -> Diagnosis:
        fresh, run = diagnose(trainer), (trainer.problem, trainer.current)
        if not moving or trainer.halt or run != self._run or trainer.epoch < self._epoch:
            self._shown = None
            self._recent.clear()
        self._run, self._epoch = run, trainer.epoch
        self._recent.append(fresh.kind)
        if self._shown is None or self._gives_way(self._shown.kind, fresh.kind):
            self._shown = fresh
        return self._shown

    def _gives_way(self, shown: Kind, fresh: Kind) -> bool:
        if shown in (fresh, "too_early"):
            return True
        agreed = list(self._recent)[-AGREEMENT:] == [fresh] * AGREEMENT
        return shown not in self._recent or (agreed and self._recent.count(shown) <= MEMORY - AGREEMENT)

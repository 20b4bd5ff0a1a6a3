"""A verdict that holds still long enough to be read."""

from collections import deque

from descent_lab.engine.diagnosis.rules import diagnose
from descent_lab.engine.diagnosis.verdict import Diagnosis, Kind
from descent_lab.engine.trainer import Trainer

# All are counts of readings, which come about four a second.
AGREEMENT = 3  # In a row, before a new kind is shown.
DWELL = 6  # The least time that a kind stays up.
DOUBT = 12  # In a row, before going back to a kind that was up lately. A kind not seen for this long goes.
LATELY = 40


class Steady:
    """One per live page. It notices a reset, a rewind or a change of settings by itself."""

    def __init__(self) -> None:
        self._run: tuple[object, ...] = ()
        self._epoch = 0
        self._read: deque[Kind] = deque(maxlen=DOUBT)
        self._shown: deque[Diagnosis] = deque(maxlen=LATELY)

    def update(self, trainer: Trainer, moving: bool, rare: bool = False) -> Diagnosis:
        """While the verdict is in doubt, the last diagnosis of the kind on show is repeated.

        `rare` readings come a second or more apart, and each counts twice.
        """
        fresh, run = diagnose(trainer), (trainer.problem, trainer.current)
        if not moving or trainer.halt or run != self._run or trainer.epoch < self._epoch:
            self._read.clear()
            self._shown.clear()
        self._run, self._epoch = run, trainer.epoch
        for _ in range(1 + rare):
            self._read.append(fresh.kind)
            self._shown.append(fresh if self._accepts(fresh.kind) else self._shown[-1])
        return self._shown[-1]

    def _accepts(self, kind: Kind) -> bool:
        shown, read = [diagnosis.kind for diagnosis in self._shown], list(self._read)
        if not shown or shown[-1] in (kind, "too_early") or shown[-1] not in read:
            return True
        needed = DOUBT if kind in shown else AGREEMENT
        return read[-needed:] == [kind] * needed and shown[-DWELL:] == shown[-1:] * DWELL

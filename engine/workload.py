"""What a run would cost, known before any row has gone through its network."""

import math
from collections.abc import Iterable

from descent_lab.engine import limits
from descent_lab.engine.errors import InputError
from descent_lab.engine.network import Network
from descent_lab.engine.problem import Problem, Uploads, prepare
from descent_lab.engine.spec import Change, Spec


class Workload:
    """`spec` is the run's start, with every field filled in. `current` has the changes so far applied.

    Check this before making a trainer, which scores every row: that takes many seconds for a job far too large.
    """

    def __init__(self, spec: Spec, changes: Iterable[Change] = (), uploads: Uploads | None = None) -> None:
        self.problem: Problem = prepare(spec, uploads)
        self.spec = self.current = self.problem.fill_in(spec)
        self.network = Network(self.spec, self.problem.encoder)
        self.changes = sorted(changes, key=lambda change: change.moment)

    def epoch_work(self, spec: Spec | None = None) -> float:
        spec, rows = spec or self.current, self.problem.training.size
        size = min(spec.batch_size, rows)
        scoring = self.network.forward_work(rows + self.problem.validation.size) + 8 * self.network.size
        return math.ceil(rows / size) * self.network.batch_work(spec, size) + scoring

    def total_work(self) -> float:
        """The work of the whole run, changes included."""
        work, spec, epoch = 0.0, self.spec, 0
        for change in self.changes:
            until = min(change.epoch, self.spec.epochs)
            work += (until - epoch) * self.epoch_work(spec)
            work += self.network.forward_work(len(self.problem.seen)) if change.weights else 0
            spec, epoch = spec.model_copy(update=change.settings), until
        return work + max(self.spec.epochs - epoch, 1) * self.epoch_work(spec)

    def check_work(self) -> None:
        if (work := self.total_work()) > limits.MAX_WORK:
            fits = int(self.spec.epochs * limits.MAX_WORK / work)
            cause = f"This run needs {work:.1e} operations, and the limit is {limits.MAX_WORK:.0e}."
            raise InputError("epochs", f"{cause} With this network and data, {fits:,} epochs would fit.")

    def work_from_scratch(self) -> float:
        """Training, and making the rows first."""
        cells = len(self.problem.seen) * (len(self.problem.seen.columns) + len(self.problem.encoder.features))
        return self.total_work() + 3e7 + 3000 * cells

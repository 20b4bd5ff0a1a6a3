"""What a run would cost, known before any row has gone through its network."""

from collections.abc import Iterable

from descent_lab.engine.network import Network
from descent_lab.engine.problem import Uploads, prepare
from descent_lab.engine.spec import Change, Spec
from descent_lab.engine.trainer import Trainer


class Workload(Trainer):
    """Only `spec`, `problem` and the methods that count work are there to use.

    A trainer scores every row as it is made, which takes many seconds for a job far past the limit.
    """

    def __init__(self, spec: Spec, changes: Iterable[Change] = (), uploads: Uploads | None = None) -> None:
        self.problem = prepare(spec, uploads)
        self.spec = self.current = self.problem.fill_in(spec)
        self.network = Network(self.spec, self.problem.encoder)
        self.changes = sorted(changes, key=lambda change: change.moment)

    def work_from_scratch(self) -> float:
        """Training, and making the rows first."""
        cells = len(self.problem.seen) * (len(self.problem.seen.columns) + len(self.problem.encoder.features))
        return self.total_work() + 3e7 + 3000 * cells

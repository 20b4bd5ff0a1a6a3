"""Look inside the trainer's own kernels: losses at other parameters, and one batch with nothing after it."""

import numpy as np

from descent_lab.engine.arrays import Floats, Integers, Singles
from descent_lab.engine.descent.access import SECOND, Access
from descent_lab.engine.kernels import layout, loop
from descent_lab.engine.kernels.compiler import kernel
from descent_lab.engine.kernels.layout import Rows, Scratch, Settings, Wiring
from descent_lab.engine.kernels.loop import evaluate
from descent_lab.engine.kernels.update import MOMENTUM
from descent_lab.engine.network import NOWHERE
from descent_lab.engine.trainer import Trainer

BLOCK_NUMBERS = 500_000


@kernel
def evaluate_each(
    wiring: Wiring, candidates: Singles, rows: Rows, scratch: Scratch, nowhere: Singles, losses: Floats
) -> None:
    for index in range(len(losses)):
        losses[index] = evaluate(wiring, candidates[index : index + 1], rows, scratch, np.int64(0), nowhere)


def loss_work(trainer: Trainer) -> float:
    """The work of the training loss at one more set of parameters."""
    return trainer.network.forward_work(trainer.problem.training.size) + 60 * trainer.network.size


def losses_at(trainer: Trainer, origin: Floats, basis: Floats, places: Floats, access: Access) -> Floats:
    """The reported training loss at origin + place @ basis, for each place. It may be infinite or NaN."""
    network, losses = trainer.network, np.empty(len(places))
    block = max(1, min(int(0.01 * SECOND / loss_work(trainer)), BLOCK_NUMBERS // network.size, len(places)))
    candidates = layout.aligned_zeros(block, network.size)
    for first in range(0, len(places), block):
        access.stop_if_unwanted()
        some, into = places[first : first + block], losses[first : first + block]
        with np.errstate(over="ignore"):
            candidates[: len(some), : network.size] = origin + np.einsum("pa,an->pn", some, basis)
        evaluate_each(network.wiring, candidates, trainer.problem.training, network.scratch, NOWHERE, into)
    return losses * network.loss_scale


def take(rows: Rows, positions: Integers) -> Rows:
    some = layout.blank_rows(len(rows.values), len(rows.slots), len(positions))
    for source, result in zip(rows[:3], some[:3], strict=True):
        result[:, : some.size] = source[:, positions]
    return some


def state_after(trainer: Trainer, settings: Settings, state: Singles, rows: Rows, first: int) -> Singles:
    """A copy of `state` after one batch of `rows` from `first`. The scratch space keeps its last chunk."""
    after = layout.aligned_zeros(*state.shape)
    after[:] = state
    clocks = np.zeros(1, layout.CLOCK)
    clocks["epoch"] = clocks["shuffled"] = trainer.epoch
    clocks["row"], clocks["age"] = first, trainer.clock["age"]
    # Told of one more row than it is given, the loop never ends the epoch, which would overwrite the scratch.
    data = rows._replace(size=rows.size + 1), trainer.problem.validation, rows
    network, order, until = trainer.network, np.zeros(0, np.uint32), (trainer.epoch, 1)
    loop.train(network.wiring, after, clocks, settings, data, order, network.scratch, until, np.empty((1, 3)))
    return after


def gradient_of(trainer: Trainer, rows: Rows, first: int, size: int, dropout: float = 0.0) -> Singles:
    """The gradient of a batch's mean loss, with no penalty: momentum's first velocity, at a rate of zero."""
    state = trainer.state.copy()
    state[layout.MEAN] = 0
    settings = trainer.settings._replace(
        learning_rate=0.0, batch_size=size, optimizer=MOMENTUM, dropout=dropout, l1=0.0, l2=0.0
    )
    return state_after(trainer, settings, state, rows, first)[layout.MEAN, : trainer.network.size]


def full_gradient(trainer: Trainer) -> Floats:
    rows = trainer.problem.training
    return gradient_of(trainer, rows, 0, rows.size).astype(float)


class NextBatch:
    """The batch that the trainer would take next: `size` of the shuffled `rows`, from `first`."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer = trainer = trainer.fork()
        self.rows, order = trainer.shuffled_rows()
        loop.shuffle(trainer.problem.training, self.rows, order, trainer.settings.shuffle_key, trainer.epoch)
        self.first = int(trainer.clock["row"])
        self.size = min(trainer.current.batch_size, self.rows.size - self.first)
        self.positions = order[self.first : self.first + self.size].astype(np.int64)

    def taken(self, state: Singles | None = None) -> Singles:
        """The state after this batch, from the trainer's own state or another."""
        state = self.trainer.state if state is None else state
        return state_after(self.trainer, self.trainer.settings, state, self.rows, self.first)

    def gradient(self, offset: int = 0, size: int | None = None) -> Singles:
        """Of the whole batch or of a chunk of it, under the dropout mask that training would draw."""
        dropout = self.trainer.current.dropout
        return gradient_of(self.trainer, self.rows, self.first + offset, size or self.size, dropout)

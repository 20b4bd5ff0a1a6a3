"""Time per epoch on one core, beside scikit-learn's MLP in the same run.

Our epoch is one pass of training plus the loss on twice the training rows. The peer's is training alone.
"""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse  # type: ignore[import-untyped]
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Trainer

SEVEN = ("x1", "x2", "x1*x2", "x1^2", "x2^2", "sin(x1)", "sin(x2)")
SMALL = Spec(dataset="circle", samples=500, split=(0.5, 0.5, 0), hidden=(4, 2), batch_size=10)
WORKLOADS = {
    "small": (SMALL, 200),
    "single": (SMALL.but(batch_size=1), 640),
    "deep": (SMALL.but(features=SEVEN, hidden=(8,) * 6), 50),
    "wide": (SMALL.but(samples=5000, hidden=(64, 64), batch_size=32), 5),
}
PEER_ACTIVATIONS = {"relu": "relu", "leaky_relu": "relu", "sigmoid": "logistic", "linear": "identity"}
SPARSE_FROM = 64  # Slots per feature, past which the peer gets a sparse matrix.


def our_epoch(start: Trainer, seconds: float = 0.1, repeats: int = 5) -> float:
    """The least processor time per epoch, over runs that each take about `seconds`."""

    def run(epochs: int) -> float:
        trainer = start.fork()
        trainer.spec = trainer.spec.model_copy(update={"epochs": epochs})
        trainer.shuffled_rows()
        began = time.thread_time()
        trainer.run()
        spent = time.thread_time() - began
        if trainer.halt:
            raise RuntimeError(f"This run stopped short, so it cannot be timed: {trainer.spec!r}")
        return spent / epochs

    epochs = 1
    while epochs * run(epochs) < seconds / 2:
        epochs *= 3
    return min(run(epochs) for _ in range(repeats))


def peer_inputs(trainer: Trainer) -> Any:
    """The training rows as [example, input], with a column for each filled slot of a one-hot feature."""
    rows = trainer.problem.training
    values = rows.values[:, : rows.size].astype(float)
    one_hot = [
        sparse.csr_matrix((amounts, (np.arange(rows.size), slots[: rows.size])))
        for amounts, slots in zip(values, rows.slots, strict=False)
    ]
    inputs = sparse.hstack([*one_hot, sparse.csr_matrix(values[len(one_hot) :].T)], format="csr")
    return inputs if inputs.shape[1] > SPARSE_FROM * len(values) else inputs.toarray()


def peer_epoch(trainer: Trainer, seconds: float = 0.3) -> float:
    """Likewise for the nearest MLP. It has no dropout, and L2 stands in for L1 and Adam for RMSProp."""
    spec, rows = trainer.spec, trainer.problem.training
    inputs, targets = peer_inputs(trainer), rows.targets[0, : rows.size].astype(float)
    ends = []

    class Timed(MLPRegressor if spec.task == "regression" else MLPClassifier):  # type: ignore[misc]
        def _update_no_improvement_count(self, *_: Any) -> None:
            """Called as each epoch ends, so that the cost of setting up is left out."""
            ends.append(time.thread_time())
            if len(ends) > 2 and ends[-1] - ends[0] > seconds:
                raise KeyboardInterrupt  # The peer catches this, and stops.

    peer = Timed(
        hidden_layer_sizes=spec.hidden,
        activation=PEER_ACTIVATIONS.get(spec.activation, "tanh"),
        solver="sgd" if spec.optimizer in ("sgd", "momentum") else "adam",
        momentum=0.9 * (spec.optimizer == "momentum"),
        nesterovs_momentum=False,
        alpha=spec.l1 + spec.l2,
        batch_size=min(spec.batch_size, rows.size),
        learning_rate_init=spec.learning_rate,
        max_iter=10**6,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        peer.fit(inputs, targets)
    return float(np.diff(ends).min())


def measure() -> Iterator[Figure]:
    with threadpool_limits(1):
        for name, (spec, target) in WORKLOADS.items():
            ours, peer = our_epoch(Trainer(spec)), peer_epoch(Trainer(spec))
            note = f"{ours * 1e6:,.1f} us against {peer * 1e6:,.0f} us"
            yield Figure(f"Epoch, {name}, against scikit-learn", peer / ours, "x", at_least=target, note=note)

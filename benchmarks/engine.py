"""Time per epoch on one core, beside scikit-learn's MLP in the same run."""

import time
import warnings
from collections.abc import Iterator

from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure, best_seconds
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Trainer

SEVEN = ("x1", "x2", "x1*x2", "x1^2", "x2^2", "sin(x1)", "sin(x2)")
# Half the rows train and half validate, so an epoch is one pass of training plus the loss on twice the rows.
SMALL = Spec(dataset="circle", samples=500, split=(0.5, 0.5, 0), hidden=(4, 2), batch_size=10)
WORKLOADS = {
    "small": (SMALL, 200),
    "single": (SMALL.but(batch_size=1), 640),
    "deep": (SMALL.but(features=SEVEN, hidden=(8,) * 6), 50),
    "wide": (SMALL.but(samples=5000, hidden=(64, 64), batch_size=32), 5),
}


def our_epoch(spec: Spec) -> float:
    probe = Trainer(spec.but(epochs=1_000_000))
    probe.advance((1_000_000, 0), seconds=0.1)
    epochs = max(probe.epoch, 2)
    trainers = [Trainer(spec.but(epochs=epochs)) for _ in range(5)]
    return best_seconds(lambda: trainers.pop().run(), 5) / epochs


def peer_epoch(spec: Spec) -> float:
    """Training alone, with the cost of setting up spread over many epochs."""
    rows = Trainer(spec).problem.training
    inputs, targets = rows.values[:, : rows.size].T.astype(float), rows.targets[0, : rows.size]

    def fit(epochs: int) -> float:
        peer = MLPClassifier(
            spec.hidden,
            activation="tanh",
            solver="sgd",
            momentum=0,
            alpha=0,
            batch_size=spec.batch_size,
            learning_rate_init=spec.learning_rate,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=0,
        )
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            peer.fit(inputs, targets)
        return (time.perf_counter() - start) / epochs

    epochs = max(10, int(0.3 / fit(3)))
    return min(fit(epochs) for _ in range(3))


def measure() -> Iterator[Figure]:
    with threadpool_limits(1):
        for name, (spec, target) in WORKLOADS.items():
            ours, peer = our_epoch(spec), peer_epoch(spec)
            note = f"{ours * 1e6:,.1f} us against {peer * 1e6:,.0f} us"
            yield Figure(f"Epoch, {name}, against scikit-learn", peer / ours, "x", at_least=target, note=note)

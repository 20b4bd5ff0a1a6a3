"""Time per epoch on random networks, data and settings, beside scikit-learn's MLP in the same run.

`python -m benchmarks.shapes FIRST LAST` lists the case of each seed in that range.
"""

import statistics
import sys
import time
import timeit
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.engine import our_epoch, peer_epoch
from benchmarks.figures import Figure
from descent_lab.engine import limits
from descent_lab.engine.activations import ACTIVATIONS
from descent_lab.engine.optimizers import OPTIMIZERS
from descent_lab.engine.spec import Spec
from descent_lab.engine.table import Column, Table
from descent_lab.engine.trainer import Trainer
from descent_lab.engine.warmup import warm_up

SEEDS = range(1000, 1200)
SMALL_UNITS, SMALL_BATCH = 16, 32
ROUNDS = 4
MOST_ROWS = 20_000
MOST_BATCHES = 300  # Time grows in step with batches, so more would only make the benchmark longer.


class Case(NamedTuple):
    seed: int
    small: bool
    ours: float
    peer: float
    at_peak: float  # The seconds that its multiply-adds alone would take, at the best speed of BLAS.
    estimate: float  # The seconds that the engine expects of itself.
    description: str

    @property
    def ratio(self) -> float:
        return self.peer / self.ours

    def __str__(self) -> str:
        return f"seed {self.seed}: {self.description}"


def draw(seed: int) -> Trainer:
    """Sizes are even on a log scale, up to the engine's limits. One case in three is of the small class."""
    chance = np.random.default_rng(seed)

    def size(low: int, high: int) -> int:
        return min(high, int(np.exp(chance.uniform(np.log(low), np.log(1.2 * high)))))

    def sometimes(value: float) -> float:
        return value if chance.random() < 0.3 else 0

    small = seed % 3 == 0
    widest = size(2, SMALL_UNITS) if small else size(8, limits.MAX_UNITS)
    depth = size(1, limits.MAX_LAYERS + 1) - 1 if chance.random() < 0.3 else size(1, limits.MAX_LAYERS)
    hidden = [size(max(1, widest // 3), widest) if chance.random() < 0.5 else widest for _ in range(depth)]
    batch = size(1, SMALL_BATCH) if small else MOST_ROWS if chance.random() < 0.2 else size(1, 1000)
    rows = size(30, min(MOST_ROWS, batch * MOST_BATCHES))

    inputs = chance.normal(size=(size(2, limits.MAX_FEATURES - 8), 2 * rows))
    features = [f"x{index}" for index in range(len(inputs))]
    for _ in range(int(sometimes(size(1, 8)))):
        one, other = chance.choice(len(inputs), 2, replace=False)
        features.append(f"bin(x{one},{size(2, 100)})*bin(x{other},{size(2, 100)})")
    classes = int(chance.choice([0, 2, size(3, min(rows, limits.MAX_CLASSES))]))
    target = np.sin(inputs[0]) + inputs[0] * inputs[1]
    if classes:
        target = np.floor(target.argsort().argsort() * classes / len(target))
    table = Table((*(Column(f"x{i}", values) for i, values in enumerate(inputs)), Column("y", target)))

    spec = Spec(
        dataset="random",
        task="classification" if classes else "regression",
        split=(0.5, 0.5, 0),
        features=tuple(dict.fromkeys(features)),
        hidden=tuple(hidden),
        activation=str(chance.choice(list(ACTIVATIONS))),
        optimizer=str(chance.choice(list(OPTIMIZERS))),
        learning_rate=1e-5,  # Low enough that no case diverges.
        batch_size=batch,
        dropout=sometimes(0.2),
        l1=sometimes(1e-4),
        l2=sometimes(1e-3),
        seed=seed,
    )
    return Trainer(spec, uploads=lambda _: table)


def describe(trainer: Trainer) -> str:
    spec, rows = trainer.spec, trainer.problem.training
    shape = "-".join(map(str, [len(rows.values), *(layer.units for layer in trainer.network.layers)]))
    extras = [name for name in ("dropout", "l1", "l2") if getattr(spec, name)]
    extras += [f"{len(rows.slots)} crosses"] if len(rows.slots) else []
    sizes = f"{rows.size} rows, batch {min(spec.batch_size, rows.size)}"
    return ", ".join([shape, sizes, spec.activation, spec.optimizer, *extras])


def peak_speed() -> float:
    """Multiply-adds a second, in BLAS's product of two large float32 matrices."""
    matrix = np.ones((960, 960), np.float32)
    seconds = min(timeit.repeat(lambda: matrix @ matrix, timer=time.thread_time, number=1, repeat=200))
    return len(matrix) ** 3 / seconds


def cases(seeds: Iterable[int]) -> Iterator[Case]:
    with threadpool_limits(1):
        peak = peak_speed()
        for seed in seeds:
            trainer = draw(seed)
            spec, rows = trainer.spec, trainer.problem.training.size
            small = max(spec.hidden, default=0) <= SMALL_UNITS and min(spec.batch_size, rows) <= SMALL_BATCH
            # In turns, since a shared core's speed changes from one moment to the next.
            rounds = [(our_epoch(trainer, 0.005, 2), peer_epoch(trainer, 0.015)) for _ in range(ROUNDS)]
            ours, peer = np.min(rounds, axis=0).tolist()
            # Training goes through the weights three times, and scoring the two parts twice more.
            at_peak = 5 * rows * trainer.network.wiring.dense / peak
            estimate = trainer.epoch_work() / limits.WORK_PER_SECOND
            yield Case(seed, small, ours, peer, at_peak, estimate, describe(trainer))


def summary(timed: list[Case]) -> Iterator[Figure]:
    small = [case for case in timed if case.small]
    groups = {
        "any shape": (timed, 5),
        "small hidden layers and batch": (small, 25),
    }
    for name, (group, target) in groups.items():
        worst = min(group, key=lambda case: case.ratio)
        median = statistics.median(case.ratio for case in group)
        note = f"{sum(case.ratio < target for case in group)} of {len(group)} are under {target}x"
        yield Figure(f"Epoch, {name}, median", median, "x", note=note)
        yield Figure(f"Epoch, {name}, worst", worst.ratio, "x", at_least=target, note=str(worst))
    bound = min(timed, key=lambda case: case.peer / case.at_peak)
    note = f"{sum(case.peer / case.at_peak < 5 for case in timed)} cases are under 5x even so"
    yield Figure(
        "Epoch, worst if we ran at the peak speed of BLAS", bound.peer / bound.at_peak, "x", note=note
    )
    errors = [case.ours / case.estimate for case in timed]
    note = f"from {min(errors):.2f} to {max(errors):.2f}"
    yield Figure("Epoch, time taken over time estimated, median", statistics.median(errors), "x", note=note)


def measure() -> Iterator[Figure]:
    return summary(list(cases(SEEDS)))


if __name__ == "__main__":
    warm_up()
    listed = sorted(cases(range(int(sys.argv[1]), int(sys.argv[2]) + 1)), key=lambda case: case.ratio)
    for case in listed:
        speed = f"{case.ours * 1e6:11,.1f} us {case.at_peak / case.ours:4.0%} of peak"
        print(f"{case.ratio:7.1f}x {'small' if case.small else '':5} {speed}  {case}")
    print(*summary(listed), sep="\n")

"""What a diagnosis costs: the first on a dataset, which finds its yardsticks, and each one after that."""

from collections.abc import Iterator

from benchmarks.figures import Figure, median_ms, timings
from descent_lab.engine.diagnosis import diagnose
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Trainer

LARGE = Spec(dataset="spiral", samples=200_000, noise=0.5, batch_size=500, learning_rate=1e-4, epochs=5)
# A spec, and the most milliseconds for the first diagnosis and for a later one.
WORKLOADS = {
    "default run": (Spec(), 1, 0.3),
    "noisy data": (Spec(noise=0.4), 3, 0.3),
    "linear model on XOR": (Spec(hidden=()), 6, 0.3),
    "ames": (Spec(dataset="ames", epochs=30), 20, 0.3),
    "100,000 epochs": (Spec(samples=40, epochs=100_000), 3, 0.3),
    "200,000 rows": (LARGE, 20, 0.3),
    "8 layers of 128 ReLUs": (LARGE.but(samples=2000, hidden=(128,) * 8, activation="relu"), 20, 3),
}


def figures(name: str, spec: Spec, first_ms: float, later_ms: float) -> Iterator[Figure]:
    # Seeds that nothing else uses, so that no yardstick is ready.
    runs = [Trainer(spec.but(seed=seed)).run() for seed in range(7001, 7004)]
    waiting = runs.copy()
    first = sorted(timings(lambda: diagnose(waiting.pop()), len(runs)))[1]
    yield Figure(f"Diagnosis, {name}, first", 1000 * first, "ms", at_most=first_ms)
    yield Figure(
        f"Diagnosis, {name}, later", median_ms(lambda: diagnose(runs[0]), 101), "ms", at_most=later_ms
    )


def measure() -> Iterator[Figure]:
    for name, workload in WORKLOADS.items():
        yield from figures(name, *workload)

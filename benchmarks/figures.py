"""What a benchmark reports, and the ways to time one."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def met(self) -> bool:
        low = self.at_least is not None and self.value < self.at_least
        high = self.at_most is not None and self.value > self.at_most
        return not (low or high)

    def __str__(self) -> str:
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        target = ", ".join(f"{words} {bound:,g}" for words, bound in bounds if bound is not None)
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        return f"{'ok  ' if self.met else 'MISS'} {self.name:<62}{value:>9} {self.unit:<10}{target:<18}{self.note}"


def timings(job: Callable[[], object], repeats: int) -> list[float]:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return seconds


def best_seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """For pure computation, where anything slower than the best is interference."""
    return min(timings(job, repeats))


def median_ms(job: Callable[[], object], repeats: int = 21) -> float:
    """For what a user waits on."""
    return 1000 * statistics.median(timings(job, repeats))

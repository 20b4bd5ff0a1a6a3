"""Sweeps through REST and Python, and what one costs another person's script."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import descent_lab
from benchmarks.figures import Figure, best_seconds, median_ms
from benchmarks.rest import SMALL
from benchmarks.serving import serving

VARY = {"l2": [step / 1000 for step in range(10)]}


def measure() -> Iterator[Figure]:
    with serving() as server:

        def sweep(seeds: int, wait: bool = True) -> Any:
            request = {"spec": SMALL, "vary": VARY, "seeds": seeds}
            return (
                server.http.post("/api/sweeps", json=request, params={"wait": wait}).raise_for_status().json()
            )

        def train() -> None:
            server.http.post(
                "/api/runs", json=SMALL, headers={"authorization": "Bearer another"}
            ).raise_for_status()

        yield Figure("A sweep of 100 runs through REST", best_seconds(partial(sweep, 10)), "s", at_most=1)
        yield Figure("A sweep of 1,000 runs through REST", best_seconds(partial(sweep, 100), 3), "s")
        alone = median_ms(train)
        path = f"/api/sweeps/{sweep(2000, wait=False)['id']}"
        yield Figure(
            "Another person's run during a sweep", median_ms(train), "ms", note=f"{alone:.1f} ms alone"
        )
        server.http.post(f"{path}/cancel")

    one, every = (
        best_seconds(partial(descent_lab.sweep, SMALL, VARY, 30, workers=workers), 3) for workers in (1, None)
    )
    yield Figure("A sweep of 300 runs in Python", every, "s", note=f"{one:.2f} s on one thread")

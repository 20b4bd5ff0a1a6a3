"""Scripted runs through REST, against a server in another process."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.figures import Figure, best_seconds, median_ms
from benchmarks.serving import serving

SMALL = {"dataset": "circle", "samples": 500, "split": [0.5, 0.5, 0], "hidden": [4, 2], "epochs": 300}


def measure() -> Iterator[Figure]:
    with serving() as server:

        def train(**fields: object) -> str:
            return str(server.http.post("/api/runs", json=SMALL | fields).raise_for_status().json()["id"])

        def get(path: str) -> None:
            server.http.get(path).raise_for_status()

        def predict(body: str) -> None:
            server.http.post(
                f"{run}/predict", content=body, headers={"content-type": "application/json"}
            ).raise_for_status()

        run = f"/api/runs/{train()}"
        yield Figure("A stored 300-epoch run through REST", median_ms(train, 101), "ms", at_most=25)
        yield Figure("The same with ten times the rows", median_ms(lambda: train(samples=5000)), "ms")
        # New seeds fill the bounded cache of prepared data, which is not growth, so let that happen first.
        for seed in range(1000):
            train(seed=seed)
        before = server.megabytes
        for seed in range(1000, 2000):
            train(seed=seed)
        note = f"from {before:.0f} MB"
        yield Figure("Memory gained over 1,000 runs", server.megabytes - before, "MB", at_most=5, note=note)

        for count, target in ((100_000, 1), (500_000, None)):
            points = np.random.default_rng(0).uniform(-6, 6, (count, 2)).tolist()
            body = json.dumps({"rows": [{"x1": x1, "x2": x2} for x1, x2 in points]})
            yield Figure(
                f"Predicting {count:,} rows", best_seconds(partial(predict, body), 3), "s", at_most=target
            )
        yield Figure("A page of a list of 2,000 runs", median_ms(partial(get, "/api/runs")), "ms")
        for part in ("export", "report"):
            yield Figure(f"A run's {part}", median_ms(partial(get, f"{run}/{part}"), 7), "ms")

"""Uploads through REST, of a generated table with the size and quirks of California's housing data."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from benchmarks.figures import Figure, best_seconds
from benchmarks.serving import Server, serving

ROWS = 20_640
HEADER = "longitude,latitude,age,rooms,bedrooms,population,households,income,value,coast\n"
COASTS = ("INLAND", "NEAR BAY", "NEAR OCEAN", "<1H OCEAN", "ISLAND")


def housing(rows: int) -> bytes:
    """Nine numbers and a category, with one cell in a hundred of `bedrooms` blank."""
    chance = np.random.default_rng(0)
    counts = chance.integers(1, (52, 9000, 2000, 5000, 2000, 500_000), (rows, 6)).tolist()
    lines = (
        f"{10 * east - 124:.2f},{10 * north + 32:.2f},{age}.0,{rooms}.0,{f'{beds}.0' if row % 100 else ''},"
        f"{people}.0,{homes}.0,{15 * income:.4f},{value}.0,{COASTS[rooms % 5]}\n"
        for row, ((east, north, income), (age, rooms, beds, people, homes, value)) in enumerate(
            zip(chance.random((rows, 3)).tolist(), counts, strict=True)
        )
    )
    return (HEADER + "".join(lines)).encode()


def upload(server: Server, content: bytes, status: int = 201) -> None:
    reply = server.http.post("/api/datasets", files={"file": ("housing.csv", content)})
    if reply.status_code != status:
        raise RuntimeError(f"Expected {status}, and got {reply.status_code}: {reply.text[:200]}")


def peak_megabytes(server: Server, content: bytes) -> float:
    """The most that the server grows by during one upload."""
    before = peak = server.megabytes
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(upload, server, content)
        while not uploading.done():
            peak = max(peak, server.megabytes)
            time.sleep(0.001)
        uploading.result()
    return peak - before


def cost(content: bytes) -> tuple[float, float]:
    """Seconds and megabytes, on a fresh server so that no memory is left over from a larger upload."""
    with serving() as server:
        upload(server, housing(100))
        megabytes = peak_megabytes(server, content)
        return best_seconds(partial(upload, server, content), 3), megabytes


def measure() -> Iterator[Figure]:
    (seconds, megabytes), (longer, more) = cost(housing(ROWS)), cost(housing(10 * ROWS))
    yield Figure("Upload of 20,640 rows", seconds, "s", at_most=1)
    yield Figure(
        "Upload, ten times the rows, time", longer / seconds, "x", at_most=12, note=f"{longer:.2f} s"
    )
    note = f"{more:.0f} MB against {megabytes:.0f} MB"
    yield Figure("Upload, ten times the rows, memory", more / megabytes, "x", at_most=12, note=note)
    too_much = {
        "50 MB": b"1,2\n" * (50 * 2**18 + 1),
        "500,000 rows": housing(1000) + housing(1000)[len(HEADER) :] * 500,
        "200 columns": (b"1," * 200 + b"1\n") * 100_000,
    }
    with serving() as server:
        for limit, content in too_much.items():
            seconds = best_seconds(partial(upload, server, content, 422), 3)
            yield Figure(f"Refusal of a file past {limit}", seconds, "s", at_most=2)

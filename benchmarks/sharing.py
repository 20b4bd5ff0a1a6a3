"""Sharing, exporting from the page's socket, and importing, at usual size and ten times that."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from websockets.sync.client import ClientConnection, connect

from benchmarks.figures import Figure, median_ms
from benchmarks.serving import Server, serving

THEIRS = "https://playground.tensorflow.org/#activation=relu&dataset=xor&networkShape=4,2&noise_hide=true"


def table(rows: int) -> bytes:
    cells = np.random.default_rng(0).normal(size=(rows, 8)).round(3)
    return "\n".join(["a,b,c,d,e,f,g,y", *(",".join(map(str, row)) for row in cells)]).encode()


def export(socket: ClientConnection, file: str) -> str:
    """Waits for the run to reach its epoch, as any question does."""
    socket.send(json.dumps({"type": "ask", "topic": "export", "about": {"file": file}}))
    while True:
        if isinstance(data := socket.recv(), str):
            message = json.loads(data)
            if message["type"] == "error":
                raise RuntimeError(message["cause"])
            if message["type"] == "answer":
                return str(message["result"])


def share_and_export(server: Server, name: str, moment: dict[str, Any]) -> Iterator[Figure]:
    def post(path: str, **body: Any) -> Any:
        return server.http.post(path, **body).raise_for_status().json()

    yield Figure(f"Storing a link: {name}", median_ms(partial(post, "/api/shares", json=moment), 7), "ms")
    path = f"/api/shares/{post('/api/shares', json=moment)['id']}"
    yield Figure(f"Reading it: {name}", median_ms(lambda: server.http.get(path).raise_for_status(), 7), "ms")
    with connect(f"{server.url.replace('http', 'ws')}/ws", max_size=None, proxy=None) as socket:
        socket.send(json.dumps({"type": "open", **moment}))
        run_file = export(socket, "run")
        for file in ("history", "data", "run", "report"):
            yield Figure(f"Exporting the {file}: {name}", median_ms(partial(export, socket, file), 5), "ms")
    importing = partial(post, "/api/import/run", content=run_file)
    yield Figure(f"Importing the run: {name}", median_ms(importing, 5), "ms")


def measure() -> Iterator[Figure]:
    with serving() as server:
        http = server.http
        convert = partial(http.post, "/api/import/playground", json={"url": THEIRS})
        yield Figure(
            "Converting a TensorFlow Playground link", median_ms(lambda: convert().raise_for_status()), "ms"
        )
        for length in (100, 1000):
            draw = partial(http.get, "/api/qr.svg", params={"link": f"{server.url}/?".ljust(length, "x")})
            draw().raise_for_status()
            yield Figure(f"A QR code of {length:,} characters", median_ms(draw, 7), "ms")
        for scale in (1, 10):
            points = np.random.default_rng(0).uniform(-5, 5, (100 * scale, 2)).round(2).tolist()
            drawn = [{"values": {"x1": x1, "x2": x2, "y": int(x1 * x2 > 0)}} for x1, x2 in points]
            name = f"{len(drawn):,} drawn points, {300 * scale:,} epochs"
            yield from share_and_export(server, name, {"spec": {"drawn": drawn}, "epoch": 300 * scale})
        for rows in (5_000, 50_000):
            upload = http.post("/api/datasets", files={"file": ("table.csv", table(rows))})
            spec = {"dataset": upload.raise_for_status().json()["id"]}
            yield from share_and_export(server, f"a table of {rows:,} rows", {"spec": spec, "epoch": 50})

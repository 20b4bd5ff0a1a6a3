"""A real server in a process of its own, on a free loopback port. The tests use it too."""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import httpx
import psutil

COMMAND = str(Path(sys.executable).with_name("descent-lab"))


class Server:
    """Settings are given by name, such as `allowed_hosts="lab.example"`. A restart keeps the port and the data."""

    def __init__(self, folder: Path, **settings: object) -> None:
        self.folder, self.settings, self.port = folder, settings, 0
        self.log = folder / "server.log"
        self.start()
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def megabytes(self) -> float:
        return float(self.process.memory_info().rss) / 1e6

    def start(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        given = {"host": "127.0.0.1", "port": self.port, "data_dir": self.folder / "data"} | self.settings
        environment = os.environ | {
            f"DESCENT_LAB_{name.upper()}": str(value) for name, value in given.items()
        }
        with self.log.open("w") as log:
            self.process = psutil.Popen([COMMAND, "serve"], env=environment, stdout=log, stderr=log)
        deadline = time.monotonic() + 120
        while not (ready := re.search(r"ready at http://[^/]+:(\d+)/", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")
            time.sleep(0.02)
        self.port = int(ready[1])

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()
        self.kill()
        if "Traceback" in (log := self.log.read_text()):
            raise RuntimeError(f"The server logged a fault:\n{log}")


@contextmanager
def serving(**settings: object) -> Iterator[Server]:
    """With a throwaway data folder."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), **settings) as server:
        yield server

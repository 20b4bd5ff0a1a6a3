"""A real server in another process, on a free loopback port and a throwaway data folder."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

COMMAND = str(Path(sys.executable).with_name("descent-lab"))


@dataclass(frozen=True)
class Served:
    url: str  # With no slash at the end.
    http: httpx.Client
    process: psutil.Process

    @property
    def megabytes(self) -> float:
        return float(self.process.memory_info().rss) / 1e6


@contextmanager
def serving(**settings: object) -> Iterator[Served]:
    """Settings are given by name, such as `allowed_hosts="lab.example"`."""
    with tempfile.TemporaryDirectory() as folder:
        given = {"host": "127.0.0.1", "port": 0, "data_dir": folder} | settings
        environment = os.environ | {f"DESCENT_LAB_{name.upper()}": str(v) for name, v in given.items()}
        with subprocess.Popen(
            [COMMAND, "serve"], env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                announcements = (re.search(r"ready at \S+:(\d+)/", line) for line in server.stdout or ())
                if (ready := next(filter(None, announcements), None)) is None:
                    raise RuntimeError("The server did not start.")
                url = f"http://127.0.0.1:{ready[1]}"
                with httpx.Client(base_url=url, timeout=120, trust_env=False) as http:
                    yield Served(url, http, psutil.Process(server.pid))
            finally:
                server.kill()

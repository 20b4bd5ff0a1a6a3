"""A real server in a process of its own, on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx


class Server:
    """Settings are given by name, such as `allowed_hosts="lab.example"`. A restart keeps the port and the data."""

    def __init__(self, folder: Path, **settings: object) -> None:
        self.folder, self.settings, self.port = folder, settings, 0
        self.log = folder / "server.log"
        self.start()
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def start(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        given = {"port": self.port, "data_dir": self.folder / "data"} | self.settings
        environment = os.environ | {
            f"DESCENT_LAB_{name.upper()}": str(value) for name, value in given.items()
        }
        with self.log.open("w") as log:
            command = [str(Path(sys.executable).with_name("descent-lab")), "serve"]
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        deadline = time.monotonic() + 120
        while not (ready := re.search(r"ready at http://[^/]+:(\d+)/", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")
            time.sleep(0.02)
        self.port = int(ready[1])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()
        self.kill()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

"""A Dask cluster, as one more executor for sweeps. It needs the `dask` extra."""

import threading
from concurrent.futures import Executor
from typing import Any

from descent_lab.app.errors import Refusal, log

CONNECT_SECONDS = 5


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._executor: Executor
        self._lock = threading.Lock()

    def connect(self) -> tuple[Executor, int]:
        """The executor, and how many tasks keep it busy."""
        try:
            from distributed import Client
        except ImportError:
            cause = "A Dask scheduler is set, but Dask is not installed. Install descent-lab[dask]."
            raise Refusal(503, "", cause) from None
        try:
            with self._lock:
                if self._client is None or self._client.status != "running":
                    self.close()
                    self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
                    self._executor = self._client.get_executor(pure=False)
                threads = sum(self._client.nthreads().values())
        except OSError as error:
            log.error("The Dask scheduler did not answer: %s", error)
            threads = 0
        if not threads:
            raise Refusal(
                503, "", "The cluster for large sweeps is down or has no workers. Try a smaller sweep."
            )
        return self._executor, 2 * threads

    def close(self) -> None:
        if self._client is not None:
            self._client.close(timeout=1)

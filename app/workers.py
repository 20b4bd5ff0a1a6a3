"""Where computation runs, so that it never blocks the event loop and nobody's job holds up another's."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from descent_lab.app.callers import LOCAL

Outcome = TypeVar("Outcome")
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def lower_priority(niceness: int) -> None:
    """Let this thread have only the CPU that others leave. Only Linux sets priorities per thread."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, max(niceness, os.getpriority(os.PRIO_PROCESS, thread)))


class Workers:
    """Threads are enough, since the kernels release the interpreter lock."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(1, "quick")
        self._slow = ThreadPoolExecutor(4 * CORES + 4, "slow", lower_priority, (10,))
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def quick(self, job: Callable[[], Outcome]) -> Outcome:
        """For jobs known to take about a millisecond or less."""
        return await asyncio.get_running_loop().run_in_executor(self._quick, job)

    async def slow(self, owner: str, job: Callable[[], Outcome]) -> Outcome:
        """For the rest. An owner's jobs take turns, so long work should come as a series of short jobs."""
        turn = self._turns.setdefault(owner, asyncio.Semaphore(CORES + 2 if owner == LOCAL else 2))
        await turn.acquire()
        running = asyncio.get_running_loop().run_in_executor(self._slow, job)
        # A thread cannot be stopped, so the turn lasts until it ends, even if nobody is waiting any more.
        running.add_done_callback(lambda _: turn.release())
        running.add_done_callback(
            lambda done: done.cancelled() or done.exception()
        )  # Or asyncio logs it as lost.
        return await asyncio.shield(running)

    def close(self) -> None:
        for pool in (self._quick, self._slow):
            pool.shutdown(wait=False, cancel_futures=True)

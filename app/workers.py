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
    """Let this thread have only the CPU that the server's others leave. Only Linux sets priorities per thread."""
    if sys.platform == "linux":
        usual = os.getpriority(os.PRIO_PROCESS, os.getpid())
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), min(19, usual + niceness))


class Pool:
    """Threads are enough, since the kernels release the interpreter lock."""

    def __init__(self, name: str, threads: int, niceness: int, turns: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name, lower_priority, (niceness,))
        self._most_turns = turns
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, owner: str, job: Callable[[], Outcome]) -> Outcome:
        """An owner's jobs take turns, so long work should come as a series of short jobs."""
        turn = self._turns.setdefault(
            owner, asyncio.Semaphore(CORES + 2 if owner == LOCAL else self._most_turns)
        )
        await turn.acquire()
        running = asyncio.get_running_loop().run_in_executor(self._threads, job)
        # A thread cannot be stopped, so the turn lasts until it ends, even if nobody is waiting any more.
        running.add_done_callback(lambda _: turn.release())
        # Or asyncio would log a refusal that nobody waited for as lost.
        running.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(running)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Workers:
    def __init__(self) -> None:
        # A page's commands.
        self.prompt = Pool("prompt", 2 * CORES + 2, niceness=0, turns=1)
        # A page's training, when it is heavy.
        self.racing = Pool("racing", 4 * CORES + 4, niceness=10, turns=1)
        # Everything else.
        self.slow = Pool("slow", 4 * CORES + 4, niceness=10, turns=2)

    def close(self) -> None:
        for pool in (self.prompt, self.racing, self.slow):
            pool.close()

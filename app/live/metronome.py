"""One timer for every page that trains at the crowd's pace. It is cheaper than a timer for each frame."""

import asyncio
import time
from collections.abc import Callable

from descent_lab.app.live.crowd import Crowd

GROUPS = 8  # Pages take their turns in this many groups, so that a command never waits behind them all.
CATCH_UP_SECONDS = 0.1  # Beats that are later than this are dropped.


class Metronome:
    def __init__(self, crowd: Crowd) -> None:
        self._crowd = crowd
        self._groups: list[set[Callable[[], None]]] = [set() for _ in range(GROUPS)]
        self._running = False

    def add(self, listener: Callable[[], None]) -> None:
        """It will be called once for each frame that the crowd's pace allows."""
        min(self._groups, key=len).add(listener)
        if not self._running:
            self._running = True
            self._wait(0, time.monotonic())

    def remove(self, listener: Callable[[], None]) -> None:
        for group in self._groups:
            group.discard(listener)

    def _wait(self, group: int, last_due: float) -> None:
        due = last_due + 1 / (GROUPS * self._crowd.pace.frames_per_second)
        asyncio.get_running_loop().call_later(due - time.monotonic(), self._beat, group, due)

    def _beat(self, group: int, due: float) -> None:
        now = time.monotonic()
        self._crowd.note_beat(due, now)
        for listener in self._groups[group]:
            listener()
        self._running = any(self._groups)
        if self._running:
            self._wait((group + 1) % GROUPS, max(due, now - CATCH_UP_SECONDS))

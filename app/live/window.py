"""The frames that a client has yet to acknowledge. Keeping them few is what lets the newest frame win."""

import math
from collections import deque

MAX_IN_FLIGHT = 12
STALLED_SECONDS = 5  # A client that acknowledges nothing for this long is not trained for.


class Window:
    def __init__(self) -> None:
        self._in_flight: deque[tuple[int, float]] = deque()  # Each frame's number, and when it was sent.
        self._round_trip = math.inf  # The quickest seen: queueing in a slow client must not widen the window.

    def sent(self, frame: int, now: float) -> None:
        self._in_flight.append((frame, now))

    def acknowledged(self, frame: int, now: float) -> None:
        while self._in_flight and self._in_flight[0][0] <= frame:
            self._round_trip = min(self._round_trip, now - self._in_flight.popleft()[1])

    def has_room(self, interval: float) -> bool:
        """Two frames may be on their way, and as many more as fit in the network's own delay."""
        if len(self._in_flight) < 2:
            return True
        delayed = 0 if self._round_trip == math.inf else int(self._round_trip / interval)
        return len(self._in_flight) < min(2 + delayed, MAX_IN_FLIGHT)

    def is_stalled(self, interval: float, now: float) -> bool:
        return not self.has_room(interval) and now - self._in_flight[0][1] > STALLED_SECONDS

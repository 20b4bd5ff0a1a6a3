"""Who is on this server and who is training, and so how rich a stream each page can have."""

from collections import Counter
from typing import NamedTuple

from cachetools import TTLCache


class Pace(NamedTuple):
    frames_per_second: float
    map_cells: int  # Along each side.
    thumbnail_cells: int
    thumbnails_every: int  # Frames.
    report_every: int = 15


FULL = Pace(60, 80, 24, 1)
# Up to this many people training, this pace. Wi-Fi runs out before CPU does, so frames shrink as well as thin.
PACES = [
    (4, FULL),
    (12, Pace(40, 48, 20, 2)),
    (45, Pace(32, 32, 16, 4)),
    (120, Pace(20, 32, 16, 5)),
    (310, Pace(15.25, 30, 14, 8, 30)),
]
MAX_PAGES = 8  # For each person.
SEAT_SECONDS = 120  # Someone who reloads, or whose Wi-Fi drops, is not a newcomer.


class Crowd:
    """Counts people rather than pages: one person's pages share that person's frames."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.pages: Counter[str] = Counter()
        self.training: Counter[str] = Counter()
        self.pace = FULL
        self.frames_sent = self.bytes_sent = 0
        self._seats: TTLCache[str, bool] = TTLCache(capacity, SEAT_SECONDS)

    def has_room_for(self, person: str) -> bool:
        return len(self.pages) < self.capacity or person in self.pages or person in self._seats

    def arrive(self, person: str) -> None:
        self.pages[person] += 1

    def leave(self, person: str) -> None:
        count_down(self.pages, person)
        self._seats[person] = True

    def set_training(self, person: str, training: bool) -> None:
        """One of their pages has started or stopped."""
        if training:
            self.training[person] += 1
        else:
            count_down(self.training, person)
        people = len(self.training)
        most, pace = next(((most, pace) for most, pace in PACES if people <= most), PACES[-1])
        self.pace = pace._replace(frames_per_second=pace.frames_per_second * min(1, most / max(people, 1)))


def count_down(counts: Counter[str], key: str) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]

"""Who is on this server and who is training, and so how rich a stream each page can have."""

from collections import Counter
from typing import NamedTuple

from cachetools import TTLCache

from descent_lab.app.callers import LOCAL, Caller


class Pace(NamedTuple):
    frames_per_second: float
    map_cells: int  # Along each side.
    thumbnail_cells: int
    thumbnails_every: int  # Frames.
    report_every: int = 15
    ack_every: int = 1  # Reading an acknowledgement costs about a quarter of what making a frame does.


FULL = Pace(60, 80, 24, 1)
# Up to this many people training, this pace. Wi-Fi runs out before CPU does, so frames shrink as well as thin.
PACES = [
    (4, FULL),
    (12, Pace(40, 48, 20, 2)),
    (45, Pace(32, 32, 16, 4)),
    (120, Pace(20, 32, 16, 5, 20, 2)),
    (310, Pace(15.5, 30, 14, 10, 30, 6)),
]
MAX_PAGES = 16  # For each person.
SEAT_SECONDS = 120  # Someone who reloads, or whose Wi-Fi drops, is not a newcomer.
LATE_SECONDS = 0.03  # When beats come this late on average, the server is overloaded.
REVIEW_SECONDS = 0.25
FEWEST_FRAMES = 2
LEAST_EFFORT = 0.05
RUSH = 60  # Past this many people, frames make way for each one who arrives.


class Crowd:
    """Counts people rather than pages: one person's pages share that person's frames."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.pages: Counter[str] = Counter()
        self.training: Counter[str] = Counter()
        self.pace = FULL
        self.frames_sent = self.bytes_sent = 0
        self._effort = 1.0  # The share of the usual frames that the server can keep up with.
        self._lateness = self._beats = self._reviewed = 0.0
        self._seats: TTLCache[str, bool] = TTLCache(capacity, SEAT_SECONDS)

    def has_room_for(self, caller: Caller) -> bool:
        inside = caller.owner in self.pages or caller.owner in self._seats
        return len(self.pages) < self.capacity or inside or caller.role == "teacher" or caller.owner == LOCAL

    def arrive(self, person: str) -> None:
        self.pages[person] += 1
        if len(self.pages) > RUSH:
            self._effort = max(LEAST_EFFORT, 0.9 * self._effort)

    def leave(self, person: str) -> None:
        count_down(self.pages, person)
        self._seats[person] = True

    def set_training(self, person: str, training: bool) -> None:
        """One of their pages has started or stopped."""
        if training:
            self.training[person] += 1
        else:
            count_down(self.training, person)
        self._set_pace()

    def note_beat(self, due: float, now: float) -> None:
        """Under overload, frames give way first: training and commands then keep their pace."""
        self._lateness += now - due
        self._beats += 1
        if now - self._reviewed > REVIEW_SECONDS:
            lateness = self._lateness / self._beats if len(self.training) > PACES[0][0] else 0
            rise = 0.02 if lateness > LATE_SECONDS / 4 else 0.1
            step = -0.06 * self._effort if lateness > LATE_SECONDS else rise
            self._effort = min(1, max(LEAST_EFFORT, self._effort + step))
            self._lateness, self._beats, self._reviewed = 0, 0, now
            self._set_pace()

    def _set_pace(self) -> None:
        people = len(self.training)
        most, pace = next(((most, pace) for most, pace in PACES if people <= most), PACES[-1])
        share = 1 if pace is FULL else self._effort * min(1, most / people)
        self.pace = pace._replace(frames_per_second=max(FEWEST_FRAMES, share * pace.frames_per_second))


def count_down(counts: Counter[str], key: str) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]

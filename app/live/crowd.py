"""How many pages are training at once, and so how rich a stream each can have."""

from typing import NamedTuple


class Pace(NamedTuple):
    frames_per_second: float
    map_cells: int  # Along each side.
    thumbnail_cells: int
    thumbnails_every: int  # Frames.


FULL = Pace(60, 80, 24, 1)
# Up to this many training pages, this pace. Wi-Fi runs out before CPU does, so frames shrink as well as thin.
PACES = [(4, FULL), (12, Pace(40, 48, 20, 2)), (45, Pace(32, 32, 16, 4)), (120, Pace(20, 32, 16, 5))]
PACES += [(320, Pace(15.5, 30, 14, 5))]
FRAME_BUDGET = 320 * 15.5


class Crowd:
    def __init__(self) -> None:
        self.training: set[object] = set()

    @property
    def pace(self) -> Pace:
        count = len(self.training)
        for most, pace in PACES:
            if count <= most:
                return pace
        return PACES[-1][1]._replace(frames_per_second=FRAME_BUDGET / count)

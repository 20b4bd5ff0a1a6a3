"""Show one session's run on other pages, as ordinary frames. It is drawn once, however many look."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from descent_lab.app.live.frames import pack
from descent_lab.app.live.messages import Message, changes_message, text
from descent_lab.app.live.shown import Array, Shown, coarser

# Up to this many pages, this many cells along a side of the map, and of a thumbnail.
DETAIL: list[tuple[float, int, int]] = [(12, 80, 24), (120, 40, 12), (math.inf, 40, 8)]


@dataclass(frozen=True, eq=False)
class Picture:
    shown: Shown
    arrays: dict[str, Array]
    report: str

    @classmethod
    def of(cls, shown: Shown, pages: int) -> Self:
        _, cells, thumbnail_cells = next(detail for detail in DETAIL if pages <= detail[0])
        arrays = {"weights": shown.arrays["weights"], "map": coarser(shown.arrays["map"], cells)}
        if shown.thumbnails is not None:
            arrays["thumbnails"] = coarser(shown.thumbnails, thumbnail_cells)
        return cls(shown, arrays, text(shown.report))


class Mirror:
    """What one following page has been sent so far."""

    def __init__(self, source: Callable[[], Picture | None]) -> None:
        self._source = source
        self.sent: Picture | None = None

    def messages(self, header: dict[str, Any], even_if_unchanged: bool) -> list[Message] | None:
        """Nothing if the page is up to date, and None if there is nothing to follow yet."""
        picture, sent = self._source() or self.sent, self.sent
        if picture is None:
            return None
        if picture is sent and not even_if_unchanged:
            return []
        shown, was = picture.shown, sent.shown if sent and sent.shown.scene is picture.shown.scene else None
        messages: list[Message] = []
        if was is None:
            messages.append(text(shown.scene | {"opened_by": 0}))
        if was is None or was.changes is not shown.changes or was.current is not shown.current:
            messages.append(changes_message(shown.spec, shown.changes, shown.current))
        known = len(was.points) if was else 0
        if was and not np.array_equal(shown.points[known - 1 : known, :2], was.points[-1:, :2]):
            known = 0  # The run has branched.
        own = {name: value for name, value in shown.header.items() if name not in ("crowded", "ack")}
        messages.append(
            pack(own | header | {"from": known}, {"losses": shown.points[known:], **picture.arrays})
        )
        if was is None or was.report is not shown.report:
            messages.append(picture.report)
        self.sent = picture
        return messages

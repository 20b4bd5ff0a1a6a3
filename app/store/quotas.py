"""How much each person, each class and everyone together may store."""

import threading
from dataclasses import dataclass

from cachetools import TTLCache
from sqlalchemy import Engine, LargeBinary, Text, func, select

from descent_lab.app.callers import LOCAL, class_of
from descent_lab.app.errors import Refusal
from descent_lab.app.settings import Settings
from descent_lab.app.store.database import belongings

MEGABYTE = 1_000_000
FRESH_SECONDS = 30  # Adding up takes a while, so a total that is well short of its quota is reused.


@dataclass(frozen=True)
class Quota:
    prefix: str  # Of the owners that it covers.
    megabytes: float
    whose: str
    advice: str


@dataclass
class Tally:
    size: int


class Quotas:
    def __init__(self, database: Engine, settings: Settings) -> None:
        self.database, self.settings = database, settings
        self._tallies: TTLCache[str, Tally] = TTLCache(10_000, FRESH_SECONDS)
        self._lock = threading.Lock()

    def claim(self, owner: str, size: int) -> None:
        """Refuse if `size` more bytes would not fit. The person at the server's own machine has no quota."""
        if owner == LOCAL:
            return
        settings = self.settings
        quotas = [Quota(owner, settings.quota_person_mb, "your", "Delete an upload or some runs.")]
        if prefix := class_of(owner):
            quotas.append(Quota(prefix, settings.quota_class_mb, "this class's", "Tell your teacher."))
        quotas.append(Quota("", settings.quota_total_mb, "this server's", "Tell whoever runs it."))
        with self._lock:
            for tally in [self._with_room(quota, size) for quota in quotas]:
                tally.size += size

    def _with_room(self, quota: Quota, size: int) -> Tally:
        room, tally = quota.megabytes * MEGABYTE, self._tallies.get(quota.prefix)
        if tally is None or tally.size + size > room:  # Something may have been deleted since.
            tally = self._tallies[quota.prefix] = Tally(self.used(quota.prefix))
        if tally.size + size > room:
            cause = f"This would go past {quota.whose} storage quota of {quota.megabytes:,g} MB."
            raise Refusal(507, "", f"{cause} {quota.advice}")
        return tally

    def used(self, prefix: str) -> int:
        """Bytes of text and binary cells, in every table that has owners."""
        total = 0
        with self.database.connect() as connection:
            for table, theirs in belongings(prefix):
                if bulky := [column for column in table.c if isinstance(column.type, Text | LargeBinary)]:
                    sizes = select(*(func.sum(func.length(column)) for column in bulky)).where(theirs)
                    total += sum(size or 0 for size in connection.execute(sizes).one())
        return total

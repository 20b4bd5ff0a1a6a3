"""Dates in any common spelling, rewritten as 2024-01-31 so that the same day is the same category."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.reading.options import DateOrder

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d+)?)?"
    r" ?(?P<half>[ap]m)?(?P<zone> ?(?:Z|UTC|[-+]\d\d:?\d\d))?)?"
)
_SPELLINGS = tuple(
    re.compile(spelling + _TIME, re.IGNORECASE | re.ASCII)
    for spelling in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"(?P<day>\d\d?)(?P<either_order>[-/.])(?P<month>\d\d?)(?P=either_order){_YEAR}",
        rf"{_DAY}[- ]{_MONTH},?[- ]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
    )
)
_CLOCK = re.compile(r"\d\d?(?::\d\d|([:.])\d\d\1\d\d)(?: ?[ap]m)?", re.IGNORECASE)


class Dates(NamedTuple):
    labels: list[str]
    doubtful: str | None  # A label whose day and month could be swapped, when nothing settles the order.


def _match(label: str) -> re.Match[str] | None:
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(label):
            return match
    return None


def is_date_or_time(cell: str) -> bool:
    return bool(_match(cell) or _CLOCK.fullmatch(cell))


def _rewritten(match: re.Match[str], order: DateOrder) -> str:
    year, month, day, hour = match.group("year", "month", "day", "hour")
    if order == "month_first" and match.re is _SPELLINGS[1]:
        day, month = month, day
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    month_number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
    text = date(century + int(year), month_number, int(day)).isoformat()
    if not hour:
        return text
    hours = int(hour) % 12 + 12 * (match["half"].lower() == "pm") if match["half"] else int(hour)
    fraction = (match["fraction"] or "").rstrip("0").rstrip(".")
    clock = f" {hours:02}:{match['minute']}:{match['second'] or '00'}{fraction}{match['zone'] or ''}"
    return text if clock == " 00:00:00" else text + clock


def read_dates(labels: Sequence[str], order: DateOrder | None) -> Dates | None:
    """Rewrite the labels that are dates, or give None if this is not a column of dates."""
    sample = labels[:20]
    if 2 * sum(_match(label) is not None for label in sample) <= len(sample):
        return None
    open_order = [match for match in map(_SPELLINGS[1].fullmatch, labels) if match]
    doubtful = None
    if any(int(match["day"]) > 12 for match in open_order):
        order = "day_first"
    elif any(int(match["month"]) > 12 for match in open_order):
        order = "month_first"
    elif order is None:
        doubtful = next((m.string for m in open_order if int(m["day"]) != int(m["month"])), None)
        order = "day_first"
    try:
        rewritten = [_rewritten(match, order) if (match := _match(label)) else label for label in labels]
    except ValueError:  # No such day, so these are something else, such as the time 18.00.00.
        return None
    return Dates(rewritten, doubtful)


def spreadsheet_dates(name: str, values: Floats) -> list[str] | None:
    """A date that lost its format is a count of days, such as 45322. Only the column's name gives it away."""
    if not re.search(r"(?<![a-z])date(?![a-z])|^day$", name.lower()):
        return None
    days = values[~np.isnan(values)]
    if not len(days) or days.min() < 3000 or days.max() > 80_000 or (days % 1).any():
        return None
    return list((np.datetime64("1899-12-30") + values.astype("timedelta64[D]")).astype(str).tolist())


def days_since_1970(label: str) -> float:
    """NaN for a label that is not a rewritten date."""
    match = _SPELLINGS[0].fullmatch(label)
    if not match:
        return float("nan")
    days = (date.fromisoformat(label[:10]) - date(1970, 1, 1)).days
    hour, minute, second = (int(part or 0) for part in match.group("hour", "minute", "second"))
    return days + (hour + (minute + second / 60) / 60) / 24

"""Text to categories. Spellings that differ only by accident become one."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.reading.cells import JOINER, MISSING, Places
from descent_lab.engine.reading.dates import read_dates
from descent_lab.engine.reading.options import DateOrder
from descent_lab.engine.table import Column
from descent_lab.engine.wording import number_text, quoted

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b\ufeff]")  # Terminal colours and zero-width spaces.


class Categories(NamedTuple):
    column: Column
    notes: list[str]
    are_dates: bool


def tidied(texts: list[str]) -> list[str]:
    """Drop stray spaces and invisible characters, and store accents one way."""
    joined = unicodedata.normalize("NFC", _INVISIBLE.sub("", JOINER.join(texts)))
    joined = " ".join(joined.split())
    return joined.replace(f" {JOINER}", JOINER).replace(f"{JOINER} ", JOINER).split(JOINER)


def _keys(labels: list[str]) -> list[str]:
    """What labels are compared and sorted by: no letter case, character width or full stop at the end."""
    joined = unicodedata.normalize("NFKC", JOINER.join(labels) + JOINER).casefold()
    return re.sub(rf"\.{JOINER}(?<=[^\W\d]\.{JOINER})", JOINER, joined).split(JOINER)[: len(labels)]


def read_categories(name: str, text: str, places: Places, order: DateOrder | None) -> Categories:
    cells = text.split(JOINER)
    spellings = [spelling for spelling, _ in Counter(cells).most_common()]
    labels = tidied(spellings)
    notes = []
    if markers := MISSING.intersection(labels):
        spellings = [s for s, label in zip(spellings, labels, strict=True) if label not in markers]
        labels = [label for label in labels if label not in markers]
        if written := sorted(markers - {""}):
            notes.append(f"In {quoted(name)}, {' or '.join(map(quoted, written))} is read as a missing cell.")

    dates = read_dates(labels, order)
    if dates and dates.doubtful:
        place = places.of(cells.index(spellings[labels.index(dates.doubtful)]))
        notes.append(
            f"In {quoted(name)}, {quoted(dates.doubtful)} on {place} could have the day or the month first. "
            "It is read with the day first; set the date order to change that."
        )
    labels = dates.labels if dates else labels

    # Categories are sorted, so that their order owes nothing to the order of the rows.
    keys = _keys(labels)
    if {"y", "yes", "n", "no"}.issuperset(keys):
        keys = [key[0] for key in keys]
    commonest = dict(zip(reversed(keys), reversed(labels), strict=True))
    ordered = sorted(commonest)
    positions = dict(zip(ordered, range(len(ordered)), strict=True))
    codes: dict[str, int] = dict(zip(spellings, map(positions.__getitem__, keys), strict=True))
    values = np.array(list(map(codes.get, cells)), dtype=np.float64)  # None becomes NaN.
    if len(ordered) < len(keys):
        merged = next(
            ((a, commonest[k]) for a, k in zip(labels, keys, strict=True) if a != commonest[k]), None
        )
        if merged:
            notes.append(
                f"In {quoted(name)}, spellings such as {quoted(merged[0])} and {quoted(merged[1])} "
                "count as one category."
            )
    return Categories(Column(name, values, tuple(map(commonest.__getitem__, ordered))), notes, bool(dates))


def numbers_as_categories(name: str, values: Floats) -> Column:
    present = ~np.isnan(values)
    distinct, codes = np.unique(values[present], return_inverse=True)
    positions = np.full(len(values), np.nan)
    positions[present] = codes
    return Column(name, positions, tuple(map(number_text, distinct.tolist())))

"""Rows of text cells: what text files and workbooks both turn into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from descent_lab.engine.errors import InputError

HEADER_HASH = re.compile(r"^# (?!of )")  # NumPy writes this before a header. "# of rooms" is a name.

Row = tuple[int, list[str]]  # Its line or row in the file, counted from 1, and its cells.


@dataclass(frozen=True)
class Source:
    rows: Iterator[Row]
    noun: str = "line"
    separator: str = ""  # " " when cells are parted by spaces, so that an empty cell leaves no trace.
    notes: list[str] = field(default_factory=list)  # May grow as the rows are read.
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def extent(cells: list[str]) -> int:
    """How many cells there are, not counting empty ones at the end."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def not_a_table(what: str) -> InputError:
    return InputError("file", f"This is {what}, not a table. Save the data as CSV or as an Excel workbook.")

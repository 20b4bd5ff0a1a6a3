"""A column of text on its way to becoming numbers or categories."""

from collections.abc import Sequence
from dataclasses import dataclass

# A column is kept as one string, its cells joined by this character. That takes a byte for each character
# where a list of strings takes sixty for each cell, and lets one call rewrite every cell.
JOINER = "\0"

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
MISSING = frozenset(
    ("", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N", *SPREADSHEET_ERRORS)
)
# Among numbers these mean "missing" too. Among words they may be real categories.
_MISSING_NUMBER = frozenset(
    (*map(str.lower, MISSING), "-", "--", "---", "–", "—", ".", "..", "...", "none", "n.a.", "missing")
)


def is_missing_number(cell: str) -> bool:
    return cell.strip().lower() in _MISSING_NUMBER


@dataclass(frozen=True)
class Places:
    """Where each row of the table came from, so that a note can point at it."""

    noun: str  # "line" or "row"
    numbers: Sequence[int]

    def of(self, row: int) -> str:
        return f"{self.noun} {self.numbers[row]}"

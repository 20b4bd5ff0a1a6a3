"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from itertools import chain
from typing import Any

FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_text(cell: Any) -> Any:
    """A leading apostrophe keeps text from being run as a formula. Numbers stay numbers; NaN is left empty."""
    if isinstance(cell, str):
        return (
            f"'{cell}" if cell.lstrip().startswith(FORMULA_SIGNS) or cell.startswith(("\t", "\r")) else cell
        )
    return None if cell != cell else cell


def to_csv(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(as_text, row) for row in chain([header], rows))
    return out.getvalue()

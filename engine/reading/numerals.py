"""Numbers as people write them: 1,234.5 and 1.234,5 and $12 and (300) and 7 kg.

A column has many cells but few *shapes*: what is left when every digit from 1 to 9 is written as 1. Each
shape is worked out once, which keeps the careful part of the work off the path that every cell takes.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.reading.cells import JOINER, is_missing_number
from descent_lab.engine.reading.options import DecimalMark

_LONGEST = 80
_TO_SHAPE = bytes.maketrans(b"23456789", b"11111111")
_CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥€₹₩₽₺₪₫₱฿¢]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|CNY|kr\.?|Rs\.?|zł)"
_UNIT = r"(?:°|[kcm]?m\^?1|ft\^?1|°?[^\W\d_]{1,8}(?:/[^\W\d_]{1,3}(?:\^?1)?)?)"
_RAISED_DIGIT = re.compile("[⁰¹²³⁴-⁹₀-₉①-⑳]")
_NUMBER = re.compile(
    rf"""\s* (?P<open>\()? (?P<sign>[-+–])? \s? (?:(?P<before>{_CURRENCY}) \s* (?P<late_sign>[-–(])?)?
    (?P<body> (?P<digits> [.,]?[01]+ (?:[.,'’ ][01]+)* \.? ) (?:[eE][-+]?[01]+)? )
    (?P<last_sign>-)? \s? (?P<after> {_CURRENCY} | % | {_UNIT} )? (?P<close>\))? \s*""",
    re.VERBOSE,
)
# Thousands come in threes, or in India in twos before the last three.
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|1\d{0,2}([,'’ ])(?:\d{3}\1)*\d{3}|1\d?(,)(?:\d\d,)+\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|1\d{0,2}([.'’ ])(?:\d{3}\1)*\d{3})(?:,\d+)?"),
}


class Spelling(NamedTuple):
    """How to get the number out of cells of one shape."""

    body: slice
    negative: bool
    unit: str
    thousands: dict[DecimalMark, str]  # The thousands mark, or "", for each decimal mark that makes sense.
    plain: bool  # Python's float() reads it as it stands.

    @property
    def ambiguous(self) -> bool:
        return len(set(self.thousands.values())) > 1


def _normalized(text: str) -> str:
    """Turn full-width digits, no-break spaces and true minus signs into their ASCII kin."""
    if text.isascii():
        return text
    # 10³ is not 103.
    return unicodedata.normalize("NFKC", _RAISED_DIGIT.sub(r"^\g<0>", text)).replace("−", "-")


def _shape(text: str) -> str:
    return text.encode(errors="replace").translate(_TO_SHAPE).decode()


@lru_cache(maxsize=8192)
def _parse_shape(shape: str) -> Spelling | None:
    match = _NUMBER.fullmatch(shape)
    if not match or (match["open"] == "(" or match["late_sign"] == "(") != bool(match["close"]):
        return None
    thousands = {
        mark: "".join(digits.groups(""))
        for mark, pattern in _DIGITS.items()
        if (digits := pattern.fullmatch(match["digits"]))
    }
    if not thousands or (match["before"] and match["after"]):
        return None
    negative = bool(match["close"] or match["late_sign"] or match["last_sign"]) or match["sign"] in ("-", "–")
    plain = thousands.get(".") == "" and shape.strip() in (match["body"], f"-{match['body']}")
    unit = match["before"] or match["after"] or ""
    return Spelling(slice(*match.span("body")), negative, unit, thousands, plain)


def _spelling(shape: str) -> Spelling | None:
    return _parse_shape(shape) if len(shape) <= _LONGEST else None


def is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST and _spelling(_shape(_normalized(cell))) is not None


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


@dataclass(frozen=True)
class Survey:
    """How the cells of one column are spelled."""

    text: str
    spellings: dict[str, Spelling]  # By shape.
    strays: frozenset[str]  # Shapes that are neither numbers nor missing.
    number_count: int
    stray_count: int
    unit: str

    @property
    def marks(self) -> set[DecimalMark]:
        """The decimal marks that some cell proves."""
        return {mark for s in self.spellings.values() if len(s.thousands) == 1 for mark in s.thousands}

    @property
    def ambiguous(self) -> frozenset[str]:
        return frozenset(shape for shape, spelling in self.spellings.items() if spelling.ambiguous)

    @property
    def whole_digits(self) -> int:
        """The length of the longest number that has no point or comma, or 0 if they all have one."""
        whole = (s for s in self.spellings.values() if len(s.thousands) == 2 and not s.ambiguous)
        return max((s.body.stop - s.body.start for s in whole), default=0)

    @property
    def likely_thousands(self) -> set[str]:
        """The marks in a column such as 950 and 1,360, whose numbers lie together only if read as thousands."""
        if self.marks or self.whole_digits != 3:
            return set()
        return {mark for shape in self.ambiguous for mark in ".," if mark in shape}

    @property
    def zero_padded(self) -> bool:
        return any(re.match(r"\s*0\d", shape) for shape in self.spellings)

    def first(self, shapes: frozenset[str]) -> tuple[int, str]:
        """The row and text of the first cell that has one of these shapes."""
        row = next(row for row, shape in enumerate(_shape(self.text).split(JOINER)) if shape in shapes)
        return row, self.text.split(JOINER, row + 1)[row]

    def values(self, decimal: DecimalMark) -> Floats:
        """Read every cell. `decimal` settles only those that could be read either way."""
        cells = self.text.split(JOINER)
        if all(s.plain and (decimal == "." or not s.ambiguous) for s in self.spellings.values()):
            if self.number_count < len(cells):
                shapes = _shape(self.text).split(JOINER)
                cells = [c if s in self.spellings else "nan" for c, s in zip(cells, shapes, strict=True)]
            return np.fromiter(map(float, cells), np.float64, len(cells))
        recipes = {
            shape: (
                s.body,
                s.thousands.get(decimal, next(iter(s.thousands.values()))),
                -1 if s.negative else 1,
            )
            for shape, s in self.spellings.items()
        }
        by_row = map(recipes.get, _shape(self.text).split(JOINER))
        return np.array(
            [
                float(cell[how[0]].replace(how[1] or JOINER, "").replace(",", ".")) * how[2]
                if how
                else np.nan
                for cell, how in zip(cells, by_row, strict=True)
            ]
        )


def survey(text: str, *, thorough: bool = False) -> Survey | None:
    """Look at a column's cells. Unless `thorough`, give up with None when most of them are words."""
    text = _normalized(text)
    counts = Counter(_shape(text).split(JOINER))
    most_strays = counts.total() if thorough else counts.total() // 2
    spellings: dict[str, Spelling] = {}
    strays: set[str] = set()
    units: Counter[str] = Counter()
    stray_count = 0
    for shape, count in counts.items():
        if spelling := _spelling(shape):
            spellings[shape] = spelling
            units[spelling.unit] += count
        elif not is_missing_number(shape):
            strays.add(shape)
            stray_count += count
            if stray_count > most_strays or (len(strays) > 1000 and not (spellings or thorough)):
                return None

    # 3 kg beside 500 g, or 10k beside 900, cannot be read on one scale. $5 beside 7 can.
    unit = max(units, key=units.__getitem__, default="")
    currencies = [sign for sign, _ in units.most_common() if is_currency(sign)]
    accepted = {unit}
    if currencies and unit in ("", currencies[0]):
        unit, accepted = currencies[0], {"", currencies[0]}
    for shape in [shape for shape, spelling in spellings.items() if spelling.unit not in accepted]:
        del spellings[shape]
        strays.add(shape)
        stray_count += counts[shape]
    return Survey(text, spellings, frozenset(strays), sum(units[u] for u in accepted), stray_count, unit)

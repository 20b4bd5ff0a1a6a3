"""Decide whether each column holds numbers or categories, and read it that way."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from descent_lab.engine.arrays import Floats, Integers
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.reading.categories import numbers_as_categories, read_categories
from descent_lab.engine.reading.cells import JOINER, Places
from descent_lab.engine.reading.dates import days_since_1970, spreadsheet_dates
from descent_lab.engine.reading.numerals import Survey, is_currency, survey
from descent_lab.engine.reading.options import DecimalMark, ReadOptions
from descent_lab.engine.table import Column
from descent_lab.engine.wording import counted, listed, quoted

_FEW_LEVELS = 12


def _holds_numbers(found: Survey) -> bool:
    if not found.stray_count:
        return True
    # One slip is forgiven even in a short column.
    if found.number_count < 2 or found.stray_count > max(1, found.number_count // 4):
        return False
    # A scale such as 0, 1, 2, 3+ has few levels, and its odd one out is no slip: it repeats.
    levels = Counter(found.text.split(JOINER))
    is_scale = len(levels) <= _FEW_LEVELS and levels.total() >= 3 * len(levels)
    return not (is_scale and levels[found.first(found.strays)[1]] > 1)


def _wild_rows(values: Floats) -> Integers:
    """The rows of a few numbers that stand far from all the rest. A long tail has no such gap."""
    sample = values[:: len(values) // 2000 + 1]
    sample = np.sort(sample[~np.isnan(sample)])
    if len(sample) >= 20:
        low, high = float(sample[len(sample) // 20]), float(sample[-1 - len(sample) // 20])
        reach = 5 * (high - low)
        wild = (values < low - reach) | (values > high + reach)
        if reach and wild.any():
            rest, far = values[~wild], values[wild]
            low, high = float(np.nanmin(rest)), float(np.nanmax(rest))
            gap = 2 * (high - low)
            if ((far < low - gap) | (far > high + gap)).all():
                return np.flatnonzero(wild)
    return np.empty(0, np.int64)


@dataclass
class ColumnReader:
    """Reads the columns of one table. They share a decimal mark and a list of notes."""

    options: ReadOptions
    places: Places
    separator: str = ""
    notes: list[str] = field(default_factory=list)
    _marks: set[DecimalMark] = field(default_factory=set)
    _thousands: set[str] = field(default_factory=set)

    def read(self, sources: dict[str, str | Floats]) -> list[Column]:
        """Each source is a column's cells, joined, or its numbers."""
        for name in self.options.kinds:
            if name not in sources:
                raise InputError("kinds", unknown("column", name, sources))
        surveys = {
            name: survey(source, thorough=self.options.kinds.get(name) == "number")
            for name, source in sources.items()
            if isinstance(source, str)
        }
        numeric = {name: found for name, found in surveys.items() if found and self._is_numeric(name, found)}
        self._marks = {mark for found in numeric.values() for mark in found.marks}
        self._thousands = {mark for found in numeric.values() for mark in found.likely_thousands}
        if commas := [quoted(name) for name, found in numeric.items() if "," in found.marks]:
            self.notes.append(f"The comma is the decimal mark in {listed(commas)}.")

        columns = []
        for name, source in sources.items():
            if not isinstance(source, str):
                columns.append(self._from_values(name, source))
            elif name in numeric:
                columns.append(self._numbers(name, numeric[name]))
            else:
                columns.append(self._words(name, source, surveys[name]))
        return columns

    def _is_numeric(self, name: str, found: Survey) -> bool:
        match self.options.kinds.get(name):
            case "number":
                return found.number_count > 0 or not found.stray_count
            case "category":  # 1 and 1.0 are one category, but a code such as 007 keeps its spelling.
                is_code = found.zero_padded or any(len(shape) > 15 for shape in found.spellings)
                return not (found.stray_count or found.unit or is_code)
            case _:
                return _holds_numbers(found)

    def _from_values(self, name: str, values: Floats, unit: str = "") -> Column:
        if (infinite := np.flatnonzero(np.isinf(values))).size:
            values = np.where(np.isinf(values), np.nan, values)
            self.notes.append(
                f"{quoted(name)} has {counted(infinite.size, 'infinite value')}, read as missing, "
                f"starting on {self.places.of(int(infinite[0]))}."
            )
        if name not in self.options.kinds and (days := spreadsheet_dates(name, values)) is not None:
            self.notes.append(f"The numbers in {quoted(name)} are read as a spreadsheet's dates.")
            return self._words(name, JOINER.join(days), None)
        if self.options.kinds.get(name) == "category":
            return numbers_as_categories(name, values)
        if (wild := _wild_rows(values)).size:
            self.notes.append(
                f"{quoted(name)} has {counted(wild.size, 'value')} far from the rest, such as "
                f"{values[wild[0]]:.10g} on {self.places.of(int(wild[0]))}. Such values are kept, "
                "so correct any that are slips or stand for a missing cell."
            )
        return Column(name, values, unit=unit)

    def _numbers(self, name: str, found: Survey) -> Column:
        if found.stray_count:
            row, cell = found.first(found.strays)
            self.notes.append(
                f"{quoted(name)} has {counted(found.stray_count, 'cell')} that could not be read like its "
                f"other numbers, such as {quoted(cell)} on {self.places.of(row)}. These count as missing."
            )
        if found.unit and not is_currency(found.unit):
            _, cell = found.first(frozenset(found.spellings))
            self.notes.append(f"{quoted(name)} is read without the unit in cells such as {quoted(cell)}.")
        sign = found.unit if is_currency(found.unit) else ""
        return self._from_values(name, found.values(self._decimal_mark(name, found)), sign)

    def _decimal_mark(self, name: str, found: Survey) -> DecimalMark:
        """Settle cells such as 1,234: by the option, the rest of the column, or the rest of the file."""
        ambiguous = found.ambiguous
        if self.options.decimal or not ambiguous:
            return self.options.decimal or "."
        if len(found.marks) == 1:
            return found.marks.pop()
        row, cell = found.first(ambiguous)
        written: DecimalMark = "," if "," in cell else "."
        if written == "." and self.separator != ";" and "," not in self._marks:
            return "."
        if len(self._marks) == 1:
            (usual,) = self._marks
            if usual != written or not (found.whole_digits or written in self._thousands):
                return usual
            means_thousands = written in found.likely_thousands
        else:
            # 1.200 among whole numbers suggests thousands. So does a comma, except between semicolons.
            means_thousands = found.whole_digits > 0 or (written == "," and self.separator != ";")
        meaning = "a thousands mark" if means_thousands else "the decimal mark"
        self.notes.append(
            f"In {quoted(name)}, {quoted(cell)} on {self.places.of(row)} could be read two ways. "
            f"The '{written}' is taken as {meaning}; set the decimal mark to change that."
        )
        return "," if means_thousands == (written == ".") else "."

    def _words(self, name: str, text: str, found: Survey | None) -> Column:
        column, notes, are_dates = read_categories(name, text, self.places, self.options.dates)
        self.notes += notes
        kind = self.options.kinds.get(name)
        if kind == "number" and found:
            if not are_dates:
                row, cell = found.first(found.strays)
                example = f"{self.places.of(row)} has {quoted(cell)}"
                raise InputError("kinds", f"{quoted(name)} holds no numbers: {example}.")
            self.notes.append(f"The dates in {quoted(name)} are read as days since 1 January 1970.")
            days = np.array([*map(days_since_1970, column.categories or ()), np.nan])
            return Column(name, days[np.nan_to_num(column.values, nan=-1).astype(np.int64)])
        if kind is None and found and found.number_count >= found.stray_count:
            row, cell = found.first(found.strays)
            self.notes.append(
                f"{quoted(name)} mixes numbers with cells such as {quoted(cell)} on {self.places.of(row)}, "
                "so it is read as categories. Set its kind to number to count those cells as missing."
            )
        return column

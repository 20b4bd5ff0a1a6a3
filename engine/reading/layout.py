"""Tell the table's header and data from the titles, units, totals and notes around them."""

import re
from collections import Counter
from itertools import pairwise

from descent_lab.engine.reading.cells import is_missing_number
from descent_lab.engine.reading.dates import is_date_or_time
from descent_lab.engine.reading.numerals import is_currency, is_number
from descent_lab.engine.reading.rows import Row

_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|summe|gesamt|totaal|totale):?", re.IGNORECASE)
_CREDIT = re.compile(r"(sources?|notes?|credits?|quelle|fuente|fonte) ?:", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%°]|°?[CFK]|(?i:units?|[kcmµμn]?[mgls][23²³]?|[km]?(w|wh|v|hz|pa)|hpa|h|hrs?|min|sec|days?"
    r"|years?|yrs?|in|ft|sq ?ft|lbs?|oz|mph|pp[mb]|deg ?[cf]?|count|\w{1,3}/\w{1,3})"
)
_PROFILED_ROWS = 60


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date_or_time(cell)


def _is_word(cell: str) -> bool:
    return not is_missing_number(cell) and not is_value(cell)


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _is_remark(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "//")) or cells[0].endswith(":")


def _commonest(sizes: list[int]) -> int:
    """The size that accounts for the most cells, so that many short notes do not outvote a few rows."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: (size > 1, size * (counts[size] - 0.9)))


class Layout:
    """What an ordinary row looks like, learned from a sample of rows."""

    def __init__(self, sample: list[Row]) -> None:
        self._lines = [line for line, _ in sample]
        self._rows = [[cell.strip() for cell in cells] for _, cells in sample]
        plain = [cells for cells in self._rows if not _is_remark(cells)] or self._rows
        self._breadth = _commonest([len(_filled(cells)) for cells in plain])
        full = [cells for cells in plain if self._is_full(cells)]
        self.width = _commonest([len(cells) for cells in full])
        self._seen = Counter(pair for cells in self._rows for pair in enumerate(cells))
        # The columns of numbers or dates. Words in them give a header or a note away.
        body = ([cells for cells in full if len(cells) == self.width][1:] or full)[-_PROFILED_ROWS:]
        self._typed = []
        for index, column in enumerate(zip(*body, strict=False)):
            values = sum(map(is_value, column))
            if values and values >= sum(map(_is_word, column)):
                self._typed.append(index)

    def _is_full(self, cells: list[str]) -> bool:
        return 2 * len(_filled(cells)) > self._breadth

    def _typed_cells(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self._typed if index < len(cells)]

    def _words_for_values(self, cells: list[str]) -> int:
        return sum(map(_is_word, self._typed_cells(cells)))

    def _has_values(self, cells: list[str]) -> bool:
        return any(map(is_value, self._typed_cells(cells)))

    def _recurring(self, cells: list[str]) -> int:
        """How many of the row's cells turn up in other rows of their column, as categories do.

        One that is in every row says nothing about this one: it may have been filled down past the table.
        """
        copies, rows = self._rows.count(cells), len(self._rows)
        return sum(1 for pair in enumerate(cells) if pair[1] and copies < self._seen[pair] < rows)

    def _follows_gap(self, index: int) -> bool:
        return index > 0 and self._lines[index] > self._lines[index - 1] + 1

    def _is_data(self, index: int) -> bool:
        cells = self._rows[index]
        if _is_remark(cells) or not self._is_full(cells):
            return False
        if not self._typed:
            return 2 * self._recurring(cells) >= len(_filled(cells))
        if not self._has_values(cells) or 2 * self._words_for_values(cells) >= len(self._typed):
            return False
        # "Rows,150" looks like data, but a gap and the real header come soon after it.
        return not any(map(self._starts_afresh, range(index + 1, min(index + 10, len(self._rows) // 2 + 1))))

    def _starts_afresh(self, index: int) -> bool:
        cells = self._rows[index]
        is_header = self._words_for_values(cells) == len(self._typed) and self._rows.index(cells) == index
        return is_header and self._follows_gap(index) and self._is_full(cells) and not self._recurring(cells)

    def _has_numbers_for_names(self, index: int) -> bool:
        """Columns called 0, 1, 2 or 2021, 2022, 2023, above rows that look different."""
        names = [cell for cell in self._typed_cells(self._rows[index]) if is_value(cell)]
        if len(names) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", name) for name in names):
            return False
        below = [cell for cells in self._rows[index + 1 : index + 6] for cell in self._typed_cells(cells)]
        numbers = list(map(int, names))
        if numbers == list(range(len(numbers))):
            return len(numbers) > 4 or any("." in cell for cell in below)
        are_years = all(1900 <= a < b <= min(a + 10, 2100) for a, b in pairwise(numbers))
        return are_years and 2 * sum(bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in below) < len(below)

    def _header_rank(self, index: int) -> tuple[int, bool, bool, bool, int]:
        cells = self._rows[index]
        names = len({cell for cell in cells[: self.width] if cell and not is_value(cell)})
        # Of two rows that could be the header, the first wins unless the second cannot be data.
        is_apart = self._follows_gap(index) or (
            len(self._typed) > 1 and self._words_for_values(cells) == len(self._typed)
        )
        place = index if is_apart and not self._recurring(cells) else -index
        could_be_names = self._follows_gap(index) or not self.is_units(index)
        return names, len(cells) == self.width, not _is_remark(cells), could_be_names, place

    def is_prose(self) -> bool:
        """No numbers, and no row length that most rows share."""
        regular = sum(len(cells) == self.width for cells in self._rows)
        return not self._typed and len(self._rows) > 2 and 2 * regular <= len(self._rows)

    def start(self) -> tuple[int | None, int]:
        """The header's index in the sample, if there is one, and that of the first row of data."""
        rows = self._rows
        first_data = next((index for index in range(len(rows)) if self._is_data(index)), len(rows))
        is_named = any(len(_filled(cells)) >= self._breadth for cells in rows[:first_data])
        if first_data < len(rows) and not is_named and self._has_numbers_for_names(first_data):
            return first_data, first_data + 1
        candidates = [
            index
            for index, cells in enumerate(rows[:first_data])
            if 2 * len(_filled(cells)) >= self._breadth
            and (len(_filled(cells)) > 1 or not cells[0] or self._breadth == 1)
            and 2 * self._words_for_values(cells) >= len(self._typed)
        ]
        if not self._typed:  # With only words to go by, the header is the first row that is wide enough.
            candidates = [index for index in candidates if index <= candidates[0] + 3]
        if candidates:
            header = max(candidates, key=self._header_rank)
            return header, header + 1
        return None, next((index for index in range(first_data) if not self.is_note(index)), first_data)

    def is_units(self, index: int) -> bool:
        """A row such as "cm, kg, $" under the header."""
        cells = self._rows[index] if index < len(self._rows) else []
        units = [cell for cell in self._typed_cells(cells) if cell]
        known = [cell for cell in units if _UNIT.fullmatch(cell) or is_currency(cell)]
        has_words = self._words_for_values(cells) > 0 or (bool(known) and not self._recurring(cells))
        return has_words and 2 * len(known) >= len(units) and not self._has_values(cells)

    def is_note(self, index: int) -> bool:
        """Prose or totals, if the row lies at an end of the table."""
        cells = self._rows[index]
        filled = _filled(cells)
        if _CREDIT.match(filled[0]):
            return sum(bool(_CREDIT.match(row[0])) for row in self._rows) <= len(self._rows) / 2
        if _TOTAL.fullmatch(filled[0]):
            return self._seen[cells.index(filled[0]), filled[0]] == 1
        if _is_remark(cells) and (
            0 in self._typed or len(cells) != self.width or not self._has_values(cells)
        ):
            return True
        is_ragged_prose = len(cells) != self.width and 0 in self._typed and _is_word(cells[0])
        if is_ragged_prose and 2 * self._words_for_values(cells) >= len(self._typed_cells(cells)):
            return True
        if self._has_values(cells) or self._recurring(cells) or not any(map(_is_word, filled)):
            return False
        if not self._is_full(cells):
            return bool(self._typed) or len(filled) == 1
        is_all_words = self._words_for_values(cells) == len(self._typed_cells(cells))
        is_apart = self._follows_gap(index) or len(cells) != self.width
        return bool(self._typed) and is_all_words and is_apart

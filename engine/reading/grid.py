"""Rows to named columns of text, a batch at a time, with every row that is left out accounted for."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from descent_lab.engine.errors import InputError
from descent_lab.engine.reading import limits
from descent_lab.engine.reading.cells import JOINER, Places
from descent_lab.engine.reading.layout import Layout, is_value
from descent_lab.engine.reading.rows import HEADER_HASH, Row, Source, extent, not_a_table
from descent_lab.engine.wording import counted, numbered, quoted

_SAMPLE_ROWS = 200  # The header is looked for among the first so many, and notes among the last.
_BATCH_ROWS = 500


@dataclass(frozen=True)
class Grid:
    names: list[str]  # As written: perhaps empty or repeated.
    texts: list[str]  # For each column, its cells joined.
    places: Places
    header_row: int
    notes: list[str]


def _filled_rows(source: Source) -> Iterator[Row]:
    for line, cells in source.rows:
        if cells and (cells[0].strip() or "".join(cells).strip()):
            if len(cells) > limits.MAX_COLUMNS:
                if (width := extent(cells)) > limits.MAX_COLUMNS:
                    cause = f"has {width:,} columns, and the limit is {limits.MAX_COLUMNS}"
                    raise InputError("file", f"{source.noun.capitalize()} {line} {cause}.")
                del cells[limits.MAX_COLUMNS :]
            yield line, cells


class _Collector:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.notes: list[str] = []
        self.header: list[str] = []
        self.width = 0
        self.lines = array("l")
        self.pieces: list[list[str]] = []
        self.short: list[int] = []
        self.repeats: list[int] = []

    def name(self, lines: Sequence[int]) -> str:
        return numbered(self.source.noun, lines)

    def leave_out(self, rows: list[Row], what: str) -> None:
        if rows:
            opening = quoted(" ".join(rows[0][1]))
            self.notes.append(f"Left out as {what}: {self.name([line for line, _ in rows])} ({opening}).")

    def begin(self, rows: Iterator[Row], header_row: int | None) -> tuple[int, list[Row]]:
        """Find the header. Gives its line, and the rows of data that were taken from `rows` on the way."""
        above: list[Row] = []
        sample = list(islice(rows, _SAMPLE_ROWS))
        if not sample:
            raise InputError(
                "file", "The file is empty." if self.source.sheet is None else "The sheet is empty."
            )
        if header_row:
            while sample and sample[0][0] < header_row:
                line, cells = sample.pop(0)
                above.append((line, [] if above else cells))
                sample += islice(rows, 1)
            if not sample or sample[0][0] != header_row:
                raise InputError("header_row", f"There are no column names on {self.name([header_row])}.")
        layout = Layout(sample)
        if header_row is None and layout.is_prose():
            raise not_a_table("running text")
        header, first = (0, 1) if header_row else layout.start()
        if header_row == 0 and header is not None:
            first, header = header, None
        self.leave_out(above + sample[: first if header is None else header], "text above the table")
        if header is None:
            self.notes.append("There is no header, so the columns are numbered.")
            self.width = layout.width
            return 0, sample[first:]

        line, self.header = sample[header]
        if not header_row and (header or any(map(is_value, self.header))):
            self.notes.append(f"The column names are on {self.name([line])}.")
        if layout.is_units(first):
            self.leave_out(sample[first : first + 1], "units")
            first += 1
        data = sample[first:]
        if self._has_row_names(data, layout.width):
            self.notes.append("The header is one name short, so the first column is taken to label the rows.")
            self.header = ["", *self.header]
        self.width = len(self.header)
        return line, data

    def _has_row_names(self, data: list[Row], width: int) -> bool:
        """R leaves its row names unnamed. After commas, though, the extra cell may be half of 2,5."""
        if self.source.separator == "," or width != len(self.header) + 1 or len(data) < 2:
            return False
        return all(extent(cells) == width for _, cells in data) and len({c[0] for _, c in data}) == len(data)

    def add(self, rows: list[Row]) -> None:
        batch = []
        for line, cells in rows:
            if cells == self.header:
                self.repeats.append(line)
                continue
            batch.append(cells if len(cells) == self.width else self._fitted(line, cells))
            self.lines.append(line)
        limits.check_size(len(self.lines), self.width)
        if batch:
            self.pieces.append(list(map(JOINER.join, zip(*batch, strict=True))))

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        named = extent(self.header) or self.width
        is_long = len(cells) > self.width and extent(cells) > named
        if is_long or self.source.separator == " ":
            found = f"{self.name([line]).capitalize()} has {counted(extent(cells), 'cell')}"
            fix = "Write NA for a missing cell."
            if is_long:
                fix = "Remove the extra cell, or put quotes round a cell that contains the separator."
            raise InputError("file", f"{found}, but the table has {counted(named, 'column')}. {fix}")
        if len(cells) < named:
            self.short.append(line)
        return cells[: self.width] + [""] * (self.width - len(cells))

    def end(self, rows: list[Row]) -> None:
        count = len(rows)
        if rows:
            sample = rows[-_SAMPLE_ROWS:]
            layout = Layout(sample)
            kept = next(
                (index + 1 for index in reversed(range(len(sample))) if not layout.is_note(index)), None
            )
            count -= len(sample) - (kept or len(sample))
        self.add(rows[:count])
        self.leave_out(rows[count:], "notes or totals below the table")
        if self.repeats:
            self.notes.append(f"Left out as the header again: {self.name(self.repeats)}.")
        if self.short:
            self.notes.append(
                f"Too few cells on {self.name(self.short)}: the last columns count as missing there."
            )


def collect(source: Source, header_row: int | None) -> Grid:
    rows = _filled_rows(source)
    collector = _Collector(source)
    header_line, waiting = collector.begin(rows, header_row)
    while batch := list(islice(rows, _BATCH_ROWS)):
        waiting += batch
        collector.add(waiting[:-_SAMPLE_ROWS])
        del waiting[:-_SAMPLE_ROWS]
    collector.end(waiting)
    if not collector.lines:
        raise InputError("file", f"There are no rows of data below {collector.name([header_line])}.")

    names, texts = [], []
    header = collector.header or [""] * collector.width
    header[0] = HEADER_HASH.sub("", header[0])
    for name, pieces in zip(header, zip(*collector.pieces, strict=True), strict=True):
        text = JOINER.join(pieces)
        if name.strip() or text.strip(JOINER + " \t"):
            names.append(name)
            texts.append(text)
    notes = source.notes + collector.notes
    if (dropped := collector.width - len(names)) and source.separator != "|":
        notes.append(f"Left out {counted(dropped, 'column')} with no name and no values.")
    return Grid(names, texts, Places(source.noun, collector.lines), header_line, notes)

"""A text file to rows: find the separator, then split."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from bs4 import UnicodeDammit

from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.reading import limits
from descent_lab.engine.reading.aligned import QUOTED, has_gap, split_aligned
from descent_lab.engine.reading.layout import is_value
from descent_lab.engine.reading.rows import HEADER_HASH, Row, Source, not_a_table

_SAMPLE_LINES = 200
_SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", " ": "spaces"}
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_FORMATS = {
    "a PDF document": r"%PDF",
    "JSON": r"\[\s*[\[{]|\{\s*\"",
    "a web page or XML": r"<(?i:[!?]|html|table|div)",
    "a rich text document": r"\{\\rtf",
}


def _is_drawn(line: str) -> bool:
    """A code fence, or a rule under a header."""
    is_rule = ("---" in line or "===" in line) and not line.strip("-=+|: ")
    return is_rule or line.startswith("```")


def _lines(raw: bytes) -> list[str]:
    start = raw[:4096]
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_wide and not start.startswith(b"%PDF") and len(_CONTROL_BYTE.findall(start)) > len(start) / 50:
        raise not_a_table("a binary file, such as an image or an archive")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    for what, opening in _OTHER_FORMATS.items():
        if re.match(opening, text[:4096].lstrip()):
            raise not_a_table(what)
    text = (
        text.replace("\0", "")
        .rstrip("\x1a")
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
    )
    if text.count("\n") > limits.MAX_LINES:
        raise limits.too_many_rows()
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > limits.MAX_LINE_LENGTH:
        cause = f"Line {lines.index(longest) + 1} is over {limits.MAX_LINE_LENGTH:,} characters long"
        raise InputError(
            "file", f"{cause}, which is too long for a row of at most {limits.MAX_COLUMNS} columns."
        )
    if len(lines) > MAX_ROWS and '"' not in text:  # Each line is a row, so there is no need to split them.
        limits.check_size(sum(1 for line in lines if line.strip(",;|\t ")) - _SAMPLE_LINES, 0)
    for index in {*range(len(lines))[:_SAMPLE_LINES], *range(len(lines))[-_SAMPLE_LINES:]}:
        if _is_drawn(lines[index]):
            lines[index] = ""
    return lines


class _Trial:
    """How well a separator explains the first lines."""

    def __init__(self, sample: list[str], separator: str) -> None:
        self.separator = separator
        self._rows = [line.split(None if separator == " " else separator) for line in sample]
        widths = Counter(len(row) for row in self._rows if len(row) > 1)
        self.present = widths.total()
        self.regular = max(widths.values(), default=0)

    def share_of_values(self) -> float:
        cells = [cell.strip() for row in self._rows[-20:] for cell in row[:50] if cell.strip()]
        return sum(map(is_value, cells)) / max(1, len(cells))


def _separator(lines: list[str]) -> str:
    written = (line for line in lines if line.strip() and not line.startswith("# "))
    sample = QUOTED.sub("q", "\n".join(line[:5000] for line in islice(written, _SAMPLE_LINES))).split("\n")
    comma, spaces = _Trial(sample, ","), _Trial(sample, " ")
    # Commas turn up in numbers and prose, so a rarer mark wins if it is on as many lines.
    rare = max((_Trial(sample, mark) for mark in "\t;|"), key=lambda trial: trial.present)
    best = rare if rare.present and rare.present >= comma.regular else comma
    if 2 * best.present <= len(sample) and best.regular < max(2, spaces.regular):
        return " " if spaces.present else best.separator
    if best is comma and 2 * sum(map(has_gap, sample)) > len(sample):
        only_in_numbers = not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in sample[-20:])
        if only_in_numbers and comma.present < spaces.present:
            return " "
    by_spaces, by_best = (spaces.regular, spaces.share_of_values()), (best.regular, best.share_of_values())
    is_better = by_spaces != by_best and by_spaces[0] >= by_best[0] and by_spaces[1] >= by_best[1]
    return " " if is_better and by_spaces[1] > 0 else best.separator


def _split(lines: list[str], separator: str, notes: list[str]) -> Iterator[Row]:
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    records = reader(line + "\n" for line in lines)
    done, has_spanned = 0, False
    try:
        for cells in records:
            if records.line_num > done + 1:
                # An open quote swallows the rows after it, so a record of several lines has to be flawless.
                next(reader(lines[done : records.line_num], strict=True))
                if not has_spanned:
                    notes.append(
                        f"A quoted cell runs from line {done + 1} to {records.line_num}, in one row."
                    )
                has_spanned = True
            yield done + 1, cells
            done = records.line_num
    except csv.Error as error:
        cause = "opens a quote that is not closed properly"
        if records.line_num == done + 1:
            cause = f"has a cell of more than {csv.field_size_limit():,} characters"
        raise InputError("file", f"Line {done + 1} {cause}.") from error


def open_text(raw: bytes) -> Source:
    lines = _lines(raw)
    if declared := re.fullmatch(r'"?sep=([,;|\t])"?[,;\s]*', lines[0]):  # Excel's way to name the separator.
        separator, lines[0] = declared[1], ""
    else:
        separator = _separator(lines)
    notes = [f"Cells are separated by {_SEPARATOR_NAMES[separator]}."] if separator != "," else []
    if separator == " ":
        if rows := split_aligned(lines):
            return Source(rows, notes=["The columns are aligned with spaces."])
        lines = [HEADER_HASH.sub("", line.strip()).replace("\t", " ") for line in lines]
    return Source(_split(lines, separator, notes), separator=separator, notes=notes)

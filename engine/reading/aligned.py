"""Columns lined up with spaces, where a cell may be empty or hold spaces of its own.

A line's *ink* is an integer with one bit set for each character that is not a space. OR-ing the lines shows
the gutters that run down the whole table.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise
from operator import itemgetter, or_

from descent_lab.engine.reading import limits
from descent_lab.engine.reading.rows import Row

QUOTED = re.compile(r'"[^"]*"')
_GAP = re.compile(r" {2,}")
_TO_BITS = b"1" * 32 + b"0" + b"1" * 223
_WIDEST = 50 * limits.MAX_COLUMNS
_MARGIN = 20  # Lines that may extend the table at either end.


def has_gap(line: str) -> bool:
    return "  " in line.rstrip()


def _ink(line: str) -> int:
    return int(line.encode("ascii", "replace").translate(_TO_BITS)[::-1] or b"0", 2)


def _runs(ink: int) -> list[tuple[int, int]]:
    return [run.span() for run in re.finditer("1+", f"{ink:b}"[::-1])]


def _column_starts(header: int, body: int) -> list[int]:
    """A run of ink with no name above it, or no data below, belongs to a neighbour one space away."""
    starts = [0]
    for (_, end), (next_start, next_end) in pairwise(_runs(header | body)):
        so_far = (1 << end) - (1 << starts[-1])
        following = (1 << next_end) - (1 << next_start)
        ends_a_name = not body & following and not (header | body) >> (next_end + 1) & 1
        is_whole = body & so_far and (header & so_far or len(starts) == 1)  # Row labels often have no name.
        if next_start - end > 1 or (is_whole and header & following and not ends_a_name):
            starts.append(next_start)
    return starts


def _without_captions(lines: list[str], gappy: list[int]) -> list[int]:
    """A title or a note may have gaps too. It stands apart, has fewer cells, and runs across the gutters."""
    ends = [at for at in range(1, len(gappy)) if gappy[at] > gappy[at - 1] + 1]
    blocks = [gappy[start:end] for start, end in pairwise([0, *ends, None])]
    core = max(blocks, key=len)
    ink = reduce(or_, (_ink(lines[index]) for index in core))
    cells = max(len(_GAP.split(lines[index].strip())) for index in core[:_MARGIN])

    def is_caption(index: int) -> bool:
        line = lines[index]
        return len(_GAP.split(line.strip())) < cells and len(_runs(ink | _ink(line))) < len(_runs(ink))

    for end in (0, -1):
        while blocks[end] is not core and len(blocks[end]) < _MARGIN and any(map(is_caption, blocks[end])):
            del blocks[end]
    return [index for block in blocks for index in block]


def _extent(lines: list[str], gappy: list[int]) -> range:
    """The table's lines. A header, or a row of wide cells, may lack gaps, but it keeps to the gutters."""
    first, last = gappy[0], gappy[-1] + 1
    ink = reduce(or_, (_ink(lines[index]) for index in gappy))
    columns = len(_runs(ink))

    def belongs(index: int) -> bool:
        line = lines[index] if 0 <= index < len(lines) else "."
        return not line.strip() or len(line.split()) >= columns <= len(_runs(ink | _ink(line)))

    if columns > 1:
        while first > gappy[0] - _MARGIN and belongs(first - 1):
            first -= 1
        while last < gappy[-1] + _MARGIN and belongs(last):
            last += 1
    return range(first, last)


def _splitter(table: list[str]) -> Callable[[str], list[str]] | None:
    by_gaps = Counter(len(_GAP.split(line.strip())) for line in table)
    by_words = {len(QUOTED.sub("q", line).split()) for line in table}
    if len(by_words) == 1 and (
        len(by_gaps) > 1 or by_words == set(by_gaps) or 1 in by_gaps or '"' in table[-1]
    ):
        return None
    starts = _column_starts(_ink(table[0]), reduce(or_, map(_ink, table[1:])))
    if len(by_gaps) == 1 and 1 not in by_gaps and len(starts) <= max(by_gaps):
        return lambda line: _GAP.split(line.strip())
    if len(starts) < max(2, *by_gaps):
        return None
    cut = itemgetter(*(slice(start, end) for start, end in pairwise([*starts, None])))
    return lambda line: [cell.strip(' "') for cell in cut(line)]


def split_aligned(lines: list[str]) -> Iterator[Row] | None:
    """None when splitting at every space is right, or when the columns do not line up."""
    gappy = [index for index, line in enumerate(lines) if has_gap(line) and not line.startswith("# ")]
    if len(gappy) < 2 or any("\t" in line or len(line) > _WIDEST for line in lines):
        return None
    inside = _extent(lines, _without_captions(lines, gappy))
    table = [lines[index] for index in inside if lines[index].strip()]
    if 2 * len(table) < sum(1 for line in lines if line.strip()) or not (split := _splitter(table)):
        return None
    return ((index + 1, split(line) if index in inside else [line]) for index, line in enumerate(lines))

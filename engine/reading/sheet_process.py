"""The process that opens a workbook. It imports nothing from the package, so that it starts quickly.

In: a line of JSON, then the workbook. Out: lines of JSON, each a batch of rows, and last a summary.
"""

import io
import json
import re
import sys
from collections.abc import Iterator
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MOST_MEMORY = 1024**3
_LOOKS_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # The workbook knows that 1.234 is a little over one. A fourth decimal keeps that certain.
        return text + "0" if text[-4:-3] == "." and _LOOKS_LIKE_THOUSANDS.fullmatch(text) else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace("\0", "")


def choose_sheet(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first that could hold a table, which passes over a cover page."""
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > 1 and sheet.width > 1:
            break
    return sheet


def filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            if cells.count("") < len(cells):
                yield number, list(map(cell_text, cells))


def dump(raw: bytes, sheet: str | None, most_text: int, most_rows: int) -> dict[str, object]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    worksheets = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    names = [entry.name for entry in worksheets]
    if not names:
        return {"fault": "damaged"}
    if sheet is not None and sheet not in names:
        return {"sheets": names, "sheet": None}
    visible = [entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible]
    chosen = choose_sheet(workbook, (visible or names) if sheet is None else [sheet])
    rows = filled_rows(chosen)
    while batch := list(islice(rows, 100)):
        most_rows -= len(batch)
        most_text -= sum(len(cells) + sum(map(len, cells)) for _, cells in batch)
        if most_rows < 0 or most_text < 0:
            return {"fault": "rows" if most_rows < 0 else "text"}
        sys.stdout.buffer.write(json.dumps(batch, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
    return {"sheets": names, "sheet": chosen.name}


def main() -> None:
    if sys.platform == "linux":  # Other systems do not enforce this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    request = json.loads(sys.stdin.buffer.readline())
    try:
        summary = dump(sys.stdin.buffer.read(), **request)
    except PasswordError:
        summary = {"fault": "password"}
    except CalamineError as error:
        summary = {"fault": "extent" if "limit exceeded" in str(error) else "damaged"}
    sys.stdout.buffer.write(json.dumps(summary).encode())


if __name__ == "__main__":
    main()

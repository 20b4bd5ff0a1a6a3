"""A workbook's sheet to rows.

The parser lays a sheet out as one block of memory, so a tiny file with one far-off cell can ask for
gigabytes, and a failed allocation ends the process. It therefore runs in a process of its own, with limits.
"""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.reading import limits
from descent_lab.engine.reading.rows import Source, not_a_table
from descent_lab.engine.wording import listed, quoted

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_SECONDS = 60
_DAMAGED = "The workbook is damaged or incomplete. Save it again, or save the sheet as CSV."
_TOO_LARGE = "The sheet is too large to open. If the table is small, delete any stray cells far away from it."
_CAUSES = {
    "damaged": _DAMAGED,
    "extent": _TOO_LARGE,
    "password": "The workbook is protected by a password. Save a copy without one.",
    "text": f"The sheet holds more than {limits.MAX_BYTES // limits.MEGABYTE} MB of text, the limit.",
}


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((_ZIP, _OLD_EXCEL))


def _check_archive(raw: bytes) -> None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("file", _DAMAGED) from error
    if _WORKBOOK_PARTS.isdisjoint(part.filename.lower() for part in parts):
        raise not_a_table("a zip archive or a document")
    if (size := sum(part.file_size for part in parts)) > limits.MAX_UNPACKED_BYTES:
        megabytes, limit = -(-size // limits.MEGABYTE), limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        raise InputError("file", f"The workbook unpacks to {megabytes:,} MB, and the limit is {limit} MB.")


def open_workbook(raw: bytes, sheet: str | None) -> Source:
    if raw.startswith(_ZIP):
        _check_archive(raw)
    request = json.dumps({"sheet": sheet, "most_text": limits.MAX_BYTES, "most_rows": 2 * MAX_ROWS})
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_process.py"))]
    try:
        process = subprocess.run(
            command, input=request.encode() + b"\n" + raw, capture_output=True, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            "file", f"The workbook took over {_SECONDS} seconds to open. Save it as CSV."
        ) from error
    if process.returncode:
        raise InputError("file", _TOO_LARGE if b"memory" in process.stderr.lower() else _DAMAGED)

    *batches, summary = process.stdout.splitlines()
    answer = json.loads(summary)
    if answer.get("fault") == "rows":
        raise limits.too_many_rows()
    if "fault" in answer:
        raise InputError("file", _CAUSES[answer["fault"]])
    sheets, chosen = tuple(answer["sheets"]), answer["sheet"]
    if chosen is None:
        raise InputError("sheet", unknown("sheet", sheet or "", sheets))
    others = [quoted(name) for name in sheets if name != chosen]
    notes = [f"This is the sheet {quoted(chosen)}. The workbook also has {listed(others)}."] if others else []
    rows = ((number, cells) for batch in batches for number, cells in json.loads(batch))
    return Source(rows, "row", notes=notes, sheets=sheets, sheet=chosen)

"""How large a file may be, and the refusals for one that is larger."""

from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_ROWS

MEGABYTE = 1024 * 1024
MAX_BYTES = 50 * MEGABYTE
MAX_COLUMNS = 200
MAX_TABLE_CELLS = 30_000_000  # More than 50 MB can fill, so only a nearly empty table reaches it.
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_LINES = 5 * MAX_ROWS  # Leaves room for empty lines, and for cells that hold line breaks.
MAX_LINE_LENGTH = 1_000_000


def too_many_rows() -> InputError:
    return InputError("file", f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS:
        raise InputError("file", f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS}.")
    if rows * columns > MAX_TABLE_CELLS:
        raise InputError("file", f"The table has more than {MAX_TABLE_CELLS:,} cells, which is the limit.")

import gzip
import random
import tracemalloc

import pytest

from descent_lab.engine.reading import MAX_BYTES, MAX_COLUMNS, MAX_ROWS

PROSE = (
    "It was a fine day, and we went out.\nThe sun shone on all of us\nThen, at last, it set, and we left.\n"
)


def wide(columns):
    return "\n".join(",".join(f"{start}{n}" for n in range(columns)) for start in ("c", 1, 2))


NO_TABLES = {
    "empty": (b"", "empty"),
    "blank": (" \n\n,,\n", "empty"),
    "header only": ("x,y\n", "no rows of data"),
    "one column": ("x\n1\n2\n", "only one column"),
    "noise": (random.Random(0).randbytes(5000), "binary"),
    "gzip": (gzip.compress(b"x,y\n1,2\n"), "binary"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n", "PDF"),
    "json": ('[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "JSON"),
    "html": ("<!DOCTYPE html>\n<p>a, b</p>\n<p>c, d</p>", "web page"),
    "prose": (PROSE, "not a table"),
    "constant": ("x,y\n1,2\n1,2\n", "nothing to learn"),
    "too wide": (wide(MAX_COLUMNS + 1), "Line 1 has 201 columns, and the limit is 200"),
    "endless line": ("1," * 600_000, "Line 1 is over"),
    "endless cell": ("x,y\n1," + "a" * 200_000, "Line 2 has a cell of more than"),
}


@pytest.mark.parametrize(("file", "cause"), NO_TABLES.values(), ids=NO_TABLES)
def test_refusals_name_the_cause(refusal, file, cause):
    message = refusal(file)
    assert message.startswith("file: ")
    assert cause in message


def test_too_many_bytes(refusal):
    assert "50 MB" in refusal(bytes(MAX_BYTES + 1))


def test_the_limits_themselves_are_allowed(read, refusal):
    assert len(read(wide(MAX_COLUMNS)).table.columns) == MAX_COLUMNS
    full = "x,y\n" + "1,2\n3,4\n" * (MAX_ROWS // 2)
    assert len(read(full + ",\n" * 1000).table) == MAX_ROWS
    assert "500,000 rows" in refusal(full + "5,6\n")
    assert "500,000 rows" in refusal(full + "5,6\n" * 1000)


def test_memory_is_a_small_multiple_of_the_file(read):
    generator = random.Random(0)
    raw = "\n".join(",".join(f"{generator.random():.5f}" for _ in range(10)) for _ in range(20_000)).encode()
    tracemalloc.start()
    read(raw)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * len(raw)

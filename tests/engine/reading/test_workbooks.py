import datetime
import io
import sys
import zipfile

import pytest
from openpyxl import Workbook

TABLE = [["size", "day", "sold"], [1.234, datetime.date(2024, 1, 31), True], [950, "2 Mar 2024", False]]
EXPECTED = {"size": [1.234, 950], "day": ["2024-01-31", "2024-03-02"], "sold": ["TRUE", "FALSE"]}


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, data in parts.items():
            packed.writestr(name, data)
    return file.getvalue()


def edited(raw, old, new):
    with zipfile.ZipFile(io.BytesIO(raw)) as original:
        parts = {name: original.read(name) for name in original.namelist()}
    assert old in parts["xl/worksheets/sheet1.xml"]
    return archive({name: data.replace(old, new) for name, data in parts.items()})


def test_a_table_among_notes_keeps_the_rows_numbers(read, contents):
    rows = [
        [],
        [],
        [None, "Our", None, "notes"],
        *([None, *row] for row in TABLE),
        [],
        [None, None, "The end"],
    ]
    reading = read(workbook(flats=rows))
    assert contents(reading) == EXPECTED
    assert reading.header_row == 4
    assert any("row 8 ('The end')" in note for note in reading.notes)


def test_stored_numbers_are_never_ambiguous(read, contents):
    assert contents(read(workbook(flats=TABLE), decimal=",")) == EXPECTED


def test_sheets(read, contents, refusal):
    raw = workbook(
        cover=[["Our data"]], flats=TABLE, other=[["x", "y"], [1, 5], [7, "#N/A"], [2, 3]], blank=[]
    )
    assert (read(raw).sheet, read(raw).sheets) == ("flats", ("cover", "flats", "other", "blank"))
    assert contents(read(raw, sheet="other")) == {"x": [1, 7, 2], "y": [5, None, 3]}
    assert refusal(raw, sheet="flat") == "sheet: There is no sheet called 'flat'. The nearest is 'flats'."
    assert refusal(raw, sheet="blank") == "file: The sheet is empty."


def test_a_huge_declared_extent_does_no_harm(read, contents):
    assert contents(read(edited(workbook(flats=TABLE), b'ref="A1:C3"', b'ref="A1:XFD1048576"'))) == EXPECTED


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory limit.")
@pytest.mark.parametrize("cell", [b"XFD1048576", b"ZZ400000"])
def test_a_cell_in_a_far_corner_is_refused(refusal, cell):
    assert "stray cells" in refusal(edited(workbook(flats=TABLE), b'r="C3"', b'r="%s"' % cell))


def test_unpacked_size_is_capped(refusal):
    raw = archive({"xl/workbook.xml": bytes(251 * 1024 * 1024)})
    assert refusal(raw) == "file: The workbook unpacks to 251 MB, and the limit is 250 MB."


def test_what_is_no_workbook(refusal):
    assert "damaged" in refusal(workbook(flats=TABLE)[:900])
    assert "damaged" in refusal(archive({"xl/workbook.xml": "<nonsense"}))
    assert "damaged" in refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    assert "zip archive" in refusal(archive({"data.csv": "x,y\n1,2\n"}))


def test_open_document(read, contents):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(f"<table:table-row>{cell.format(x)}{cell.format(x * x)}</table:table-row>" for x in (2, 5))
    content = (
        f'<office:document-content><table:table table:name="s">{rows}</table:table></office:document-content>'
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<m/>"}
    assert contents(read(archive({**parts, "content.xml": content}))) == {
        "column_1": [2, 5],
        "column_2": [4, 25],
    }

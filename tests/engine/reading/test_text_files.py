"""One table, saved in the many ways that people save it."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descent_lab.engine.errors import InputError

CLEAN = """size,town,price
1.5,Zürich,1200.5
2.25,Paris,13000
3,Paris,950
4.5,Zürich,2100
"""
HEADER, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";")
SPACES = CLEAN.replace(",", " ")
EXPECTED = {
    "size": [1.5, 2.25, 3, 4.5],
    "town": ["Zürich", "Paris", "Paris", "Zürich"],
    "price": [1200.5, 13000, 950, 2100],
}


def each_line(template, text=CLEAN):
    return "".join(template.format(*line.split(",")) + "\n" for line in text.splitlines())


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": each_line('"{}",{},"{}"').replace(".", ","),
    "single spaces": SPACES,
    "spaces and decimal commas": SPACES.replace(".", ","),
    "aligned left": each_line("{:8}{:9}{}"),
    "aligned right": each_line("{:>6}{:>9}{:>9}"),
    "aligned with decimal commas": each_line("{:>6}{:>9}{:>9}").replace(".", ","),
    "aligned under a title": "Flats we saw in May\n\n" + each_line("{:>6}{:>9}{:>9}") + "\nSource: us\n",
    "aligned with a rule": each_line("{:8}{:9}{}", f"{HEADER}\n----,----,----\n{BODY}"),
    "spaces then a tab": each_line('{:8}"{}"\t{}'),
    "uneven tabs": CLEAN.replace(",", "\t").replace("Paris", "Paris\t"),
    "numpy header": "# " + SPACES,
    "numpy header with commas": "# " + CLEAN,
    "markdown": each_line("| {} | {} | {} |", f"{HEADER}\n---,:---,---:\n{BODY}"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + SEMICOLONS,
    "all quoted": each_line('"{}", "{}", "{}"'),
    "padded": each_line(" {} , {} , {} "),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "empty rows": "\n\n" + CLEAN.replace("950\n", "950\n\n  \n,,\n") + ",,\n,,\n",
    "empty columns": each_line(",{},,{},{},,"),
    "separator after data only": HEADER + "\n" + each_line("{},{},{},", BODY),
    "title": "Flats\n\n" + CLEAN,
    "title with commas": "Flats, May, 2024\n" + SEMICOLONS.replace(".", ","),
    "title as wide as the table": "Flats, houses, huts\n" + CLEAN,
    "padded title": "Flats,,\n,,\n" + CLEAN,
    "title over spaces": "The flats that we saw in May\n" + SPACES + "Prices are in francs, we think\n",
    "comments": "# Made by us, in May, for fun, at home\n# Rows: 4\n" + CLEAN + "# The end, 1, 2\n",
    "export details": "Rows,4\nExported,2024-01-02\n\n" + CLEAN,
    "group names": "Flat,,Money\n" + CLEAN,
    "units": f"{HEADER}\nm2,,$\n{BODY}",
    "units in brackets": f"{HEADER}\n(acres),(name),(francs)\n{BODY}",
    "totals": CLEAN + "Total,,17250.5\n",
    "notes below": CLEAN + "\nSource: our survey,,\nThanks to A, B, C, and D\n",
    "a credit as wide as the table": CLEAN + "Source: us, Paris, 2024\n",
    "header again": CLEAN.replace("3,Paris", f"{HEADER}\n3,Paris"),
    "letter case": CLEAN.replace("3,Paris", "3, PARIS ").replace("4.5,Zü", "4.5,Zu\u0308"),
}


@pytest.mark.parametrize("file", SAME_TABLE.values(), ids=SAME_TABLE)
def test_gives_the_same_table(read, contents, file):
    reading = read(file)
    assert contents(reading) == EXPECTED
    assert (reading.table.target, reading.table.task) == ("price", "regression")


@pytest.mark.parametrize(
    "file", [BODY, BODY.replace(",", ";").replace(".", ","), BODY.replace(",", " "), "Flats\n" + BODY]
)
def test_without_a_header_every_row_is_data(read, contents, file):
    reading = read(file)
    assert contents(reading) == dict(
        zip(["column_1", "column_2", "column_3"], EXPECTED.values(), strict=True)
    )
    assert reading.header_row == 0


def test_lines_left_out_are_named(read):
    reading = read("Flats\n\n" + CLEAN + "Total,,17250.5\n")
    assert reading.header_row == 3
    assert "Left out as text above the table: line 1 ('Flats')." in reading.notes
    assert "Left out as notes or totals below the table: line 8 ('Total 17250.5')." in reading.notes
    assert reading.preview[0] == ("1.5", "Zürich", "1200.5")


def test_a_column_filled_down_beside_the_notes_does_not_make_them_rows(read):
    rows = [*BODY.splitlines(), "Asking prices only,,", ",,Ask before use"]
    reading = read("\n".join([f"{HEADER},status", *(f"{row},checked" for row in rows)]))
    assert len(reading.table) == 4
    assert any("below the table: lines 6 and 7" in note for note in reading.notes)


def test_a_table_of_words_has_a_header_only_if_it_does_not_recur(read):
    rows = "x,o,yes\no,o,no\nx,x,no\no,x,yes\n"
    assert (len(read(rows).table), read(rows).header_row) == (4, 0)
    assert (len(read("a,b,won\n" + rows).table), read("a,b,won\n" + rows).header_row) == (4, 1)


@pytest.mark.parametrize("header", ["land,2021,2022", "land,0,1", "land,2021,total"])
def test_numbers_can_be_names(read, contents, header):
    assert list(contents(read(header + "\nPeru,5,6.5\nChad,7,9\nFiji,4,3\n"))) == header.split(",")


@pytest.mark.parametrize(
    "rows",
    [
        ["about 2,Paris,unknown"],
        [",Paris,"],
        ["NA,NA,NA"],
        ["7,,"],
        ["5,Paris"],
        ["2,Total,8", "3,Total,9"],
        ["?,Rome,?"],
    ],
)
def test_odd_rows_at_either_end_are_kept(read, rows):
    for lines in ([HEADER, *rows, BODY], [HEADER, BODY.strip(), *rows]):
        reading = read("\n".join(lines))
        assert (reading.header_row, len(reading.table)) == (1, 4 + len(rows))


def test_header_row_overrules_the_guess(read, contents, refusal):
    assert list(contents(read(BODY, header_row=2))) == ["2.25", "Paris", "13000"]
    assert contents(read(CLEAN, header_row=0))["column_2"][0] == "town"
    assert contents(read("junk,1,2\n" * 500 + CLEAN, header_row=501)) == EXPECTED
    assert refusal(CLEAN, header_row=40) == "header_row: There are no column names on line 40."


def test_names_come_out_unique_and_not_empty(read, contents):
    reading = read('a,,a,a_2," two\nlines ",<b>\n1,2,3,4,5,6\n7,9,8,3,1,2\n')
    assert list(contents(reading)) == ["a", "column_2", "a_3", "a_2", "two lines", "<b>"]


@pytest.mark.parametrize(
    "file", ["0,1\n1,3\n2,5\n", "a,b\n2001,2005\n1,3\n4,8\n", "2001,2005\n1999,2020\n2004,2000"]
)
def test_data_that_resembles_numbered_names_is_kept(read, file):
    assert len(read(file).table) == 3


@pytest.mark.parametrize(
    "around", ["{}", "Flats we saw in the spring  (2024)\n\n{}\nSource: our survey.  In francs"]
)
def test_aligned_cells_may_be_empty_or_hold_spaces(read, contents, around):
    file = """\
town name   floor area  price
New York    1.5         1,200
Paris                   13,000
San Jose    3           950
Rome        4
"""
    assert contents(read(around.format(file))) == {
        "town name": ["New York", "Paris", "San Jose", "Rome"],
        "floor area": [1.5, None, 3, 4],
        "price": [1200, 13000, 950, None],
    }


def test_a_printed_data_frame(read, contents):
    file = """\
   sepal length      town
0           5.1  New York
1           4.9      Rome
2           4.7      Rome
"""
    assert list(contents(read(file)).items())[1:] == [
        ("sepal length", [5.1, 4.9, 4.7]),
        ("town", ["New York", "Rome", "Rome"]),
    ]


def test_row_names_written_by_r(read, contents):
    assert contents(read('"x" "y"\n"a b" 5 2\n"c" 3 7\n')) == {
        "column_1": ["a b", "c"],
        "x": [5, 3],
        "y": [2, 7],
    }


@pytest.mark.parametrize("position", [0, 2, 900, 1999, 2000])
def test_a_row_with_too_many_cells_is_refused_with_its_line(refusal, position):
    rows = [f"{n},a,{n % 7}" for n in range(2000)]
    rows.insert(position, "1,a,2,5")
    assert f"Line {position + 2} has 4 cells, but the table has 3 columns" in refusal(
        "\n".join([HEADER, *rows])
    )


def test_unquoted_decimal_commas_are_refused(refusal):
    assert "Line 2 has 3 cells" in refusal("x,y\n1,2,5\n2,3,5\n3,4,5\n")


def test_a_short_row_is_named(read, contents, refusal):
    reading = read(CLEAN.replace("Paris,950", "Paris"))
    assert contents(reading)["price"] == [1200.5, 13000, None, 2100]
    assert any("Too few cells on line 4" in note for note in reading.notes)
    assert "Line 4 has 2 cells" in refusal(SPACES.replace("3 Paris", "Paris"))  # Which one is missing?


@pytest.mark.parametrize("count", [1, 2])
def test_an_open_quote_does_not_swallow_rows(refusal, count):
    assert "Line 3 opens a quote" in refusal(CLEAN.replace("Paris", '"Paris', count))


def test_lines_are_counted_through_quoted_line_breaks(refusal):
    assert "Line 5 has 4 cells" in refusal(
        CLEAN.replace("2.25,Paris", '2.25,"Pa\nris"').replace("950", "9,50")
    )


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.sampled_from(["a", "b c", "d, e", "f;g", 'h "i"', "j|k"]),
            st.integers(-(10**9), 10**9),
        ),
        min_size=1,
        max_size=30,
    ),
    separator=st.sampled_from(",;\t| "),
)
def test_whatever_the_csv_module_writes_comes_back(read, contents, rows, separator):
    rows = [*rows, (0.5, "a", 1), (1.5, "b c", 2)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("x", "kind", "y"), *rows])
    assert list(zip(*contents(read(file.getvalue())).values(), strict=True)) == rows


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(
    pieces=st.lists(
        st.sampled_from([*',,,;\t|"\n\n\n\n .-#$%(é0123', "  ", "NA", "ab", "1/2/2024"]), max_size=60
    ),
    header_row=st.sampled_from([None, None, 0, 2]),
)
def test_any_text_gives_a_sound_table_or_a_refusal(read, pieces, header_row):
    try:
        table = read("".join(pieces), header_row=header_row).table
    except InputError:
        return
    names = [column.name for column in table.columns]
    assert all(names)
    assert len(set(names)) == len(names)
    assert table.target in names
    assert {len(column.values) for column in table.columns} == {len(table)}

"""Numbers, dates and categories, however they are spelled."""

import pytest


@pytest.fixture
def column(read, contents):
    """Read cells as the column 'v'. Gives its values, and the notes about it."""

    def read_column(*cells, separator=",", **options):
        rows = (f'"{cell}"{separator}{row * row}' for row, cell in enumerate(cells))
        reading = read("\n".join([f"v{separator}y", *rows]), **options)
        return contents(reading)["v"], " ".join(note for note in reading.notes if "'v'" in note)

    return read_column


@pytest.mark.parametrize(
    "cells",
    [
        ("1234.5", "-20", "1e6"),
        ("1,234.50", "-20", "1,000,000"),
        ("1.234,5", "-20", "1.000.000"),
        ("1\u00a0234,5", "−20", "1\u202f000\u202f000"),
        ("1'234.5", "-20.", "+1'000'000"),
        ("1,234.5", "-20", "10,00,000"),
        ("$1,234.50", "-$20", "1000000"),
        ("$1,234.50", "($20.00)", "$ 1,000,000"),
        ("1.234,50 €", "-20 €", "1,0E+06 €"),
        ("1234.5 kg", "-20 kg", "1000000kg"),
        ("1234.5 m²", "20- m²", "1000000 m²"),
        ("1234.5%", "-20%", "1000000 %"),
        ("１２３４.５", "-20", "1000000"),
    ],
)
def test_spellings_of_numbers(column, cells):
    assert column(*cells)[0] == [1234.5, -20, 1e6]


def test_a_currency_becomes_the_unit(read):
    assert read("x,y\n5,£3\n7,£4.50\n").table.column("y").unit == "£"


@pytest.mark.parametrize("marker", ["", "NA", "?", "n/a", "NaN", "-", "null", "None", "#DIV/0!"])
def test_missing_numbers(column, marker):
    assert column("1.5", marker, "3")[0] == [1.5, None, 3]


def test_none_and_minus_are_real_categories(column):
    assert column("None", "-", "+", "NA", "?")[0] == ["None", "-", "+", None, None]


@pytest.mark.parametrize("slip", ["about 2", "inf", "1e999", "2k", "1_000", "1,2,3", "10³"])
def test_a_slip_among_numbers_is_missing_and_named(column, slip):
    values, notes = column("1.5", "7", slip, "3")
    assert values == [1.5, 7, None, 3]
    assert "line 4" in notes


@pytest.mark.parametrize(
    "cells", [("3 kg", "500 g", "2 kg", "40 g"), ("$3", "€5", "$2", "€4"), (*"0123" * 4, "4+", "4+")]
)
def test_numbers_on_no_one_scale_stay_categories(column, cells):
    values, notes = column(*cells)
    assert values == list(cells)
    assert "read as categories" in notes


def test_the_rest_of_the_column_settles_an_ambiguous_number(column):
    assert column("1,234", "0,125")[0] == [1.234, 0.125]
    assert column("1,234", "2.5") == ([1234, 2.5], "")
    assert column("1.234", "2.345") == ([1.234, 2.345], "")


def test_the_rest_of_the_file_settles_an_ambiguous_number(read, contents):
    assert contents(read("a;b;c\n1.200;1,234;0,5\n3.400;2,345;7,25\n")) == {
        "a": [1200, 3400],
        "b": [1.234, 2.345],
        "c": [0.5, 7.25],
    }


def test_an_ambiguous_number_is_named_and_the_option_settles_it(column):
    values, notes = column("950", "1,234")
    assert values == [950, 1234]
    assert "'1,234' on line 3 could be read two ways" in notes
    assert column("950", "1,234", decimal=",") == ([950, 1.234], "")
    assert "two ways" in column("950", "1.234", separator=";")[1]
    assert column("950", "1.234", separator=";", decimal=".") == ([950, 1.234], "")


@pytest.mark.parametrize(
    "cells",
    [
        ("31/01/2024", "02/03/2024"),
        ("1/31/2024", "3/2/2024"),
        ("31.01.24", "02.03.24"),
        ("2024/01/31", "2024-3-2"),
        ("31 Jan 2024", "2-Mar-24"),
        ("January 31, 2024", "2nd March 2024"),
        ("2024-01-31T00:00:00", "2024-03-02 12:00 AM"),
    ],
)
def test_spellings_of_dates(column, cells):
    assert column(*cells) == (["2024-01-31", "2024-03-02"], "")


def test_an_ambiguous_date_is_named_and_the_option_settles_it(column):
    assert (
        "'01/02/2024' on line 3 could have the day or the month first" in column("3/3/2024", "01/02/2024")[1]
    )
    assert column("3/3/2024", "01/02/2024", dates="month_first") == (["2024-03-03", "2024-01-02"], "")


def test_dates_as_numbers_are_days(column):
    assert column("1970-01-03", "", "1 Jan 1971 6:00 pm", kinds={"v": "number"})[0] == [2, None, 365.75]


def test_categories_take_their_commonest_spelling_and_are_sorted(read):
    reading = read("v,y\nrome.,1\nRome,5\n Rome ,2\nRome,2\nathens,7\nNew  York,3\nnew york,4\n")
    assert reading.table.column("v").categories == ("athens", "New York", "Rome")
    assert reading.table.column("v").values.tolist() == [2, 2, 2, 2, 0, 1, 1]
    assert any("count as one category" in note for note in reading.notes)


def test_numbers_as_categories(read, column):
    assert read("v,y\n10,1\n2,5\n2.0,3\n", kinds={"v": "category"}).table.column("v").categories == (
        "2",
        "10",
    )
    assert column("007", "7", kinds={"v": "category"})[0] == ["007", "7"]


def test_kinds_that_cannot_be_met_are_refused(column, refusal):
    assert column("a", "b", "3", kinds={"v": "number"})[0] == [None, None, 3]
    file = "town,y\nRome,1\nOslo,2\n"
    assert refusal(file, kinds={"town": "number"}) == "kinds: 'town' holds no numbers: line 2 has 'Rome'."
    assert "The nearest is 'town'" in refusal(file, kinds={"twon": "number"})


def test_a_spreadsheets_day_counts_are_dates_when_the_name_says_so(read, contents):
    file = "sale_date,price\n45322,45322\n,45000\n45353,45353\n"
    assert contents(read(file)) == {
        "sale_date": ["2024-01-31", None, "2024-03-02"],
        "price": [45322, 45000, 45353],
    }
    assert contents(read(file, kinds={"sale_date": "number"}))["sale_date"] == [45322, None, 45353]


def test_thousands_commas_in_a_file_of_decimal_commas(read, contents):
    file = "hundreds;units;unsure;sure\n1,360;1,125;1,692;0,5\n950;2;1,559;2\n"
    reading = read(file)
    assert contents(reading) == {
        "hundreds": [1360, 950],
        "units": [1.125, 2],
        "unsure": [1.692, 1.559],
        "sure": [0.5, 2],
    }
    for cell in ("1,360", "1,125", "1,692"):
        assert any(f"'{cell}' on line 2 could be read two ways" in note for note in reading.notes)
    settled = contents(read(file, decimal="."))
    assert (settled["unsure"], settled["sure"]) == ([1692, 1559], [0.5, 2])


@pytest.mark.parametrize("wild", [75, -999])
def test_a_number_far_from_the_rest_is_kept_and_noted(column, wild):
    values, notes = column(*[6, 7.5, 8, 9] * 6, wild)
    assert values[-1] == wild
    assert f"1 value far from the rest, such as {wild} on line 26" in notes


@pytest.mark.parametrize("cells", [[1.2**n for n in range(200)], [0] * 40 + [1], [1, 2, 3, 900]])
def test_long_tails_rare_flags_and_short_columns_are_not_called_wild(column, cells):
    assert "far from the rest" not in column(*cells)[1]

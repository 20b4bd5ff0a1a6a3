"""Default features, target and task, for files and for columns from Python."""

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from descent_lab.engine.errors import InputError
from descent_lab.engine.reading import ReadOptions, table_from_columns

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(2, 30))


@pytest.mark.parametrize(
    ("name", "values", "usable"),
    [
        ("n", range(1, 31), False),
        ("n", RANDOM.permutation(30) + 100, False),
        ("customerID", RANDOM.integers(10**6, size=30), False),
        ("Sample Number", [*range(15)] * 2, False),
        ("who", [f"person {n}" for n in range(30)], False),
        ("first_name", [f"person {n % 10}" for n in range(30)], False),
        ("same", [4] * 29 + [None], False),
        ("nothing", [None] * 30, False),
        ("year", range(1990, 2020), True),
        ("paid", RANDOM.integers(10**6, size=30), True),
        ("index", X * 2, True),
        ("shop_id", [1, 2, 3] * 10, True),
        ("town", [f"town {n % 10}" for n in range(30)], True),
    ],
)
def test_which_columns_are_features(name, values, usable):
    reading = table_from_columns({name: values, "x": X, "y": Y})
    assert reading.table.column(name).usable == usable
    assert any(f"'{name}'" in note and "not a feature" in note for note in reading.notes) != usable


def test_yes_and_y_are_one_class_and_rare_dates_are_no_feature(read):
    rows = [f"2026-03-{row % 28 + 1:02},{row}.5,{['Y', 'Yes', 'no', 'N'][row % 4]}" for row in range(120)]
    table = read("\n".join(["date,hours,passed", *rows])).table
    assert (len(table.column("passed").categories), table.column("date").usable) == (2, False)


def test_counting_is_data_when_there_is_nothing_else():
    assert table_from_columns({"x": range(30), "y": Y}).table.column("x").usable


def test_the_target_is_the_last_column_that_suits():
    columns = {
        "x": X,
        "kind": ["a", "b"] * 15,
        "y": Y,
        "day": ["2024-01-01", "2024-01-02"] * 15,
        "sparse": [1.5, 2.5] + [None] * 28,
        "id": range(30),
    }
    assert table_from_columns(columns).table.target == "y"
    assert table_from_columns(columns, ReadOptions(task="classification")).table.target == "kind"
    assert table_from_columns(columns, ReadOptions(target="kind")).table.task == "classification"


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("won", [0, 1] * 15, "classification"),
        ("won", [True, False] * 15, "classification"),
        ("label", [0, 1, 2] * 10, "classification"),
        ("children", [0, 1, 2] * 10, "regression"),
        ("label", Y, "regression"),
    ],
)
def test_default_task(name, values, task):
    assert table_from_columns({"x": X, name: values}).table.task == task


def test_rows_without_a_target_are_kept_and_counted(read):
    reading = read("x,y\n5,1.5\n3,\n8,NA\n1,2\n")
    assert len(reading.table) == 4
    assert "Training leaves out 2 rows with no 'y'." in reading.notes


def test_impossible_choices_name_their_field(refusal):
    file = "x,town,none\n5,Rome,\n3,Oslo,\n"
    assert refusal(file, target="twon").startswith("target: There is no column called 'twon'")
    assert refusal(file, target="none").startswith("target: 'none' has no values")
    assert refusal(file, target="town", task="regression").startswith("task: Regression predicts numbers")
    with pytest.raises(ValidationError):
        ReadOptions(header=1)


def test_a_data_frame_reads_like_its_csv(read, contents):
    frame = pd.DataFrame(
        {
            "x": [1.234, np.nan, 2.5],
            "count": pd.array([4, None, 9], dtype="Int64"),
            "day": pd.to_datetime(["2024-01-31", None, "2024-03-02"]),
            "town": ["Rome", None, "rome "],
            "won": [True, False, True],
        }
    )
    assert contents(table_from_columns(frame)) == contents(read(frame.to_csv(index=False)))
    assert contents(table_from_columns(frame))["day"] == ["2024-01-31", None, "2024-03-02"]


def test_arrays_are_copied_and_infinities_are_missing(contents):
    x = np.array([1.5, np.inf, 4.0])
    reading = table_from_columns({"x": x, "y": np.array([3, 1, 7])})
    x[0] = 9
    assert contents(reading)["x"] == [1.5, None, 4]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({}, "no columns"),
        ({"x": [1, 2], "y": [1, 2, 3]}, "'y' has 3 rows, but 'x' has 2"),
        ({"x": np.ones((2, 2)), "y": [1, 2]}, "one value for each row"),
        ({"x": np.ones(500_001), "y": np.ones(500_001)}, "500,000 rows"),
    ],
)
def test_columns_that_are_no_table(columns, cause):
    with pytest.raises(InputError, match=cause):
        table_from_columns(columns)

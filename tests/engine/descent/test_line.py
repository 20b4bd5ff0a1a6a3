import numpy as np
import pytest

from descent_lab.engine.descent import critical_rate, has_converged, line_of, weights_for
from descent_lab.engine.spec import Adjustment
from descent_lab.engine.table import Column, Table
from support.descent import FULL, HOUSES, LINE, columns, watched
from support.runs import start, train

TEXTBOOK = {"hidden": [], "standardize": False, "init": "zeros", "split": [1, 0, 0]} | FULL


@pytest.fixture(scope="module")
def towns():
    """Unscaled and far from the origin, as in the usual first exercise."""
    chance = np.random.default_rng(0)
    people = 5 + chance.exponential(3.2, 97)
    return Table((Column("people", people), Column("profit", 1.2 * people - 4 + 3 * chance.normal(size=97))))


def test_1500_steps_follow_the_textbook_recurrence(towns):
    x, y = (column.values for column in towns.columns)
    w = b = 0.0
    for _ in range(1500):
        miss = w * x + b - y
        w, b = w - 0.005 * 2 * np.mean(miss * x), b - 0.005 * 2 * np.mean(miss)
    now = line_of(train(table=towns, learning_rate=0.005, epochs=1500, **TEXTBOOK)).now
    assert np.abs(now.w * x + now.b - (w * x + b)).max() < 0.002


def test_a_longer_run_reaches_least_squares(towns):
    line = line_of(train(table=towns, learning_rate=0.005, epochs=20_000, **TEXTBOOK))
    expected = np.polyfit(*(column.values for column in towns.columns), 1)
    assert [line.least_squares.w, line.least_squares.b] == pytest.approx(expected, rel=1e-5)
    assert [line.now.w, line.now.b] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "fields",
    [
        LINE,
        LINE | {"standardize": False, "init": "zeros"},
        HOUSES | {"standardize": False},
        LINE | {"optimizer": "momentum"},
        LINE | {"l2": 0.3},
        {"dataset": "ames", "hidden": [], "samples": 300, "features": ["sqft", "bin(year,5)", "beds"]},
    ],
)
def test_the_critical_rate_is_where_descent_diverges(fields):
    rate = critical_rate(start(**fields))
    ends = [train(learning_rate=share * rate, epochs=1500, **fields, **FULL).status for share in (0.99, 1.01)]
    assert ends == ["finished", "diverged"]


@pytest.mark.parametrize(
    "fields", [{"dataset": "line"}, {"hidden": []}, LINE | {"loss": "mae"}, LINE | {"optimizer": "adam"}]
)
def test_other_models_have_no_critical_rate(fields):
    assert critical_rate(start(**fields)) is None


@pytest.mark.parametrize(
    "fields", [{"dataset": "line"}, LINE | {"features": ["x1^2"]}, {"hidden": [], "features": ["x1"]}]
)
def test_other_models_are_not_lines(fields):
    assert line_of(start(**fields)) is None


def test_a_line_is_set_and_read_in_the_datas_own_units():
    trainer = start(**HOUSES)
    trainer.adjust(Adjustment(weights=weights_for(trainer, 100, 50_000)))
    (x, y), now = columns(trainer, "sqft"), line_of(trainer).now
    assert (now.w, now.b, now.loss) == pytest.approx(
        (100, 50_000, np.mean((100 * x + 50_000 - y) ** 2)), rel=1e-5
    )


def test_an_outlier_pulls_squared_error_far_more_than_absolute_error():
    fields = LINE | FULL | {"samples": 40, "epochs": 2000}
    outlier = line_of(start(**fields)).outlier

    def pull(loss):
        return (
            line_of(train(loss=loss, **fields)).now.w
            - line_of(train(loss=loss, drawn=[outlier], **fields)).now.w
        )

    assert pull("mse") > 0.15
    assert abs(pull("mae")) < pull("mse") / 4


@pytest.mark.parametrize(
    ("epochs", "fields", "converged"),
    [
        (300, LINE | FULL, True),
        (10, LINE | FULL, False),
        (0, LINE | FULL, False),
        (300, LINE | FULL | {"learning_rate": 1e-5}, False),
        (300, LINE | {"batch_size": 1, "learning_rate": 0.1}, False),
        (
            300,
            HOUSES | FULL | {"standardize": False, "learning_rate": 1e-7},
            False,
        ),  # w is done, b has barely begun.
        (300, LINE | FULL | {"learning_rate": 3}, False),
    ],
)
def test_convergence_means_rest_not_crawling_or_jitter(epochs, fields, converged):
    timeline = watched(epochs, **fields)
    assert has_converged(timeline) is converged
    assert timeline.trainer.status != "finished"

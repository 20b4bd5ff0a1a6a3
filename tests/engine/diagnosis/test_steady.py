"""The verdicts that someone watching a live run sees."""

from itertools import groupby

import pytest

from descent_lab.engine.diagnosis import Steady, diagnose
from descent_lab.engine.spec import Adjustment
from support.runs import start, train

BORDERLINE = [
    {"dataset": "wave"},
    {"dataset": "spiral", "optimizer": "adam", "hidden": [8, 8]},
    {"learning_rate": 1, "noise": 0.2},
    {"dataset": "sacramento"},
]


def watch(epochs_per_reading, readings=200, rare=False, **fields):
    """How long each verdict stayed up, as (kind, readings): with `Steady`, and without."""
    trainer, steady, shown, raw = start(epochs=10**6, **fields), Steady(), [], []
    for reading in range(readings):
        trainer.advance((int(reading * epochs_per_reading), 0))
        shown.append(steady.update(trainer, moving=True, rare=rare).kind)
        raw.append(diagnose(trainer).kind)
    return [[(kind, len(list(group))) for kind, group in groupby(kinds)] for kinds in (shown, raw)]


@pytest.mark.parametrize("epochs_per_reading", [1, 15, 200])
def test_the_default_run_tells_one_story(epochs_per_reading):
    shown, _ = watch(epochs_per_reading, readings=400 // epochs_per_reading + 10)
    kinds = [kind for kind, _ in shown]
    assert kinds == ["too_early", "learning", "good_fit"] or (
        epochs_per_reading > 100 and kinds == ["too_early", "good_fit"]
    )


@pytest.mark.parametrize("epochs_per_reading", [0.25, 15])
def test_a_borderline_run_does_not_flicker(epochs_per_reading):
    watched = [watch(epochs_per_reading, seed=seed, **fields) for fields in BORDERLINE for seed in range(2)]
    assert min(length for _, raw in watched for _, length in raw[1:-1]) < 6
    assert min(length for shown, _ in watched for _, length in shown[1:-1]) >= 6


def test_rare_readings_change_the_verdict_in_fewer_of_them():
    usual, rare = (dict(watch(15, readings=40, rare=rare)[0]) for rare in (False, True))
    assert rare["good_fit"] > usual["good_fit"]


def test_divergence_shows_at_once():
    trainer, steady = start([{"epoch": 50, "learning_rate": 10}], dataset="wave"), Steady()
    trainer.advance((50, 0))
    steady.update(trainer, moving=True)
    assert steady.update(trainer.run(), moving=True).kind == "diverged"


def test_a_pause_a_rewind_and_a_change_each_get_a_fresh_verdict():
    def primed():
        steady = Steady()
        assert steady.update(train(epochs=300), moving=True).kind == "good_fit"
        return steady

    earlier = start(epochs=300)
    earlier.advance((20, 0))
    assert primed().update(earlier, moving=True) == diagnose(earlier)

    steady = Steady()
    assert steady.update(earlier, moving=True).kind == "learning"
    earlier.advance((290, 0))
    assert steady.update(earlier, moving=True).kind == "learning"
    assert steady.update(earlier, moving=False).kind == "good_fit"
    earlier.adjust(Adjustment(dropout=0.5))
    assert steady.update(earlier, moving=True).kind == "too_early"

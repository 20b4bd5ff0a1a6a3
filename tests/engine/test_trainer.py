import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descent_lab.engine import bookmark
from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import Adjustment
from descent_lab.engine.timeline import MAX_CHECKPOINTS, Timeline
from descent_lab.engine.trainer import Trainer
from support.runs import assert_same_run, start, train, validation

BUSY = {"optimizer": "adam", "dropout": 0.2, "noise": 0.3, "samples": 100, "batch_size": 7}
CHANGES = [
    {"epoch": 3, "batch": 2, "learning_rate": 0.1, "batch_size": 4},
    {"epoch": 9, "optimizer": "momentum", "l1": 0.001},
    {"epoch": 14, "batch": 1, "weights": {3: 0.5}},
    {"epoch": 20, "weights": {0: -1}, "dropout": 0},
]
OVERFIT = {"samples": 200, "noise": 0.4, "hidden": [32, 32], "activation": "relu", "optimizer": "adam"}


@given(st.lists(st.sampled_from(["batch", "epoch", "burst", "fork"]), max_size=60))
def test_the_pace_never_changes_the_numbers(moves):
    trainer = start(CHANGES, epochs=30, **BUSY)
    for move in moves:
        if move == "batch":
            trainer.step_batch()
        elif move == "epoch":
            trainer.step_epoch()
        elif move == "burst":
            trainer.advance((30, 0), seconds=1e-6)
        else:
            trainer = trainer.fork()
    assert_same_run(trainer.run(), train(CHANGES, epochs=30, **BUSY))


def bookmark_at(moment):
    timeline = Timeline(start(CHANGES, epochs=30, **BUSY))
    timeline.advance(moment, seconds=9)
    timeline.mark()
    timeline.advance((30, 0), seconds=9)
    marked = next(checkpoint for checkpoint in timeline.checkpoints if checkpoint.moment == moment)
    return bookmark.write(marked, timeline.tip.history.points)


@pytest.mark.parametrize("moment", [(3, 2), (9, 0), (14, 3), (20, 0), (25, 1)])
def test_a_bookmark_skips_the_replay_and_changes_no_number(moment):
    timeline = Timeline(start(CHANGES, epochs=40, **BUSY))
    bookmark.skip_ahead(timeline, bookmark_at(moment), (28, 0))
    assert timeline.trainer.moment == moment
    assert_same_run(timeline.trainer.run(), train(CHANGES, epochs=40, **BUSY))
    timeline.seek((2, 0))
    assert np.array_equal(timeline.trainer.parameters, train(epochs=2, **BUSY).parameters)


@pytest.mark.parametrize(
    ("changes", "fields", "goal"),
    [(CHANGES, {"seed": 1}, 30), (CHANGES[1:], {}, 30), (CHANGES, {}, 15), (CHANGES, {"epochs": 15}, 30)],
)
def test_a_bookmark_from_another_run_or_past_the_goal_is_ignored(changes, fields, goal):
    timeline = Timeline(start(changes, **BUSY | fields))
    bookmark.skip_ahead(timeline, bookmark_at((16, 0)), (goal, 0))
    assert timeline.trainer.moment == (0, 0)


ADJUSTMENTS = [{"learning_rate": 0.01}, {"optimizer": "sgd"}, {"optimizer": "adam"}, {"batch_size": 50}]
ADJUSTMENTS += [{"weights": {1: 2}}, {"weights": {2: -1}}]


@given(st.lists(st.sampled_from(["batch", "epoch", "back", *ADJUSTMENTS]), max_size=30))
def test_whatever_is_done_by_hand_replays_from_spec_and_changes(moves):
    timeline = Timeline(start(epochs=40, **BUSY))
    for move in moves:
        epoch, batch = timeline.trainer.moment
        if move == "back":
            timeline.seek((epoch // 2, 0))
        elif isinstance(move, str):
            timeline.advance((epoch, batch + 1) if move == "batch" else (epoch + 1, 0), seconds=9)
        else:
            timeline.adjust(Adjustment.parse(move))
    live = timeline.trainer
    replay = Trainer(live.spec, live.changes)
    replay.advance(live.moment)
    assert_same_run(live, replay)
    assert_same_run(live.run(), replay.run())


def test_a_change_alters_only_what_follows():
    plain, changed = train(epochs=20), train([{"epoch": 10, "learning_rate": 0.3}], epochs=20)
    same = (plain.history.rows() == changed.history.rows()).all(axis=1)
    assert list(same) == [True] * 11 + [False] * 10


def test_every_row_is_used_once_an_epoch_in_a_new_order():
    trainer = start(samples=50, batch_size=10)
    orders = []
    for _ in range(2):
        trainer.step_epoch()
        orders.append(list(trainer.shuffled_rows()[1]))
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(25))
    assert orders[0] != orders[1]
    assert trainer.clock["step"] == 6  # The short last batch counts.


def test_the_network_never_changes_the_data_nor_the_data_seed_the_weights():
    one = start()
    np.testing.assert_array_equal(
        one.problem.training.values, start(hidden=[9], data_seed=0, seed=5).problem.training.values
    )
    np.testing.assert_array_equal(one.parameters, start(data_seed=5).parameters)
    assert not np.array_equal(one.parameters, start(data_seed=0, seed=5).parameters)


@pytest.mark.parametrize("rate", [1.3, 3, 1e6])
@pytest.mark.parametrize("by_batch", [False, True])
def test_divergence_keeps_the_last_good_state(rate, by_batch):
    fields = {"dataset": "plane", "hidden": [], "changes": [{"epoch": 4, "learning_rate": rate}]}
    trainer = start(**fields)
    while trainer.status == "running":
        trainer.step_batch() if by_batch else trainer.step_epoch()
        assert np.isfinite(validation(trainer).loss)
    assert trainer.status == "diverged"
    losses = trainer.history.rows()[:, 1]
    assert losses.max() < 1e6 * losses[0]
    np.testing.assert_array_equal(trainer.parameters, train(**fields, epochs=trainer.epoch).parameters)


def test_patience_stops_and_restores_the_best_weights():
    trainer = train(patience=15, **OVERFIT)
    losses = trainer.history.rows()[:, 2]
    assert trainer.status == "stopped_early"
    assert trainer.best_epoch == losses.argmin() == trainer.epoch - 15
    assert validation(trainer).loss == losses.min()
    np.testing.assert_array_equal(trainer.parameters, train(epochs=trainer.best_epoch, **OVERFIT).parameters)


def test_history_is_whole_to_2000_epochs_and_thin_beyond():
    epochs = train(epochs=100_001, samples=8, hidden=[]).history.curves().epoch
    assert epochs[:2001] == list(range(2001))
    assert epochs[-1] == 100_001
    assert len(epochs) < 3500
    assert (np.diff(epochs) > 0).all()


def test_scrubbing_equals_a_fresh_run_with_bounded_checkpoints():
    timeline = Timeline(start(CHANGES, epochs=3000, **BUSY))
    while timeline.trainer.status == "running":
        timeline.advance((timeline.trainer.epoch + 7, 0))
        assert len(timeline.checkpoints) <= MAX_CHECKPOINTS
    for epoch in (2999, 0, 14, 15, 20, 2345, 700, 701, 3, 3000):
        assert timeline.seek((epoch, 0))
        assert_same_run(timeline.trainer, train(CHANGES, epochs=epoch, **BUSY))


def test_a_hand_edit_that_overflows_is_refused_and_changes_nothing():
    trainer = train(dataset="plane", hidden=[1, 1, 1], activation="linear", epochs=2)
    before = trainer.fork()
    with pytest.raises(InputError, match="too large"):
        trainer.adjust(Adjustment(weights=dict.fromkeys(range(trainer.network.size), 1e12)))
    with pytest.raises(InputError, match="no parameter 99"):
        trainer.adjust(Adjustment(weights={99: 1}))
    assert_same_run(trainer, before)
    assert trainer.changes == []


def test_the_work_limit_allows_each_stated_extreme_but_not_all_at_once():
    start(epochs=1_000_000).check_work()
    start(hidden=[128] * 8, samples=100_000, epochs=10).check_work()
    with pytest.raises(InputError, match="epochs would fit"):
        start(hidden=[128] * 8, samples=100_000, epochs=1_000_000).check_work()

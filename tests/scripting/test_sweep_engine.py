import json
import pickle
from concurrent.futures import Executor, Future

import numpy as np
import pytest

import descent_lab
from descent_lab.engine.errors import InputError
from descent_lab.engine.sweep import PRESETS, Plan, SweepRequest, sweep_figure
from descent_lab.engine.sweep.summary import Outcome, SweepCell, best_of
from support import runs


def medians(results, part="validation_loss"):
    return np.array([getattr(cell, part).median for cell in results.cells], float)


def test_cells_hold_the_quartiles_of_the_very_runs():
    results = descent_lab.sweep(vary={"l2": [0, 0.01], "hidden": [[2], [3]]}, seeds=6, epochs=20, seed=7)
    assert [tuple(cell.values.values()) for cell in results.cells] == [
        (0, [2]),
        (0, [3]),
        (0.01, [2]),
        (0.01, [3]),
    ]
    for cell in results.cells:
        losses = [
            runs.validation(runs.train(epochs=20, seed=seed, **cell.values)).loss for seed in range(7, 13)
        ]
        assert [run.validation_loss for run in cell.runs] == losses
        spread = cell.validation_loss
        np.testing.assert_allclose(
            [spread.q1, spread.median, spread.q3], np.quantile(losses, [0.25, 0.5, 0.75])
        )
    assert results.summary.best == medians(results).argmin()
    assert results.run().validation.loss == results.best.runs[results.best.typical].validation_loss


def test_any_executor_gives_the_same_results():
    class Faraway(Executor):
        def submit(self, job, task):
            future = Future()
            future.set_result(pickle.loads(pickle.dumps(job(pickle.loads(pickle.dumps(task))))))
            return future

    request = {"vary": {"epochs": [5, 15_000]}, "seeds": 2}  # The long runs take several slices on threads.
    assert descent_lab.sweep(**request, executor=Faraway()).cells == descent_lab.sweep(**request).cells


def test_diverged_runs_are_counted_and_shown():
    results = descent_lab.sweep(preset="learning_rate", vary={"learning_rate": [0.01, 0.4, 10]})
    steady, risky, lost = results.cells
    assert steady.diverged == 0 < risky.diverged < lost.diverged == 15
    assert lost.validation_loss.median is None
    (marks,) = (trace for trace in results.figure().data if trace.name == "Diverged")
    assert (marks.customdata, marks.text) == ((1, 2), (f"{risky.diverged}/15", "15/15"))


def test_a_lucky_survivor_does_not_make_its_cell_the_best():
    def cell(*losses):
        outcomes = [
            Outcome(
                fields={}, status="finished" if loss else "diverged", train_loss=loss, validation_loss=loss
            )
            for loss in losses
        ]
        return SweepCell.of({}, outcomes)

    assert best_of([cell(0.1, None, None), cell(0.5, 0.5, 0.5), cell(0.2, 0.6, None)]) == 1
    assert best_of([cell(0.1, None, None)]) is None


def test_unlike_losses_are_not_ranked():
    common = {"dataset": "wave", "epochs": 5, "seeds": 1}
    assert descent_lab.sweep(vary={"loss": ["mse", "mae"]}, **common).best is None
    assert descent_lab.sweep(vary={"l2": [0, 0.1]}, **common).best is not None


def test_a_seed_whose_rows_cannot_train_is_counted():
    data = {"a": [5.0] + [None] * 9, "b": range(10), "y": [0.5 * row for row in range(10)]}
    seed = next(s for s in range(20) if 0 in training_row_ids(data, s))
    (cell,) = descent_lab.sweep(
        vary={"l2": [0]}, seeds=12, data=data, features=["a"], seed=seed, epochs=1
    ).cells
    assert 0 < cell.failed < 12
    assert "empty in every training row" in next(run.error for run in cell.runs if run.error)


def training_row_ids(data, seed):
    problem = descent_lab.train(data=data, features=["b"], seed=seed, epochs=0)._kept.problem
    return problem.row_ids[: problem.training.size]


def test_stopping_keeps_the_runs_that_are_done():
    results = descent_lab.sweep(vary={"l2": [0, 0.1]}, seeds=1000, progress=lambda done, _: done > 0)
    assert results.status == "cancelled"
    assert 0 < len(results.records) < 2000


@pytest.mark.parametrize(
    ("request_", "field", "cause"),
    [
        ({"vary": {}}, "vary", "one or two"),
        ({"vary": {"l1": [0], "l2": [0], "seed": [0]}}, "vary", "not 3"),
        ({"vary": {"dropot": [0]}}, "vary.dropot", "'dropout'"),
        ({"vary": {"l2": []}}, "vary.l2", "at least one"),
        ({"vary": {"l2": [0, -1], "dropout": [0.5]}}, "vary.l2", "l2 = -1, dropout = 0.5"),
        ({"vary": {"features": [["x1"], ["x9"]]}}, "vary.features", 'features = ["x9"]'),
        ({"spec": {"loss": "log"}, "vary": {"dataset": ["xor", "wave"]}}, "spec.loss", 'dataset = "wave"'),
        (
            {"vary": {"l2": [0, 1]}, "seeds": 50_000},
            "seeds",
            "100,000 runs (2 cells × 50,000 seeds), and the limit",
        ),
        ({"vary": {"l2": [0] * 40, "l1": [0] * 40}, "seeds": 1}, "vary", "1,600 cells"),
        ({"spec": {"epochs": 10**6}, "vary": {"l2": [0, 1]}, "seeds": 500}, "seeds", "the limit is 3e+13"),
        ({"vary": {"erased": [[*range(9000)]]}, "seeds": 1000}, "vary", "shorter values"),
        ({"vary": {"l2": [0]}, "axes": {"l2": {"labels": [1, 2]}}}, "axes.l2.labels", "each of the 1"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(request_, field, cause):
    with pytest.raises(InputError) as refusal:
        Plan(SweepRequest.parse(request_))
    assert refusal.value.field == field
    assert cause in refusal.value.cause


def test_the_limit_leaves_room_for_thousands_of_default_runs():
    assert Plan(SweepRequest(vary={"l2": [0, 0.1]}, seeds=5000)).size == 10_000


@pytest.mark.parametrize("name", sorted(PRESETS.keys() - {"rows"}))
def test_ready_made_sweeps_give_a_u(name):
    results = descent_lab.sweep(preset=name, seed=100)  # Not the seeds that they were tuned on.
    validation, best = np.nan_to_num(medians(results), nan=np.inf), results.summary.best
    assert min(validation[0], validation[-1]) > 1.15 * validation[best]
    training = medians(results, "train_loss")
    if name in ("degree", "units"):
        assert training[0] > training[best] > training[-1]
    if name in ("l1", "l2", "dropout"):
        assert training[0] < training[best] < training[-1]
    assert (results.cells[-1].diverged > 0) == (name == "learning_rate")


def test_more_rows_close_the_gap_on_the_same_validation_rows():
    results = descent_lab.sweep(preset="rows", seed=100)
    gaps = medians(results) - medians(results, "train_loss")
    assert (np.diff(gaps) < 0).all()
    assert gaps[-1] < gaps[0] / 10
    problems = [runs.start(**results.summary.spec, **cell.values).problem for cell in results.cells]
    np.testing.assert_allclose([p.training.size for p in problems], results.summary.axes[0].positions, atol=1)
    assert len({tuple(p.row_ids[p.training.size :]) for p in problems}) == 1


def test_the_heatmap_puts_each_cell_in_its_place():
    results = descent_lab.sweep(
        vary={"l2": [0, 0.01, 0.1], "activation": ["relu", "tanh"]}, seeds=1, epochs=5
    )
    figure = results.figure()
    cell = results.cells[figure.data[0].customdata[1][2]]
    assert cell.values == {"l2": 0.1, "activation": "tanh"}
    assert 10 ** figure.data[0].z[1][2] == pytest.approx(cell.validation_loss.median)
    assert (figure.layout.xaxis.ticktext[2], figure.layout.yaxis.ticktext[1]) == ("0.1", "tanh")


@pytest.mark.parametrize("more", [{}, {"l2": [0]}])
def test_users_text_stays_text(more):
    data = {"<a href=x>": range(20), "y": [row / 3 for row in range(20)]}
    vary, axes = {"features": [["`<a href=x>`"]], **more}, {"features": {"label": "<i>"}}
    results = descent_lab.sweep(vary=vary, seeds=1, axes=axes, data=data, epochs=1)
    text = json.dumps(sweep_figure(results.summary), allow_nan=False)
    assert "&lt;a href" in text
    assert "<a href" not in text
    assert "<i>" not in text

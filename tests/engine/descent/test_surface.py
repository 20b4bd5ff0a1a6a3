import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descent_lab.engine import descent
from descent_lab.engine.descent import Access, CurveRequest, SurfaceRequest, Unwanted, curve
from descent_lab.engine.errors import InputError
from support import reference
from support.descent import FULL, HOUSES, LINE, columns, watched
from support.runs import start, train

MODELS = [
    LINE,
    HOUSES,
    {},
    {"hidden": [], "features": ["x1"]},
    {"dataset": "wave", "activation": "relu"},
    {"dataset": "tictactoe", "hidden": [2]},
    {"dataset": "rings", "wide": ["bin(x1,3)"], "dropout": 0.5},
]


def surface(timeline, access=None, **request):
    return descent.surface(timeline, SurfaceRequest.parse(request), access)


def true_loss(trainer, parameters):
    return reference.loss(trainer, parameters, trainer.problem.training)


@pytest.mark.parametrize("fields", [{}, {"standardize": False, "learning_rate": 1e-7, "init": "zeros"}])
def test_a_lines_surface_is_the_exact_bowl(fields):
    timeline = watched(20, **HOUSES, **fields)
    bowl, (x, y) = surface(timeline), columns(timeline.trainer, "sqft")
    w, b = np.meshgrid(bowl.x, bowl.y)
    np.testing.assert_allclose(
        bowl.loss, np.mean((w[..., None] * x + b[..., None] - y) ** 2, axis=-1), rtol=1e-4
    )
    assert np.min(bowl.loss) == pytest.approx(
        np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2), rel=1e-4
    )
    assert (bowl.exact, bowl.share) == (True, pytest.approx(1))
    assert (np.array(bowl.path) > [bowl.x[0], bowl.y[0]]).all()
    assert (np.array(bowl.path) < [bowl.x[-1], bowl.y[-1]]).all()


def test_a_two_parameter_classifier_is_framed_to_hold_its_minimum():
    losses = np.array(surface(watched(0, dataset="blobs", noise=1, hidden=[], features=["x1"])).loss)
    assert losses[1:-1, 1:-1].min() == losses.min()


def test_a_slice_of_a_network_equals_direct_evaluation():
    timeline = watched(30, dataset="penguins")
    trainer, plane = timeline.trainer, surface(timeline, parameters=[7, 2], cells=6)
    for row, column in np.ndindex(6, 6):
        parameters = trainer.parameters.astype(float)
        parameters[[7, 2]] = plane.x[column], plane.y[row]
        assert plane.loss[row][column] == pytest.approx(true_loss(trainer, parameters), rel=1e-3)
    assert not plane.exact
    assert plane.share < 0.5 < surface(timeline, plane="path").share


def test_the_path_is_the_runs_own_with_its_changes():
    changes = [{"epoch": 1, "learning_rate": 0.2}, {"epoch": 1, "batch": 5, "weights": {3: 2.0}}]
    replay, steps = start(changes), []
    for _ in range(41):
        steps.append(replay.parameters[[3, 4]].tolist())
        replay.step_batch()
    assert surface(watched(2, changes), parameters=[3, 4]).path == steps


def test_three_seeds_end_in_separate_valleys():
    plane = surface(watched(300), plane="seeds")
    for seed, mark in zip((1, 2), plane.marks, strict=True):
        assert mark.loss == pytest.approx(train(seed=seed, data_seed=0).history.last[0, 1], rel=1e-5)
    row, midway = np.abs(plane.y).argmin(), np.abs(np.array(plane.x) - plane.marks[0].at[0] / 2).argmin()
    assert plane.loss[row][midway] > 3 * max(plane.here.loss, plane.marks[0].loss)


def test_a_long_run_is_replayed_only_so_far():
    timeline = watched(3000, samples=40)
    plane = descent.surface(timeline, SurfaceRequest(), work=1e6)
    assert plane.path_epochs[-2] < 100
    assert plane.path_epochs[-1] == 3000
    assert "run is long" in plane.notes[0]
    assert len(surface(timeline).path) < 300


def test_a_run_with_no_steps_gets_two_parameters():
    plane = surface(watched(0), plane="path")
    assert (plane.plane, plane.share, len(plane.path)) == ("parameters", None, 1)


def test_a_diverged_path_does_not_stretch_the_frame():
    plane = surface(watched(500, learning_rate=1.2, **LINE, **FULL))
    assert "diverged" in plane.notes[0]
    assert plane.x[-1] < 20 < np.abs(plane.path).max()


def test_the_cloud_shrinks_as_the_batch_grows():
    clouds = [surface(watched(0, batch_size=size, **LINE), cloud=True).cloud for size in (1, 16, 200)]
    assert clouds[0].scatter / clouds[1].scatter == pytest.approx(4, rel=0.35)
    assert clouds[2].scatter == 0
    assert np.mean(clouds[1].batches, axis=0)[0] == pytest.approx(clouds[1].full[0], rel=0.1)


def test_the_curves_tangent_and_next_step_are_the_real_ones():
    trainer = watched(3, dataset="plane").trainer
    slice_ = curve(trainer, CurveRequest(parameter=5))
    gradient = reference.finite_differences(lambda p: true_loss(trainer, p), trainer.parameters.astype(float))
    scale = slice_.here[1] / true_loss(trainer, trainer.parameters.astype(float))
    assert slice_.here[1] == pytest.approx(trainer.history.last[0, 1], rel=1e-5)
    assert slice_.slope == pytest.approx(scale * gradient[5], rel=1e-2)
    trainer.step_batch()
    assert slice_.next[0] == trainer.parameters[5]


@pytest.mark.parametrize(
    ("request_", "field", "words"),
    [
        ({"parameters": [0, 51]}, "parameters.1", "no parameter 51"),
        ({"parameters": [2, 2]}, "parameters", "different"),
        ({"plane": "line"}, "plane", "not a line"),
        ({"plane": "path", "parameters": [0, 1]}, "parameters", "its own axes"),
        ({"cells": 201}, "cells", "200"),
    ],
)
def test_a_bad_plane_is_refused_by_name(request_, field, words):
    with pytest.raises(InputError, match=words) as refusal:
        surface(watched(1), **request_)
    assert refusal.value.field == field


def test_too_much_work_is_refused_with_a_size_that_fits():
    with pytest.raises(InputError, match="a side would fit"):
        surface(watched(0, hidden=[256, 256], samples=4000), cells=200)


def test_an_unwanted_surface_stops():
    unwanted = threading.Event()
    unwanted.set()
    with pytest.raises(Unwanted):
        surface(watched(0), Access(unwanted=unwanted))


@given(
    model=st.sampled_from(MODELS),
    fields=st.fixed_dictionaries(
        {
            "samples": st.sampled_from([4, 30]),
            "learning_rate": st.sampled_from([1e-9, 0.1, 5, 1e6]),
            "standardize": st.booleans(),
            "init": st.sampled_from(["zeros", "random"]),
            "optimizer": st.sampled_from(["sgd", "adam"]),
            "batch_size": st.sampled_from([1, 100]),
        }
    ),
    epochs=st.sampled_from([0, 12]),
    plane=st.sampled_from(["auto", "parameters", "path", "seeds"]),
    vary=st.sampled_from(["learning_rate", "batch_size", "optimizer", "standardize"]),
)
def test_any_run_gets_finite_pictures_or_a_message(model, fields, epochs, plane, vary):
    timeline = watched(epochs, **model, **fields)
    before = timeline.trainer.state.copy()
    views = [
        lambda: surface(timeline, plane=plane, cells=8, cloud=True),
        lambda: descent.race(timeline.trainer, descent.RaceRequest(vary=vary, cells=8, epochs=5)),
        lambda: curve(timeline.trainer, CurveRequest()),
        lambda: descent.one_step(timeline.trainer, descent.StepRequest()),
    ]
    for index, view in enumerate(views):
        try:
            shown = repr(view().model_dump())
        except InputError:
            assert index > 0, "There is always a surface."
        else:
            assert "nan" not in shown
            assert "inf" not in shown
    np.testing.assert_array_equal(timeline.trainer.state, before)

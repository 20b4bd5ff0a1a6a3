import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import descent_lab
from support.scripting import marked_table, post_run, upload

X = np.random.default_rng(0).normal(size=(200, 2))
Y = 3 * X[:, 0] - X[:, 1] + 5


def test_importing_the_package_and_its_help_load_nothing_heavy():
    code = "import sys, descent_lab.app.cli; print({'numpy', 'pydantic', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "data",
    [
        (X, Y),
        (X.tolist(), Y[:, None]),
        np.column_stack([X, Y]),
        pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "c": Y}),
        (pd.DataFrame(X, columns=["a", "b"]), pd.Series(Y, name="c")),
        [{"a": a, "b": b, "c": c} for (a, b), c in zip(X, Y, strict=True)],
    ],
    ids=["pair", "lists", "array", "frame", "frame and series", "records"],
)
def test_a_linear_model_recovers_a_plane_from_any_form_of_data(data):
    run = descent_lab.train(data=data, hidden=[], epochs=np.int64(50))
    np.testing.assert_allclose(run.predict(np.array([[1, 1], [0, 2]])), [7, 3], atol=1e-3)


def test_a_frame_and_its_file_give_the_run_that_an_upload_does(tmp_path, me):
    (path := tmp_path / "homes.csv").write_bytes(marked_table())
    frame, expected = pd.read_csv(path), post_run(me, dataset=upload(me), epochs=10)["history"]
    assert descent_lab.train(data=path, epochs=10).history == expected
    run = descent_lab.train(dataset=frame, epochs=10)
    assert (
        pd.DataFrame(run.history)["train_loss"].tolist() == run.history.train_loss == expected["train_loss"]
    )
    np.testing.assert_array_equal(run.predict(frame), run.predict(path))
    gappy = pd.DataFrame({"size": pd.array([pd.NA], "Float64"), "kind": pd.array([pd.NA], "string")})
    assert run.predict(gappy) == run.predict({"size": None, "kind": None})


def test_classes_come_with_probabilities():
    run = descent_lab.train(data=(X, np.where(X[:, 0] > 0, "right", "left")), epochs=30)
    assert run.predict([[2, 0], [-2, 0]]).tolist() == ["right", "left"]
    assert run.predict_proba([[2, 0]])[0, run.classes.index("right")] > 0.9


def test_a_saved_run_needs_its_data_again_only_for_sealed_test_rows(tmp_path):
    run, path = descent_lab.train(data=(X, Y), epochs=5, seed=31), tmp_path / "run.json"
    run.save(path)
    np.testing.assert_array_equal(descent_lab.load(path).predict(X), run.predict(X))
    with pytest.raises(descent_lab.InputError, match="without its test rows"):
        descent_lab.load(path).test()
    with pytest.raises(descent_lab.InputError, match="not the rows"):
        descent_lab.load(path, data=(X, Y + 1))
    assert descent_lab.load(path, data=(X, Y)).test().loss == run.test().loss
    run.save(path)
    assert descent_lab.load(path).test().reveals == 3


@pytest.mark.parametrize("dataset", ["xor", "rings", "bumps", "wave", "ames", "tictactoe"])
def test_figures_show_the_run(dataset):
    run = descent_lab.train(dataset=dataset, epochs=3, changes=[{"epoch": 1, "l2": 0.1}])
    assert list(run.loss_figure().data[1].y) == run.history.validation_loss
    _, training, validation = run.map_figure().data
    assert (len(training.x), len(validation.x)) == (min(run.train.rows, 1500), min(run.validation.rows, 1500))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: descent_lab.train(epoch=3), "'epochs'"),
        (lambda: descent_lab.train("xor"), "dict of fields"),
        (lambda: descent_lab.train(data=(X, Y[:5])), "5 rows"),
        (lambda: descent_lab.train(data=(X, Y), dataset="xor"), "not both"),
        (lambda: descent_lab.train(epochs=0).predict(np.zeros((2, 1))), "2 values"),
        (lambda: descent_lab.train(epochs=0).predict(pd.DataFrame({"x1": [1]})), "'x2'"),
        (lambda: descent_lab.sweep(preset="degre"), "'degree'"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(descent_lab.InputError, match=cause):
        call()

"""TensorFlow Playground links become specs that teach the same point."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descent_lab.engine.diagnosis import diagnose
from descent_lab.engine.errors import InputError
from descent_lab.engine.playground_link import convert
from descent_lab.engine.trainer import Trainer
from support import other_playground
from support.runs import validation
from support.scripting import ok, post_run

SITE = "https://playground.tensorflow.org/"
WHOLE = (
    f"{SITE}#activation=relu&regularization=L2&batchSize=7&dataset=gauss&regDataset=reg-gauss&learningRate=0.1"
    "&regularizationRate=0.01&noise=15&networkShape=5,3,2&seed=0.04217&showTestData=true&discretize=true"
    "&percTrainData=70&x=false&y=true&xTimesY=true&xSquared=true&ySquared=true&cosX=false&sinX=true&cosY=false"
    "&sinY=true&collectStats=false&problem=classification&initZero=true&hideText=false&stepButton_hide=true"
    "&noise_hide=false&numHiddenLayers_hide=true"
)
FOUND = Path(__file__).parents[3] / "shared" / "playground-links.txt"


def fields(link):
    return convert(link).spec.model_dump(mode="json", exclude_unset=True)


def trained(settings, epochs=200, seed=0):
    return Trainer(convert(settings).spec.but(epochs=epochs, seed=seed)).run()


def accuracy(settings, epochs=200):
    return np.median([validation(trained(settings, epochs, seed)).accuracy for seed in range(5)])


def test_every_setting_carries_over(http):
    reply = ok(http.post("/api/import/playground", json={"url": WHOLE}))
    assert reply["spec"] == {
        "dataset": "blobs",
        "samples": 500,
        "noise": 0.15,
        "split": [0.7, 0.3, 0],
        "features": ["x2", "x1*x2", "x1^2", "x2^2", "sin(x1)", "sin(x2)"],
        "standardize": False,
        "hidden": [5, 3, 2],
        "activation": "relu",
        "init": "zeros",
        "loss": "log",
        "optimizer": "sgd",
        "learning_rate": 0.1,
        "batch_size": 7,
        "l1": 0,
        "l2": 0.005,
        "seed": 4217,
    }
    assert reply["hidden_controls"] == ["step", "layers"]
    assert (reply["hard_boundary"], reply["cut_short"]) == (True, False)
    assert "validation" in " ".join(reply["notes"])
    assert post_run(http, **reply["spec"], epochs=1)["train"]["rows"] == 350


def test_missing_keys_take_its_defaults():
    expected = {"dataset": "circle", "hidden": [4, 2], "activation": "tanh", "learning_rate": 0.03}
    expected |= {"batch_size": 10, "split": [0.5, 0.5, 0], "features": ["x1", "x2"]}
    assert expected.items() <= fields(SITE).items()
    assert fields("#networkShape=")["hidden"] == []
    assert fields("regularizationRate=0.1")["l2"] == 0  # A rate does nothing there until a kind is chosen.
    assert {"dataset": "bumps", "samples": 1200}.items() <= fields(
        "problem=regression&regDataset=reg-gauss"
    ).items()


def test_a_link_survives_being_copied_out_of_html():
    assert fields(f"  {WHOLE.replace('&', '&amp;').replace(',', '%2C')}\n") == fields(WHOLE)


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ("playButton_hide=true&resetButton_hide=true", ["train", "speed", "reset"]),
        ("percTrainData_hide=true&discretize_hide=true&dataset_hide=false", ["split", "hard"]),
        ("regularization=L1&regularization_hide=true", ["l2"]),
        ("regularization=L1&regularization_hide=true&regularizationRate_hide=true", ["l1", "l2"]),
        ("regularizationRate_hide=true", []),
    ],
)
def test_hidden_controls(settings, hidden):
    assert convert(settings).hidden_controls == hidden


def test_a_hidden_feature_leaves_the_model():
    assert fields("xTimesY=true&x_hide=true")["features"] == ["x2", "x1*x2"]


def test_a_link_cut_anywhere_opens_and_never_switches_a_feature_on():
    for end in range(WHOLE.index("&"), len(WHOLE)):
        assert end < WHOLE.index("&x=f") + 4 or "x1" not in convert(WHOLE[:end]).spec.features
    for ending in ("xSquared=fa", "xSqua", "learningRate=0.", "activation=sig", "networkShape=4,"):
        converted = convert(f"dataset=xor&{ending}")
        assert converted.cut_short
        assert "cut short" in converted.notes[0]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("https://example.org/page#part", "not a TensorFlow Playground link"),
        ("", "not a TensorFlow Playground link"),
        (f"{SITE}#learningRate=NaN&noise=0", "learningRate is 'NaN'"),
        (f"{SITE}#networkShape=4,x", "networkShape is 'x'"),
        (f"{SITE}#batchSize=0", "batchSize is out of range"),
        (f"{SITE}#percTrainData=130", "percTrainData is out of range"),
    ],
)
def test_a_damaged_link_names_the_cause(http, url, cause):
    assert cause in ok(http.post("/api/import/playground", json={"url": url}), 422)["cause"]


@given(
    st.dictionaries(
        st.sampled_from([pair.partition("=")[0] for pair in WHOLE.partition("#")[2].split("&")]),
        st.text(max_size=5) | st.floats().map(str) | st.sampled_from(["L1", "regression", "spiral"]),
    )
)
def test_any_values_convert_or_are_refused(values):
    with suppress(InputError):
        assert convert(SITE + "#" + "&".join(map("=".join, values.items()))).notes


def test_regression_takes_the_very_same_steps():
    link = "problem=regression&networkShape=3&noise=20&batchSize=600&learningRate=0.05"
    ours = Trainer(convert(f"{link}&regularization=L2&regularizationRate=0.1").spec.but(epochs=40))
    x1, x2, y = (column.values[:600] for column in ours.problem.seen.columns)
    inputs = np.column_stack([x1, x2])
    start = [layer.weights(ours.parameters)[:-1].astype(float) for layer in ours.network.layers]
    theirs = other_playground.fit(
        inputs, y, [3], classes=False, epochs=40, rate=0.05, batch=600, l2=0.1, weights=start
    )
    assert ours.run().history.last[0, 1] == pytest.approx(np.mean((theirs(inputs) - y) ** 2), rel=1e-3)


@pytest.mark.parametrize("rate", [0.0001, 0.03])
def test_classes_are_learned_at_a_like_pace(rate):
    ours = trained(f"dataset=xor&activation=relu&networkShape=6&learningRate={rate}", 20)
    x1, x2, y = (column.values for column in ours.problem.seen.columns)
    inputs = np.column_stack([x1, x2])
    theirs = other_playground.fit(
        inputs[:250], 2 * y[:250] - 1, [6], classes=True, epochs=20, rate=rate, activation="relu"
    )
    solved = np.mean((theirs(inputs[250:]) > 0) == y[250:]) > 0.9
    assert solved == (validation(ours).accuracy > 0.9) == (rate == 0.03)


@pytest.mark.parametrize(
    ("stuck", "cure"),
    [
        ("dataset=xor&networkShape=", "xTimesY=true"),
        ("dataset=circle&networkShape=", "xSquared=true&ySquared=true"),
        ("dataset=xor&networkShape=4&activation=linear", "activation=relu"),
        ("dataset=circle&networkShape=1", "networkShape=4"),
        ("dataset=circle&initZero=true", "initZero=false"),
        ("dataset=circle&learningRate=0.00001", "learningRate=0.03"),
        ("dataset=circle&regularization=L2&regularizationRate=0.3", "regularizationRate=0.001"),
        (
            "dataset=spiral&noise=50&percTrainData=80&networkShape=8,8&learningRate=0.001",
            "learningRate=0.03&xSquared=true&ySquared=true&sinX=true&sinY=true",
        ),
    ],
)
def test_classic_exercises_keep_their_point(stuck, cure):
    assert accuracy(stuck) < 0.75
    assert accuracy(f"{stuck}&{cure}") > 0.9


def test_squares_and_a_product_solve_the_spiral_whatever_the_seed():
    link = "dataset=spiral&networkShape=8&xTimesY=true&xSquared=true&ySquared=true"
    assert min(validation(trained(link, 500, seed)).accuracy for seed in range(8)) > 0.9
    assert "Standardize is on" in " ".join(convert(link).notes)


def test_a_large_rate_still_diverges_and_l1_still_prunes():
    plane = "problem=regression&networkShape=&noise=25"
    assert diagnose(trained(f"{plane}&learningRate=0.3")).kind == "diverged"
    assert validation(trained(f"{plane}&learningRate=0.03")).r2 > 0.85
    crossed = "dataset=xor&networkShape=&xTimesY=true&sinX=true&sinY=true&regularizationRate=0.1"
    zeros = [np.sum(trained(f"{crossed}&regularization={kind}").parameters == 0) for kind in ("L1", "L2")]
    assert zeros[0] >= 2 > zeros[1]


@pytest.mark.skipif(not FOUND.exists(), reason="needs the links found in course material")
def test_links_from_real_courses_import_and_train(http):
    links = [line for line in FOUND.read_text().splitlines() if line.startswith("http")]
    replies = [ok(http.post("/api/import/playground", json={"url": link})) for link in links]
    assert [reply["cut_short"] for reply in replies] == [False] * (len(links) - 1) + [True]
    for reply in replies:
        run = post_run(http, **reply["spec"])
        assert run["status"] == "finished"
        assert run["train"]["loss"] < run["history"]["train_loss"][0]
        assert not [note for note in reply["notes"] if "Left out" in note]

import json

import numpy as np
import pytest

from descent_lab.engine import limits
from descent_lab.engine.errors import InputError
from descent_lab.engine.network import Network
from descent_lab.engine.scripted import RunRequest, Scripted
from support import runs
from support.scripting import ENDLESS, ok, poll, post_run, rows_of, start_run

JSON = {"content-type": "application/json"}


def test_a_run_is_filled_in_stored_and_read_back(me):
    run = post_run(me)
    assert (run["status"], run["epoch"], run["spec"]["features"]) == ("finished", 300, ["x1", "x2"])
    assert [name for name, value in run["spec"].items() if value is None] == ["patience"]
    assert run["history"] == runs.train().history.curves().model_dump()
    assert ok(me.get(f"/api/runs/{run['id']}")) == run
    assert "test" not in run


def test_timed_changes_and_a_stop_between_epochs(me):
    changes = [
        {"epoch": 5, "batch": 3, "learning_rate": 0.3},
        {"epoch": 10, "batch": 2, "weights": {"0": 1.5}},
    ]
    run = post_run(me, epochs=10, batch=4, changes=changes, dropout=0.2)
    trainer = runs.start(changes, epochs=50, dropout=0.2)
    trainer.advance((10, 4))
    assert (run["status"], run["epoch"], run["batch"], run["spec"]["epochs"]) == ("finished", 10, 4, 10)
    assert run["train"]["loss"] == trainer.model.scores(trainer.problem.training).loss
    assert run["train"]["loss"] != run["history"]["train_loss"][-1]


def test_more_batches_than_an_epoch_has_finish_that_epoch(me):
    run, whole = post_run(me, epochs=3, batch=999), post_run(me, epochs=4)
    assert [run[name] == whole[name] for name in ("spec", "batch", "history")] == [True] * 3


def test_polling_and_cancelling_keep_what_was_learned(me, other):
    path = f"/api/runs/{start_run(me, **ENDLESS)['id']}"
    poll(me, path, lambda run: run["epoch"] > 0)
    assert ok(me.get("/api/runs"))["runs"][0]["epoch"] > 0
    assert other.post(f"{path}/cancel").status_code == 403
    run = ok(me.post(f"{path}/cancel"))
    assert run["status"] == "cancelled"
    assert run["train"]["loss"] < run["history"]["train_loss"][0]
    assert ok(me.get(path)) == run == ok(me.post(f"{path}/cancel"))


def test_lists_are_paged_and_private(me, other, http):
    ids = [post_run(me, epochs=1)["id"] for _ in range(5)]
    pages = [ok(me.get("/api/runs", params={"limit": 2, "offset": offset})) for offset in (0, 2, 4)]
    assert [run["id"] for page in pages for run in page["runs"]] == ids[::-1]
    assert [(page["total"], page["next_offset"]) for page in pages] == [(5, 2), (5, 4), (5, None)]
    assert ok(other.get("/api/runs"))["runs"] == []
    assert http.get("/api/runs", headers={"x-forwarded-proto": "http"}).status_code == 401


@pytest.mark.parametrize("fields", [{"epochs": 1}, ENDLESS])
def test_only_its_owner_deletes_a_run_and_it_stays_deleted(me, other, fields):
    path = f"/api/runs/{start_run(me, **fields)['id']}"
    assert other.delete(path).status_code == 403
    assert me.delete(path).status_code == 204
    assert (me.get(path).status_code, me.delete(path).status_code) == (404, 404)
    assert ok(me.get("/api/runs"))["total"] == 0


def test_predicts_classes_and_names_a_bad_row(me):
    path = f"/api/runs/{post_run(me)['id']}/predict"
    reply = ok(me.post(path, json={"rows": [{"x1": 3, "x2": 3}, {"x1": -3, "x2": 3}]}))
    assert reply["predictions"] == [1, 0]
    np.testing.assert_allclose(np.sum(reply["probabilities"], axis=1), 1)
    assert ok(me.post(path, json={"rows": []}))["predictions"] == []
    assert ok(me.post(path, json={"rows": [{"x1": 1}]}), 422)["field"] == "rows.0.x2"
    assert ok(me.post(path, json={"rows": [{"x1": "tall", "x2": 1}]}), 422)["field"] == "rows.0.x1"


def test_the_weights_are_enough_to_predict_by_hand(me):
    fields = {"target": "body_mass", "features": ["bill_length", "species"], "wide": ["bill_depth"]}
    path = f"/api/runs/{post_run(me, dataset='penguins', hidden=[3], epochs=20, **fields)['id']}"
    weights, row = ok(me.get(f"{path}/weights")), {"bill_length": 45, "bill_depth": 15, "species": "Gentoo"}
    scaled = {
        f["formula"]: (row[f["formula"]] - f["centre"]) / f["scale"]
        for f in weights["features"]
        if not f["axes"]
    }
    (hidden, output), (species,) = weights["layers"], weights["one_hot"]
    slot = species["weights"][species["slots"].index(["Gentoo"])]
    units = np.tanh(np.dot([scaled["bill_length"]], hidden["weights"]) + hidden["biases"] + slot)
    assert output["inputs"] == ["layer 1 unit 1", "layer 1 unit 2", "layer 1 unit 3", "bill_depth"]
    number = np.dot([*units, scaled["bill_depth"]], output["weights"]) + output["biases"]
    expected = number * weights["target"]["scale"] + weights["target"]["centre"]
    np.testing.assert_allclose(
        ok(me.post(f"{path}/predict", json={"rows": [row]}))["predictions"], expected, 1e-4
    )


def test_the_grid_agrees_with_predict(me):
    path = f"/api/runs/{post_run(me, dataset='sacramento', epochs=5)['id']}"
    grid = ok(me.get(f"{path}/grid", params={"cells": 4, "axes": ["sqft", "beds"], "hold": "baths=3"}))
    assert grid["plane"]["held"]["baths"] == 3
    row = grid["plane"]["held"] | {"sqft": grid["x"][3], "beds": grid["y"][1]}
    (expected,) = ok(me.post(f"{path}/predict", json={"rows": [row]}))["predictions"]
    assert grid["predictions"][1][3] == pytest.approx(expected)
    assert ok(me.get(f"{path}/grid?hold=bath=3"), 422)["field"] == "hold"


def test_history_as_csv(me):
    run = post_run(me, epochs=3, split=[1, 0, 0])
    rows = rows_of(me.get(f"/api/runs/{run['id']}/history.csv").text)
    assert [float(row["train_loss"]) for row in rows] == run["history"]["train_loss"]
    assert {row["validation_loss"] for row in rows} == {""}


def test_reveals_are_counted_by_data_and_by_person(me, other):
    def reveal(http, **fields):
        return ok(http.post(f"/api/runs/{post_run(http, epochs=5, **fields)['id']}/test"))

    first, second = reveal(me), reveal(me, hidden=[2])
    trainer = runs.train(epochs=5)
    assert first["loss"] == trainer.model.scores(trainer.problem.test_rows()).loss
    assert (first["reveals"], second["reveals"]) == (1, 2)
    assert "look number 2" in second["advice"]
    assert reveal(me, seed=1)["reveals"] == reveal(other)["reveals"] == 1
    assert other.post(f"/api/runs/{post_run(me, epochs=1)['id']}/test").status_code == 403
    assert ok(me.post(f"/api/runs/{post_run(me, split=[1, 0, 0])['id']}/test"), 422)["field"] == "split"


def test_divergence_is_a_status_with_finite_numbers(me):
    reply = me.post("/api/runs", json={"dataset": "plane", "activation": "linear", "learning_rate": 10})
    run = json.loads(reply.text, parse_constant=pytest.fail)
    assert run["status"] == run["diagnosis"]["kind"] == "diverged"
    assert None not in run["history"]["train_loss"]


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        ('{"learning_rate": NaN}', "learning_rate", "finite"),
        ('{"noise": Infinity}', "noise", "finite"),
        ('{"l2": 1e999}', "l2", "finite"),
        ({"learning_rate": 0}, "learning_rate", "greater than 0"),
        ({"samples": 0}, "samples", "1"),
        ({"batch_size": -4}, "batch_size", "1"),
        ({"hidden": [4, 0]}, "hidden.1", "1"),
        ({"epochs": -1}, "epochs", "0"),
        ({"split": [0, 0.5, 0.5]}, "split", "no training rows"),
        ({"dataset": "blank"}, "drawn", "no training rows"),
        ({"learning_rat": 0.1}, "learning_rat", "'learning_rate'"),
        ({"dataset": "spirl"}, "dataset", "'spiral'"),
        ({"dataset": "ames", "target": "prize"}, "target", "'price'"),
        ({"features": ["x1", "x3"]}, "features.1", "x3"),
        ({"features": ["x1*"]}, "features.0", "end"),
        ({"features": ["(" * 400 + "x1" + ")" * 400]}, "features.0", str(limits.MAX_NESTING)),
        ({"features": []}, "features", "at least one"),
        ({"changes": [{"epoch": 1, "hidden": [2]}]}, "changes.0.hidden", "no field"),
        ({"changes": [{"epoch": 1, "weights": {"999": 1}}]}, "changes.0.weights", "no parameter 999"),
        ({"hidden": [limits.MAX_UNITS + 1]}, "hidden.0", str(limits.MAX_UNITS)),
        ({"hidden": [2] * (limits.MAX_LAYERS + 1)}, "hidden", str(limits.MAX_LAYERS)),
        ({"samples": limits.MAX_ROWS + 1}, "samples", str(limits.MAX_ROWS)),
        ({"epochs": limits.MAX_EPOCHS + 1}, "epochs", str(limits.MAX_EPOCHS)),
        ({"hidden": [128] * 8, "samples": 100_000, "epochs": 1_000_000}, "epochs", "epochs would fit"),
        ('{"epochs": ', "", "not valid JSON"),
        ("[1]", "", "dictionary"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_spec_gets_its_field_and_cause(http, body, field, cause):
    content = body if isinstance(body, str) else json.dumps(body)
    fault = ok(http.post("/api/runs", content=content, headers=JSON), 422)
    assert fault["field"] == field
    assert cause in fault["cause"]


def test_too_much_work_is_refused_before_any_row_is_scored(monkeypatch):
    monkeypatch.setattr(Network, "loss", lambda *_: pytest.fail("The network ran."))
    with pytest.raises(InputError, match="the limit is"):
        Scripted.start(RunRequest(hidden=[256] * 12, samples=20_000, epochs=100_000))

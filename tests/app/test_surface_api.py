import numpy as np
import pytest

from support.descent import HOUSES, LINE


def surface_of(http, spec, **request):
    run = http.post("/api/runs", json=spec).json()
    return run, http.post(f"/api/runs/{run['id']}/surface", json=request)


@pytest.mark.parametrize("spec", [HOUSES, {"changes": [{"epoch": 3, "batch_size": 50}], "batch": 2}])
def test_rest_gives_the_pages_numbers_in_the_units_of_the_reported_loss(http, live, spec):
    run, reply = surface_of(http, spec | {"epochs": 40})
    fields = {name: value for name, value in spec.items() if name not in ("changes", "batch")}
    live.do("open", spec=fields, changes=spec.get("changes", []), epoch=40, batch=spec.get("batch", 0))
    surface = reply.json()
    assert surface == live.ask("surface")
    assert np.shape(surface["loss"]) == (len(surface["y"]), len(surface["x"])) == (60, 60)
    assert surface["path_loss"][-1] == pytest.approx(run["train"]["loss"])
    assert surface["path_loss"][0] == pytest.approx(run["history"]["train_loss"][0])


@pytest.mark.parametrize(
    "spec", [{"epochs": 0}, LINE | {"learning_rate": 50}, {"noise": 1, "samples": 40, "patience": 3}]
)
def test_unusual_runs_get_a_picture(http, spec):
    run, reply = surface_of(http, spec, cells=9)
    assert np.isfinite(np.array(reply.json()["loss"], float)).all()
    assert reply.json()["here"]["loss"] == pytest.approx(run["train"]["loss"])


def test_bad_requests_name_their_cause(http):
    _, reply = surface_of(http, {"epochs": 1}, parameters=[0, 999])
    assert (reply.status_code, reply.json()["field"]) == (422, "parameters.1")
    assert http.post("/api/runs/nothing/surface", json={}).status_code == 404


def test_training_goes_on_under_a_slow_surface_which_can_be_cancelled(live):
    live.do("open", spec={"hidden": [64, 64], "samples": 2000})
    slow = live.send("ask", topic="surface", about={"cells": 200})
    assert live.do("step")["epoch"] == 1
    assert "answer" not in live.latest
    live.send("ask", topic="surface", about={"cancel": True})
    assert live.until("answer", id=slow)["result"] is None

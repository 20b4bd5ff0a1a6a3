import asyncio
import socket
from dataclasses import dataclass

import pytest

import descent_lab
from descent_lab.app.callers import Caller
from descent_lab.app.errors import Refusal
from descent_lab.app.services import Services
from descent_lab.app.settings import Settings
from descent_lab.engine.sweep import SweepRequest
from support.scripting import ENDLESS, ok, poll, post_run, rows_of, upload

LONG = {"spec": {"epochs": 2000}, "vary": {"l2": [0, 0.01]}, "seeds": 5000}


def test_any_run_of_a_sweep_reopens_as_that_very_run(me):
    request = {"spec": {"dataset": upload(me), "epochs": 20}, "vary": {"l2": [0, 0.01]}, "seeds": 3}
    sweep = ok(me.post("/api/sweeps", json=request), 201)
    assert (sweep["status"], sweep["done"], sweep["total"]) == ("finished", 6, 6)
    listed = sweep["cells"][1]["runs"][2]
    assert post_run(me, **sweep["spec"] | listed["fields"])["validation"]["loss"] == listed["validation_loss"]
    last = rows_of(me.get(f"/api/sweeps/{sweep['id']}/runs.csv").text)[-1]
    assert (last["l2"], last["seed"], float(last["train_loss"])) == ("0.01", "2", listed["train_loss"])
    figure = ok(me.get(f"/api/sweeps/{sweep['id']}/figure"))
    (line,) = (trace for trace in figure["data"] if trace["name"] == "Validation")
    assert line["y"] == [cell["validation_loss"]["median"] for cell in sweep["cells"]]


def test_cells_fill_in_live_and_cancelling_keeps_them(me, other):
    path = f"/api/sweeps/{ok(me.post('/api/sweeps?wait=false', json=LONG), 202)['id']}"
    assert poll(me, path, lambda sweep: all(cell["runs"] for cell in sweep["cells"]))["status"] == "running"
    assert other.post(f"{path}/cancel").status_code == 403
    sweep = ok(me.post(f"{path}/cancel"))
    assert sweep["status"] == "cancelled"
    assert 0 < sweep["done"] < sweep["total"]
    assert ok(me.get(path)) == sweep


@pytest.mark.parametrize("vary", [{"l2": [0]}, {"l2": [0], "l1": [0]}])
def test_a_sweep_with_no_result_yet_has_a_figure(me, vary):
    sweep = ok(me.post("/api/sweeps?wait=false", json={"spec": ENDLESS, "vary": vary, "seeds": 1}))
    assert ok(me.get(f"/api/sweeps/{sweep['id']}/figure"))["layout"]["xaxis"]["title"]["text"] == "L2 penalty"
    assert ok(me.post(f"/api/sweeps/{sweep['id']}/cancel"))["done"] == 0


def test_presets_are_sent_as_they_are(me):
    preset = next(entry for entry in ok(me.get("/api/sweeps/presets")) if entry["id"] == "units")
    (axis,) = ok(me.post("/api/sweeps", json=preset["request"] | {"seeds": 1}))["axes"]
    assert (axis["label"], axis["scale"], axis["labels"][-1]) == ("Hidden units", "log", "64")


def test_refusals(me):
    assert "inside 'spec'" in ok(me.post("/api/sweeps", json={"noise": 0, "vary": {"l2": [0]}}), 422)["cause"]
    assert "/api/sweeps/presets" in ok(me.post("/api/sweeps", json={"preset": "l2"}), 422)["cause"]
    assert "dropout = 1" in ok(me.post("/api/sweeps", json={"vary": {"dropout": [0, 1]}}), 422)["cause"]
    nan = me.post(
        "/api/sweeps", content='{"vary": {"l2": [NaN]}}', headers={"content-type": "application/json"}
    )
    assert ok(nan, 422)["field"].startswith("vary.l2")
    assert ok(me.get("/api/sweeps/nothing"), 404)["field"] == "id"


def with_services(folder, scenario, **settings):
    async def main():
        services = Services(Settings(data_dir=folder, **settings))
        try:
            return await scenario(services.sweeps)
        finally:
            await services.close()

    return asyncio.run(main())


def test_every_spec_passes_the_callers_check(tmp_path):
    @dataclass(frozen=True)
    class Locked(Caller):
        def check(self, spec, changes):
            if (spec.l2, spec.data_seed, spec.loss) == (0.1, 2, "log"):
                raise Refusal(403, "l2", "Locked.")

    request = SweepRequest(vary={"l2": [0, 0.1]}, seeds=3)
    with pytest.raises(Refusal, match="Locked"):
        with_services(tmp_path, lambda sweeps: sweeps.start(Locked("student"), request))


def test_an_owner_with_many_sweeps_gets_no_more_than_one_with_one(tmp_path):
    async def scenario(sweeps):
        greedy = [
            await sweeps.start(Caller("greedy"), SweepRequest(**LONG | {"seeds": 500})) for _ in range(6)
        ]
        modest = await sweeps.start(Caller("modest"), SweepRequest(**LONG | {"seeds": 15}))
        before = sum(job.sweep.done for job in greedy)
        await modest.task
        return sum(job.sweep.done for job in greedy) - before

    assert 0 < with_services(tmp_path, scenario) < 3 * 30  # A share for each sweep would be 6 * 30.


@pytest.mark.filterwarnings("ignore")  # Dask's own.
def test_large_sweeps_go_to_a_dask_cluster(tmp_path):
    from distributed import LocalCluster

    request = {"spec": {"epochs": 5000}, "vary": {"l2": [0, 0.01]}, "seeds": 3}
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", **quiet) as cluster:

        async def scenario(sweeps):
            executed = []
            for asked in (request | {"spec": {"epochs": 1}}, request):
                job = await sweeps.start(Caller("someone"), SweepRequest(**asked))
                await job.task
                executed.append(cluster.workers[0].state.executed_count)
            return executed, job.reply()

        (small, large), reply = with_services(
            tmp_path, scenario, dask_scheduler=cluster.scheduler_address, dask_from_seconds=0.1
        )
    assert small == 0 < large
    assert reply.cells == descent_lab.sweep(**request).cells


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_that_is_down_is_a_clear_refusal(tmp_path, monkeypatch):
    monkeypatch.setattr("descent_lab.app.cluster.CONNECT_SECONDS", 0.2)
    request = SweepRequest(vary={"l2": [0]})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings = {"dask_scheduler": f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "dask_from_seconds": 0}
        with pytest.raises(Refusal, match="cluster") as refusal:
            with_services(tmp_path, lambda sweeps: sweeps.start(Caller("someone"), request), **settings)
    assert refusal.value.status == 503

"""What was acknowledged stays: through kill -9, a full disk, and later versions.

The files in tests/fixtures were written by version 0.1.0. Never write them again: add new ones beside them.
"""

import gzip
import json
import sys
from pathlib import Path

import psutil
import pytest

import descent_lab
from benchmarks.serving import Server
from support.scripting import ok, poll, post_run, start_run

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected-0.1.0.json").read_text())
POINT = {"rows": [{"x1": 1, "x2": 2}]}
SLOW = {"epochs": 120_000, "batch": 3}


@pytest.fixture(scope="module")
def old_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    (folder / "data").mkdir()
    database = gzip.decompress((FIXTURES / "database-0.1.0.sqlite3.gz").read_bytes())
    (folder / "data" / "descent-lab.sqlite3").write_bytes(database)
    with Server(folder) as running:
        yield running


def predicted(http, run_id, rows=POINT):
    return ok(http.post(f"/api/runs/{run_id}/predict", json=rows))


def test_an_old_database_opens(old_server):
    http, path = old_server.http, f"/api/runs/{EXPECTED['id']}"
    assert ok(http.get(path))["history"] == EXPECTED["history"]
    assert predicted(http, EXPECTED["id"], EXPECTED["rows"])["predictions"] == pytest.approx(
        EXPECTED["predictions"]
    )
    assert ok(http.get(f"{path}/export"))["test"]["loss"] == pytest.approx(EXPECTED["test_loss"], rel=1e-3)
    assert ok(http.post(f"{path}/test"))["reveals"] == 2


@pytest.mark.parametrize("name", ["run-0.1.0-sealed.json", "run-0.1.0-revealed.json"])
def test_an_old_run_file_opens(http, name):
    run = ok(http.post("/api/import/run", content=(FIXTURES / name).read_bytes()))
    assert run["history"] == EXPECTED["history"]
    assert predicted(http, run["id"], EXPECTED["rows"])["predictions"] == pytest.approx(
        EXPECTED["predictions"]
    )
    loaded = descent_lab.load(FIXTURES / name)
    assert loaded.predict(EXPECTED["rows"]["rows"]).tolist() == pytest.approx(EXPECTED["predictions"])


def test_runs_survive_kill_9(old_server):
    http = old_server.http
    done = post_run(http)
    before = predicted(http, done["id"])
    going = start_run(http, **SLOW)
    old_server.kill()
    expected = descent_lab.train(**SLOW)
    old_server.start()
    assert ok(http.get(f"/api/runs/{done['id']}")) == done
    assert predicted(http, done["id"]) == before
    assert ok(http.get(f"/api/runs/{going['id']}"))["status"] == "running"
    resumed = poll(http, f"/api/runs/{going['id']}")
    assert (resumed["history"], resumed["train"]["loss"]) == (expected.history, expected.train.loss)


@pytest.mark.skipif(sys.platform != "linux", reason="Limits another process's file size.")
def test_a_full_disk_is_a_clear_error_and_loses_nothing(old_server):
    http, process = old_server.http, old_server.process
    done, going = post_run(http), start_run(http, epochs=1_000_000)
    total, limits = ok(http.get("/api/runs"))["total"], process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (8192, limits[1]))
    try:
        assert "disk is full" in ok(http.post("/api/runs", json={}), 507)["cause"]
        assert http.post(f"/api/runs/{going['id']}/cancel").status_code == 507
        assert http.get(f"/api/runs/{going['id']}").status_code == 507
        assert ok(http.get(f"/api/runs/{done['id']}")) == done
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert ok(http.get(f"/api/runs/{going['id']}"))["status"] == "cancelled"
    post_run(http)
    assert ok(http.get("/api/runs"))["total"] == total + 1

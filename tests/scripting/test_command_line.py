import json
import os
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import descent_lab
from descent_lab.app.cli import commands
from support.scripting import ENDLESS, marked_table, ok, post_run, rows_of, upload


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("homes.csv").write_bytes(marked_table())

    def call(line, code=0):
        with pytest.raises(SystemExit) as ending:
            commands(shlex.split(line.replace("\\\n", "")))
        out, error = capsys.readouterr()
        assert ending.value.code == code, error
        return out or error

    return call


@pytest.fixture(params=["local", "remote"])
def where(request, server):
    return f"--server {server.url}" if request.param == "remote" else ""


def test_train_predict_and_report_on_a_table(cli, where):
    run = json.loads(cli(f"train --data homes.csv --epochs 40 --hidden none --test --out run.json {where}"))
    expected = descent_lab.train(data="homes.csv", epochs=40, hidden=[])
    assert (run["history"], run["test"]["loss"]) == (expected.history, expected.test().loss)
    name = f"{run['id']} {where}" if where else "run.json"
    rows = rows_of(cli(f"predict {name} --data homes.csv"))
    assert [float(row["prediction"]) for row in rows] == expected.predict("homes.csv").tolist()
    one = json.loads(cli(f"predict {name} --row size=1000.25,kind==cmd --format json"))
    assert one == {"predictions": [float(rows[0]["prediction"])]}
    cli(f"report {name}")
    assert 'class="Test"' in Path("report.html").read_text()
    assert descent_lab.load("run.json").history == expected.history


def test_one_row_of_one_column_is_enough_to_predict(cli):
    cli("train --dataset line --hidden none --noise 0 --out run.json")
    Path("rows.csv").write_text("x1\n2\n")
    (row,) = rows_of(cli("predict run.json --data rows.csv"))
    assert float(row["prediction"]) == pytest.approx(0.7 * 2 + 1, abs=1e-3)


def test_sweep(cli, where):
    sweep = json.loads(cli(f"sweep --vary hidden=none,2,3-3 --vary l2=0,.01 --seeds 2 --epochs 5 {where}"))
    expected = descent_lab.sweep(vary={"hidden": [[], [2], [3, 3]], "l2": [0, 0.01]}, seeds=2, epochs=5)
    assert sweep["cells"] == [cell.model_dump() for cell in expected.cells]
    assert (
        len(rows_of(cli(f"sweep --preset l2 --data homes.csv --samples 50 --seeds 1 --format csv {where}")))
        == 8
    )


def test_flags_win_over_a_spec_file(cli):
    Path("spec.yaml").write_text("dataset: moons\nepochs: 9\nl2: 1e-3\n")
    spec = json.loads(cli("train spec.yaml --epochs 2 --learning_rate=0.5 --no-standardize"))["spec"]
    assert [spec[n] for n in ("dataset", "epochs", "l2", "learning_rate", "standardize")] == [
        "moons",
        2,
        0.001,
        0.5,
        False,
    ]
    Path("sweep.json").write_text('{"spec": {"epochs": 9}, "vary": {"l1": [0, 1]}, "seeds": 4}')
    Path("spec.yaml").write_text("{epochs: 1, batch: 3}")
    assert json.loads(cli("train spec.yaml --batch 0"))["batch"] == 0
    sweep = json.loads(cli("sweep sweep.json --seeds 2 --epochs 1"))
    assert (sweep["total"], sweep["spec"]) == (4, {"epochs": 1})


def test_summaries(cli):
    assert "Good fit" in cli("train --format summary")
    assert "3 diverged" in cli("sweep --preset learning_rate --seeds 3 --format summary")


def test_exit_codes(cli, where):
    assert "'spiral'" in cli(f"train --dataset spirl {where}", 2)
    assert "finite" in cli(f"train --l2 NaN {where}", 2)
    assert "absent.csv" in cli(f"train --data absent.csv {where}", 2)
    assert "not both" in cli(f"sweep --preset l2 --dataset xor --data homes.csv {where}", 2)
    assert "l2 = -1" in cli(f"sweep --vary l2=0,-1 {where}", 2)
    cli(f"predict absent --row x1=1 {where}", 2)
    assert "diverged" in cli(f"train --dataset plane --activation linear --learning-rate 10 {where}", 3)


def test_a_server_that_is_down(cli):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Cannot reach" in cli(f"train --server 127.0.0.1:{deaf.getsockname()[1]}", 1)


def test_the_token_decides_the_owner(cli, server, me, monkeypatch):
    monkeypatch.setenv("DESCENT_LAB_TOKEN", me.headers["authorization"].split()[1])
    run = json.loads(cli(f"train --epochs 1 --server {server.url}"))
    assert [listed["id"] for listed in ok(me.get("/api/runs"))["runs"]] == [run["id"]]


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a pseudo-terminal.")
def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_run(tmp_path):
    (tmp_path / "spec.json").write_text(json.dumps(ENDLESS))
    screen, terminal = os.openpty()
    command = [Path(sys.executable).with_name("descent-lab"), "train", "spec.json", "--out", "run.json"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        while b"/200000" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"Cancelled at epoch" not in shown:
            shown += os.read(screen, 4096)
        assert process.wait(30) == 130
    os.close(screen)
    run = descent_lab.load(tmp_path / "run.json")
    assert run.status == "cancelled"
    assert run.train.loss < run.history.train_loss[0]


AWKWARD = {
    "dataset": "circle",
    "features": ["-x1", "bin(x1,3)*bin(x2,3)"],
    "hidden": [],
    "standardize": False,
    "drawn": [{"values": {"x1": 1, "x2": 1, "y": 0}}],
    "erased": [3, 4],
    "patience": 50,
    "epochs": 12,
    "batch": 2,
    "changes": [
        {"epoch": 3, "batch": 1, "optimizer": "adam", "patience": None},
        {"epoch": 6, "weights": {"0": -1e-7}},
    ],
}


@pytest.mark.parametrize("uploaded", [False, True])
def test_every_snippet_repeats_the_run(cli, me, uploaded):
    request = AWKWARD
    if uploaded:
        raw = marked_table().replace(b"size", b'"it\'s $HOME, ""big"""')
        Path("my homes.csv").write_bytes(raw)
        request = {"dataset": upload(me, raw, "my homes.csv"), "features": ['`it\'s $HOME, "big"`^2', "kind"]}
    run = post_run(me, **request)
    forms = ok(
        me.post("/api/snippets", json=run["spec"] | {"changes": run["changes"], "batch": run["batch"]})
    )
    by_curl = json.loads(subprocess.check_output(["sh", "-c", forms["curl"]], stderr=subprocess.DEVNULL))
    exec(forms["python"], names := {"print": lambda _: None})
    words = subprocess.check_output(
        ["sh", "-c", forms["cli"].replace("descent-lab", "printf '%s\\0'", 1)], text=True
    )
    by_command = json.loads(cli(shlex.join(words.split("\0")[:-1])))
    for repeat in (by_curl, by_command, names["run"].result.model_dump()):
        assert (repeat["history"], repeat["train"]) == (run["history"], run["train"])


def test_snippets_leave_out_defaults(me):
    spec = post_run(me, dataset="wave", seed=4, epochs=1)["spec"]
    forms = ok(me.post("/api/snippets?server=https://lab.example/ml/", json=spec))
    assert forms["cli"] == "descent-lab train --dataset wave --epochs 1 --seed 4"
    assert "https://lab.example/ml/api/runs" in forms["curl"]

"""The socket, spoken to as docs/protocol.md describes."""

import json
import time

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from benchmarks.serving import Server
from support.live import Client

SPEC = {"dataset": "moons", "noise": 0.2, "optimizer": "adam", "dropout": 0.2, "epochs": 2500}


def test_the_stream_holds_the_same_history_as_rest_at_any_speed(live, http):
    live.do("open", spec=SPEC)
    live.do("step", by="batch")
    live.do("adjust", change={"learning_rate": 0.003})
    live.do("step", by="epoch")
    for speed in (6, 60):
        live.send("speed", epochs_per_second=speed)
        live.do("play")
    live.send("speed", epochs_per_second=None)
    live.until("frame", status="finished")
    run = http.post("/api/runs", json=SPEC | {"changes": live.latest["changes"]["changes"]}).json()
    assert run["changes"] == [{"epoch": 0, "batch": 1, "learning_rate": 0.003}]
    history = np.column_stack([run["history"][name] for name in ("epoch", "train_loss", "validation_loss")])
    np.testing.assert_array_equal(live.losses, history[: len(live.losses)])
    assert live.latest["frame"]["end"] == history[-1].tolist()


@pytest.mark.parametrize("dataset", ["xor", "rings", "bumps", "wave", "penguins", "ames"])
def test_the_map_is_the_model_s_prediction(live, http, dataset):
    frame = live.do("open", spec={"dataset": dataset}, epoch=30)
    scene, grid = live.latest["scene"], frame["map"]
    run = http.post("/api/runs", json={"dataset": dataset, "epochs": 30}).json()
    row, column = grid.shape[1] // 5, 2 * grid.shape[2] // 3
    point = dict(scene["plane"]["held"])
    for axis, cell, cells in zip(scene["plane"]["axes"], (column, row), grid.shape[:0:-1], strict=False):
        point[axis["name"]] = axis["low"] + (cell + 0.5) / cells * (axis["high"] - axis["low"])
    reply = http.post(f"/api/runs/{run['id']}/predict", json={"rows": [point]}).json()
    values = grid[:, row, column] * scene["map"]["step"] + scene["map"]["zero"]
    if "probabilities" in reply:
        odds = np.exp(values if len(values) > 1 else [0, *values])
        np.testing.assert_allclose(odds / odds.sum(), reply["probabilities"][0], atol=2e-3)
    else:
        np.testing.assert_allclose(values, reply["predictions"], atol=scene["map"]["step"])


@pytest.mark.parametrize(
    ("message", "field"),
    [
        ("{", ""),
        ("[]", ""),
        (b"\x00\x01", ""),
        pytest.param("[" * 5000, "", id="deep"),
        ('{"type": "fly"}', ""),
        ('{"type": "adjust", "change": {"learning_rate": NaN}}', "learning_rate"),
        ('{"type": "adjust", "change": {"learning_rate": 1e999}}', "learning_rate"),
        ('{"type": "adjust", "change": {"batch_size": 0}}', "batch_size"),
        ('{"type": "adjust", "change": {"hidden": [2]}}', "hidden"),
        ('{"type": "adjust", "change": {"weights": {"9999": 1}}}', "weights"),
        ('{"type": "open", "spec": {"samples": -1}}', "samples"),
        ('{"type": "open", "spec": {"split": [0, 0.5, 0.5]}}', "split"),
        ('{"type": "open", "spec": {"dataset": "nothing"}}', "dataset"),
        ('{"type": "open", "spec": {"features": ["x1 *"]}}', "features.0"),
        ('{"type": "open", "spec": {"learning_rat": 1}}', "learning_rat"),
        ('{"type": "view", "axes": ["x9"]}', "axes"),
        ('{"type": "focus", "unit": [7, 7]}', "unit"),
        ('{"type": "seek", "epoch": -1}', "epoch"),
        ('{"type": "ask", "topic": "weather"}', "topic"),
    ],
)
def test_a_bad_command_is_named_and_the_run_carries_on(live, message, field):
    live.do("open", epoch=5, playing=True)
    live.socket.send(message)
    error = live.until("error")
    assert (error["field"], bool(error["cause"])) == (field, True)
    epoch = live.until("frame", playing=True)["epoch"]
    assert max(live.until("frame", playing=True)["epoch"] for _ in range(3)) > epoch >= 5


def test_commands_need_a_run(live):
    live.send("play")
    assert "open" in live.until("error")["cause"]


def test_an_oversized_message_closes_the_socket(live):
    live.socket.send(json.dumps({"type": "open", "spec": {"dataset": "x" * 2**21}}))
    with pytest.raises(ConnectionClosed):
        live.receive()


def test_a_slow_client_gets_the_newest_frame_and_every_loss(live):
    live.send("open", playing=True)
    frames = []
    with pytest.raises(TimeoutError):  # noqa: PT012
        while True:
            frames += [
                message for message in [live.receive(1, acknowledge=False)] if message["type"] == "frame"
            ]
    assert len(frames) == 2
    live.socket.send(json.dumps({"type": "ack", "frame": 2}))
    newest = live.until("frame")
    assert newest["epoch"] > frames[-1]["epoch"] + 10
    assert live.losses[:, 0].tolist() == list(range(newest["epoch"] + 1))


def test_divergence_sends_only_finite_numbers(live):
    live.send("open", spec={"dataset": "plane", "activation": "relu", "learning_rate": 10}, playing=True)
    frame = live.until("frame", status="diverged")
    assert live.until("report")["diagnosis"]["kind"] == "diverged"
    assert np.isfinite(frame["weights"]).all()
    assert np.isfinite(live.losses).all()


def test_a_reconnection_can_reopen_a_rewound_run(live):
    live.send("open", epoch=3000)
    frame = live.do("seek", epoch=40)
    assert (frame["epoch"], frame["end"][0]) == (40, 3000)


def test_paused_hidden_and_departed_pages_cost_nothing(tmp_path):
    with Server(tmp_path) as server, Client(server.url) as paused, Client(server.url) as hidden:
        with Client(server.url) as gone:
            for client in (paused, hidden, gone):
                client.send("speed", epochs_per_second=None)
                client.do("open", playing=True)
        paused.do("pause")
        hidden.send("visible", visible=False)
        hidden.send("ask", topic="")
        hidden.until("error")
        process = server.process
        before = sum(process.cpu_times()[:2])
        time.sleep(1)
        assert sum(process.cpu_times()[:2]) - before < 0.1
        assert hidden.do("visible", visible=True)["playing"]

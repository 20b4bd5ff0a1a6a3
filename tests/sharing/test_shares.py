"""Stored links, QR codes, and exports from the live socket."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import segno

from support.live import Client
from support.scripting import ok, post_run, upload
from support.shares import FIXTURE, plant

DRAWN = [{"values": {"x1": 1.5, "x2": -2, "y": 1}}]


def share(http, **moment):
    return ok(http.post("/api/shares", json=moment), 201)["id"]


def replay(http, share_id):
    run = ok(http.get(f"/api/shares/{share_id}"))["run"]
    return post_run(http, **run["spec"], changes=run["changes"], epochs=run["epoch"], batch=run["batch"])


def test_a_stored_link_gives_the_same_run_to_anyone(me, other):
    changes = [{"epoch": 4, "dropout": 0.2}, {"epoch": 6, "batch": 2, "weights": {"3": 0.5}}]
    copy = replay(other, share(me, spec={"drawn": DRAWN, "seed": 3}, changes=changes, epoch=9, batch=1))
    run = post_run(me, drawn=DRAWN, seed=3, changes=changes, epochs=9, batch=1)
    assert (copy["history"], copy["train"]) == (run["history"], run["train"])


def test_a_link_outlives_its_upload_until_its_author_deletes_it(me, other):
    table = upload(me)
    run, link = post_run(me, dataset=table, epochs=5), share(me, spec={"dataset": table}, epoch=5)
    assert other.post("/api/shares", json={"spec": {"dataset": table}}).status_code == 403
    me.delete(f"/api/datasets/{table}")
    copy = replay(other, link)
    assert copy["history"] == run["history"]
    passed_on = share(other, spec={"dataset": copy["spec"]["dataset"]})
    assert [(each["id"], each["title"]) for each in ok(me.get("/api/shares"))] == [(link, "homes.csv")]

    assert other.delete(f"/api/shares/{link}").status_code == 403
    assert me.delete(f"/api/shares/{link}").status_code == 204
    assert "deleted" in ok(other.get(f"/api/shares/{link}"), 404)["cause"]
    assert "another link" in ok(other.get(f"/api/shares/{passed_on}"), 410)["cause"]
    assert other.get(f"/api/datasets/{copy['spec']['dataset']}").status_code == 404


def test_deleting_a_link_that_was_passed_on_leaves_the_first(me, other):
    link = share(me, spec={"dataset": upload(me)}, epoch=1)
    passed_on = share(other, spec={"dataset": replay(other, link)["spec"]["dataset"]})
    assert other.delete(f"/api/shares/{passed_on}").status_code == 204
    assert replay(other, link)["epoch"] == 1


def test_a_run_that_cannot_open_is_not_stored(me):
    assert ok(me.post("/api/shares", json={"spec": {"features": ["x9"]}}), 422)["field"].startswith(
        "features"
    )
    assert ok(me.get("/api/shares")) == []


def test_a_damaged_link_names_the_cause(server, me):
    content = FIXTURE["stored"]
    causes = {
        share(me)[:20]: "cut short",
        plant(server, content[:50]): "damaged",
        plant(server, json.dumps(json.loads(content) | {"version": 99, "run": []})): "newer Descent Lab",
    }
    for link, cause in causes.items():
        assert cause in me.get(f"/api/shares/{link}").json()["cause"]


def test_the_qr_code_holds_the_link(http):
    link = "http://192.0.2.1:8000/?dataset=circle&features=x1*x2&hide=l1,l2#changes=%5B%5D"
    reply = http.get("/api/qr.svg", params={"link": link})
    assert reply.headers["content-type"] == "image/svg+xml"
    expected = segno.make_qr(link, error="l").svg_inline(light="white", scale=8, omitsize=True)
    assert expected.partition("<path")[2] in reply.text
    assert http.get("/api/qr.svg", params={"link": link * 40}).status_code == 422


def test_only_the_embedded_view_may_be_framed(http):
    for page, ancestors in (("/embed", "*"), ("/", "'none'"), ("/sweeps", "'none'")):
        assert http.get(page).headers["content-security-policy"].endswith(f"frame-ancestors {ancestors}")


@pytest.mark.parametrize(
    ("spec", "status"),
    [
        ({"dropout": 0.1}, "finished"),
        ({"dataset": "plane", "hidden": [], "learning_rate": 1.01, "batch_size": 500}, "diverged"),
        ({"noise": 0.5, "samples": 60, "learning_rate": 0.3, "patience": 5}, "stopped_early"),
    ],
)
def test_a_run_file_from_the_page_trains_again_to_the_same_end(live, me, spec, status):
    live.do("open", spec=spec, epoch=300, batch=2)
    imported = ok(me.post("/api/import/run", content=live.ask("export", file="run")), 201)
    again = post_run(me, **imported["reopen"])
    assert imported["status"] == again["status"] == status
    assert (imported["history"], imported["train"]) == (again["history"], again["train"])
    assert again["train"] == live.latest["report"]["train"]


def test_an_export_is_of_the_moment_on_show(live):
    live.do("open", spec={}, changes=[{"epoch": 15, "l2": 0.1}], epoch=20)
    live.do("seek", epoch=10)
    run = json.loads(live.ask("export", file="run"))["run"]
    assert (run["epoch"], run["changes"], run["history"]["epoch"][-1]) == (10, [], 10)
    assert live.do("seek", epoch=20)["epoch"] == 20


def test_someone_elses_table_is_not_exported(server, me):
    with Client(server.url) as live:
        live.do("open", spec={"dataset": upload(me)}, epoch=2)
        assert json.loads(live.ask("export", file="run"))["data"]["holds"] == "none"
        refused = live.until("error", id=live.send("ask", topic="export", about={"file": "data"}))
        assert "Only the person who uploaded" in refused["cause"]


def test_the_manuals_examples_run(server):
    text = (Path(__file__).parents[2] / "docs" / "sharing.md").read_text()
    examples = re.findall(
        r"^```sh\n(.*?)^```", text.replace("http://127.0.0.1:8000", server.url), re.M | re.S
    )
    printed = [
        subprocess.run(["sh", "-ec", code], check=True, capture_output=True).stdout for code in examples
    ]
    stored, converted = map(json.loads, printed)
    assert (stored["run"]["epoch"], converted["spec"]["hidden"]) == (100, [])

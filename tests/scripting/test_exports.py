import json
import re

import pytest

from support.live import Client
from support.scripting import marked_table, ok, post_run, rows_of, upload

ROWS = {"rows": [{"size": 1200, "kind": "café", "x1": 1, "x2": 2}]}
EXPORTS = ("", "/export", "/report", "/data.csv", "/history.csv", "/weights", "/grid")


def export(http, run):
    return ok(http.get(f"/api/runs/{run['id']}/export"))


def import_run(http, file, status=201):
    return ok(
        http.post("/api/import/run", content=file if isinstance(file, bytes) else json.dumps(file)), status
    )


def predictions(http, run):
    return ok(http.post(f"/api/runs/{run['id']}/predict", json=ROWS))


def all_exports(http, run):
    """Without the report's copy of Plotly, which holds all sorts of numbers."""
    texts = [http.get(f"/api/runs/{run['id']}{path}").text for path in EXPORTS]
    return "".join(text[:20_000] + text[-400_000:] if len(text) > 10**6 else text for text in texts)


def rows_in(text):
    rows = rows_of(marked_table().decode())
    return {row["tag"] for row in rows if row["tag"] in text or re.search(rf"\b{row['price']}\b", text)}


@pytest.fixture
def homes(me):
    return post_run(me, dataset=upload(me), epochs=30)


def test_a_run_on_built_in_data_comes_back_whole(me, other):
    run = post_run(me, epochs=20, batch=3, changes=[{"epoch": 5, "weights": {"1": 0.5}}])
    copy = import_run(other, export(me, run))
    assert (copy["history"], copy["spec"], copy["notes"]) == (run["history"], run["spec"], [])
    assert predictions(other, copy) == predictions(me, run)
    assert post_run(other, **copy["reopen"])["train"] == run["train"]
    assert "not trained again" in other.get(f"/api/runs/{copy['id']}/report").text


def test_no_export_holds_a_test_row_or_figure_before_a_reveal(me, homes):
    seen = {row["tag"] for row in rows_of(me.get(f"/api/runs/{homes['id']}/data.csv").text)}
    before = all_exports(me, homes)
    assert rows_in(before) == seen
    assert len(seen) == homes["train"]["rows"] + homes["validation"]["rows"] == 45
    loss = ok(me.post(f"/api/runs/{homes['id']}/test"))["loss"]
    after = all_exports(me, homes)
    assert len(rows_in(after)) == 60
    for trace in (str(loss), '<th scope="row" class="Test">'):
        assert trace in after
        assert trace not in before


def test_revealing_one_model_shows_no_other_models_figure(me, http):
    first, second = post_run(me, epochs=5), post_run(me, epochs=6)
    ok(me.post(f"/api/runs/{first['id']}/test"))
    assert export(me, second)["test"] is None
    assert export(me, post_run(me, epochs=5))["test"]["reveals"] == 1
    assert export(http, first)["test"] is None


def test_a_reveal_on_the_page_reaches_the_stored_copy(me, server):
    with Client(server.url, additional_headers={"authorization": me.headers["authorization"]}) as live:
        live.do("open", spec={"dropout": 0.1}, epoch=7)
        live.do("step", by="batch")
        loss = live.ask("reveal")["loss"]
    assert export(me, post_run(me, dropout=0.1, epochs=7, batch=1))["test"]["loss"] == loss


def test_someone_elses_table_gives_no_rows(me, other):
    run = post_run(other, dataset=upload(me), epochs=5, split=[1, 0, 0])
    assert rows_in(all_exports(other, run)) == set()
    assert other.get(f"/api/runs/{run['id']}/data.csv").status_code == 403
    copy = import_run(other, export(other, run))
    assert rows_in(all_exports(other, copy)) == set()


def forget_table(http, run):
    assert http.delete(f"/api/datasets/{run['spec']['dataset']}").status_code == 204


def test_a_revealed_run_takes_its_whole_table_along(me, other, homes):
    loss = ok(me.post(f"/api/runs/{homes['id']}/test"))["loss"]
    file = export(me, homes)
    forget_table(me, homes)
    copy = import_run(other, file)
    assert post_run(other, **copy["reopen"])["history"] == homes["history"]
    assert ok(other.post(f"/api/runs/{copy['id']}/test"))["loss"] == loss
    assert import_run(other, file)["spec"]["dataset"] == copy["spec"]["dataset"]


def test_a_sealed_run_opens_elsewhere_and_says_what_is_missing(me, other, homes):
    file, grid = export(me, homes), ok(me.get(f"/api/runs/{homes['id']}/grid"))
    forget_table(me, homes)
    copy = import_run(other, file)
    assert "sealed" in copy["notes"][0]
    assert ok(other.get(f"/api/runs/{copy['id']}/grid")) == grid
    assert "without its test rows" in ok(other.post(f"/api/runs/{copy['id']}/test"), 422)["cause"]
    assert post_run(other, **copy["reopen"])["spec"]["samples"] == 45
    assert export(other, copy)["data"] == file["data"]

    upload(other)
    joined = import_run(other, file)
    assert joined["notes"] == []
    assert post_run(other, **joined["reopen"])["history"] == homes["history"]


def test_a_run_outlives_its_table(me, homes):
    expected = predictions(me, homes)
    forget_table(me, homes)
    copy = import_run(me, export(me, homes))
    assert copy["reopen"] is None
    assert predictions(me, copy) == predictions(me, homes) == expected
    assert "can only predict" in me.get(f"/api/runs/{homes['id']}/report").text


def test_text_cannot_become_a_formula_or_markup(me):
    raw = marked_table().replace(b"price", b"@</script><img src=x>")
    run = post_run(me, dataset=upload(me, raw, "<img src=x>.csv"), epochs=1)
    rows = rows_of(me.get(f"/api/runs/{run['id']}/data.csv").text)
    assert "'@</script><img src=x>" in rows[0]
    assert {row["kind"] for row in rows} == {"'=cmd", "<b>flat</b>", "café"}
    report = me.get(f"/api/runs/{run['id']}/report").text
    assert "<img src=x>" not in report
    assert "\\u003cimg" not in report  # Plotly would read it as markup.


def changed(file, path, value):
    *parents, last = path
    for key in parents:
        file = file[key]
    file[last] = value


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 2, "newer Descent Lab"),
        (["format"], "pickle", "not a run"),
        (["parameters"], "AAAA", "'parameters' does not fit"),
        (["run", "spec", "hidden"], [60], "'parameters' does not fit"),
        (["run", "spec", "loss"], None, "damaged"),
        (["run", "history", "epoch"], [], "damaged"),
        (["run", "train", "loss"], "Infinity", "damaged"),
        (["encoder", "features", 1, "filled"], [], "damaged"),
        (["encoder", "features", 1, "filled"], [0, 1, 99], "damaged"),
        (["encoder", "features", 0, "formula"], "absent", "damaged"),
        (["encoder", "target", "classes"], [], "damaged"),
        (["data"], None, "damaged"),
        (["data", "columns"], [], "damaged"),
        (["data", "columns", 1, "values", 0], 7, "none of its categories"),
        (["data", "columns", 0, "values"], [1], "same number of rows"),
    ],
    ids=str,
)
def test_a_damaged_file_names_the_cause_and_stores_nothing(me, homes, path, value, cause):
    file = export(me, homes)
    forget_table(me, homes)
    changed(file, path, value)
    assert cause in import_run(me, file, 422)["cause"]
    assert (ok(me.get("/api/runs"))["total"], ok(me.get("/api/datasets"))) == (1, [])


def test_a_file_cut_short_says_so(me):
    raw = me.get(f"/api/runs/{post_run(me, epochs=2)['id']}/export").content
    for end in range(0, len(raw), 97):
        assert "cut short" in import_run(me, raw[:end], 422)["cause"]
    assert "not JSON" in import_run(me, b"\x80\x04pickle", 422)["cause"]

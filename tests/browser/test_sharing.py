"""Links, embeds and exports, as a teacher uses them."""

import json
import re
import struct
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest
from browser.access import assert_accessible_in_both_themes
from playwright.sync_api import expect

from benchmarks.serving import Server
from support.scripting import ENDLESS, marked_table, ok, post_run, rows_of, start_run, upload
from support.shares import FIXTURE, plant

THEIRS = "#dataset=gauss&networkShape=3&discretize=true&noise_hide=true&numHiddenLayers_hide=true&seed=0.5"
MODEL = "[state.frame.epoch, state.frame.batch, [...state.frame.weights], [...state.losses]]"
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def choose(lab, label):
    lab.button("Export").click()
    lab.page.locator("#export-menu .item").filter(has_text=re.compile(f"^{label}")).click()


def export(lab, label):
    with lab.page.expect_download() as saving:
        choose(lab, label)
    return Path(saving.value.path())


def link_of(lab):
    return lab.page.get_by_label("Link", exact=True).input_value().removeprefix(f"{lab.url}/")


def test_a_playground_link_after_our_address_opens_the_exercise(lab):
    page = lab.open(THEIRS).page
    lab.press("What differs (3)")
    expect(page.get_by_role("dialog")).to_contain_text("validation rows")
    expect(page).to_have_url(re.compile("dataset=blobs"))
    lab.open(page.url.removeprefix(f"{lab.url}/"))
    assert lab.state("[state.start.hidden, state.start.seed, state.hard]") == [[3], 5, True]
    expect(page.locator("#field-noise")).to_be_hidden()
    expect(lab.button("Add layer")).to_be_hidden()
    assert lab.press("Add a unit to layer 1").state("state.start.hidden") == [4]


def test_pasting_a_link_can_be_undone_and_bad_input_leaves_the_run(lab):
    page, before = lab.open("?dataset=moons&epoch=30").page, lab.state(MODEL)
    page.evaluate(PASTE, f"https://playground.tensorflow.org/{THEIRS}&xSquared=fa")
    expect(page.locator("#arrival")).to_contain_text("cut short")
    assert lab.press("Back to my run").state(MODEL) == before
    expect(page.locator("#field-noise")).to_be_visible()

    whole = export(lab, "Run file").read_bytes()
    choose(lab, "Open a link")
    box, fault = page.get_by_label("A link from"), page.get_by_role("dialog").get_by_role("alert")
    damaged = {
        "https://playground.tensorflow.org/#batchSize=ten": "not a number",
        f"{lab.url}/?share=12ab": "cut short",
        f"{lab.url}/?epoch=4#changes=%5B%7B": "changes: This part is damaged",
    }
    for link, cause in damaged.items():
        box.fill(link)
        box.press("Enter")
        expect(fault).to_contain_text(cause)
    cut = {"name": "run.json", "mimeType": "application/json", "buffer": whole[:500]}
    page.get_by_label("A run file from").set_input_files(cut)
    expect(fault).to_contain_text("run file is cut short")
    assert lab.settle().state(MODEL) == before
    assert_accessible_in_both_themes(lab.page, "dialog[open]")
    lab.faults[:] = [fault for fault in lab.faults if "status of 4" not in fault]


def test_a_link_reproduces_the_run_with_its_controls_hidden_and_locked(visit):
    author = visit().open("?seed=4&epoch=12#changes=" + quote('[{"epoch":3,"weights":{"1":2}}]'))
    author.set("dropout", "0.2").train_past(20).press("Share")
    page = author.page
    expect(page.get_by_role("dialog")).to_contain_text("only on this computer")
    page.get_by_text("Hide or lock controls").click()
    page.locator("#offer-noise").select_option("hide")
    page.locator("#offer-optimizer").select_option("lock")
    expect(page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    author.button("Copy link").click()
    expect(author.button("Copied")).to_be_focused()
    assert_accessible_in_both_themes(author.page, "dialog[open]")

    reader = visit().open(link_of(author))
    assert reader.state(MODEL) == author.state(MODEL)
    expect(reader.page.locator("#field-noise")).to_be_hidden()
    expect(reader.page.locator("#field-optimizer")).to_be_disabled()


def test_an_upload_goes_with_its_link_only_when_asked_and_can_be_withdrawn(visit, http):
    author = visit().open(f"?dataset={upload(http, name='<b>mine</b>.csv')}&epoch=8")
    before = len(ok(http.get("/api/shares")))
    author.press("Share")
    expect(author.page.get_by_role("dialog")).to_contain_text("the data goes with the link")
    assert len(ok(http.get("/api/shares"))) == before
    link = link_of(author.press("Store it and make a link"))
    assert visit().open(link).state(MODEL) == author.state(MODEL)

    author.page.get_by_text("Your stored links").click()
    author.page.get_by_label("Delete <b>mine</b>.csv").click()
    author.button("Delete the link").click()
    expect(author.button("Store it and make a link")).to_be_visible()
    assert http.get(f"/api/shares/{link.removeprefix('?share=')}").status_code == 404


def test_links_from_the_first_version_still_open(lab, server):
    for address, loss in (
        (f"?share={plant(server, FIXTURE['stored'])}", FIXTURE["stored_train_loss"]),
        (FIXTURE["link"], FIXTURE["link_train_loss"]),
    ):
        assert lab.open(address).epoch == 25
        assert lab.state("state.report.train.loss") == pytest.approx(loss, rel=1e-3)
    assert lab.state("[[...state.hidden], [...state.locked], state.hard]") == [
        ["noise"],
        ["activation"],
        True,
    ]


@pytest.fixture
def public_server(tmp_path):
    """Nobody is local to it, so a frame with no cookie is a stranger."""
    with Server(tmp_path / "server", open_to_all=True, allowed_hosts="lab.example") as running:
        yield running


def test_the_embed_trains_in_another_sites_frame_without_cookies_or_storage(public_server, visit, tmp_path):
    assert "Bearer" in ok(public_server.http.post("/api/shares", json={}), 403)["cause"]
    lab = visit(public_server.url).open("?dataset=circle&epoch=5").press("Share")
    snippet = lab.page.get_by_label("Embed code").input_value()
    (tmp_path / "index.html").write_text(f'<body style="width: 800px">{snippet}')
    course = lab.context.new_page()
    course.on("pageerror", lambda error: lab.faults.append(error.stack))
    course.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });"""
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        course.goto(f"http://localhost:{site.server_port}/")
        site.shutdown()
    frame = course.frame_locator("iframe")
    expect(frame.locator("#epoch")).to_have_text("5")
    frame.get_by_role("button", name="Step", exact=True).click()
    expect(frame.locator("#epoch")).to_have_text("6")
    frame.get_by_role("button", name="Settings", exact=True).click()
    expect(frame.locator("#field-noise")).to_be_visible()
    assert frame.locator("html").evaluate("(page) => [page.scrollWidth, page.scrollHeight]") == [800, 620]


def test_the_page_its_exports_and_its_code_agree_with_rest(visit, http):
    lab = visit().open("?dataset=spiral&optimizer=adam&dropout=0.1&seed=2")
    lab.train_past(10).set("learning_rate", "0.01").train_past(lab.epoch + 10)
    choose(lab, "As code")
    body = json.loads(lab.page.get_by_label("curl").input_value().split("-d '")[1].rstrip("'"))
    assert_accessible_in_both_themes(lab.page, "dialog[open]")
    lab.press("Close")
    run = post_run(http, **body)
    assert len(run["changes"]) == 1
    assert lab.state("[...state.losses]") == [
        x for row in zip(*run["history"].values(), strict=True) for x in row
    ]
    assert export(lab, "Loss history").read_bytes() == http.get(f"/api/runs/{run['id']}/history.csv").content
    for view in ("Map", "Loss chart", "Network"):
        picture = export(lab, view).read_bytes()
        assert picture.startswith(b"\x89PNG")
        assert min(struct.unpack(">II", picture[16:24])) > 400
        assert len(picture) > 30_000  # A blank one takes half of that.

    other = visit().open()
    choose(other, "Open a link")
    other.page.get_by_label("A run file from").set_input_files(export(lab, "Run file"))
    expect(other.page.locator("#arrival")).to_contain_text("Opened")
    assert other.settle().state(MODEL) == lab.state(MODEL)
    assert other.open(f"?run={run['id']}").state(MODEL) == lab.state(MODEL)


def test_a_scripts_run_is_watched_live_to_its_end(lab, http):
    run = start_run(http, **ENDLESS, changes=[{"epoch": 2, "learning_rate": 0.01}])
    try:
        lab.open(f"?run={run['id']}")
        expect(lab.page.locator("#arrival")).to_contain_text("Watching")
        expect(lab.page.locator("#epoch")).to_have_text(re.compile(r"\d\d"))
    finally:
        run = ok(http.post(f"/api/runs/{run['id']}/cancel"))
    expect(lab.page.locator("#arrival")).to_contain_text("was cancelled")
    assert lab.settle().epoch == run["epoch"]
    assert lab.state("state.report.train") == run["train"]


def test_no_frame_reply_or_export_holds_test_data_before_a_reveal(lab, http):
    arrived, replies = [], []
    lab.page.on("websocket", lambda socket: socket.on("framereceived", lambda data: arrived.append(data)))
    lab.page.on("response", lambda reply: "/api/" in reply.url and replies.append(reply))
    lab.open(f"?dataset={upload(http, marked_table(64))}&seed=41").train_past(10)

    def everything():
        files = [export(lab, label).read_bytes() for label in ("Data", "Loss history", "Run file", "Report")]
        bodies = [reply.body() for reply in replies]
        frames = [data.encode() if isinstance(data, str) else data for data in arrived]
        return files[0], b"".join([*files, *bodies, *frames])

    def traced(blob):
        def traces(row):
            price = float(row["price"])
            return row["tag"].encode(), str(price).encode(), struct.pack("<d", price)

        rows = rows_of(marked_table(64).decode())
        return {row["tag"] for row in rows if any(trace in blob for trace in traces(row))}

    choose(lab, "As code")
    lab.press("Close").press("Share").press("Store it and make a link").press("Close")
    table, before = everything()
    seen = {row["tag"] for row in rows_of(table.decode())}
    assert (len(seen), traced(before)) == (48, seen)

    lab.press("Reveal when done").press("Reveal").press("Close")
    loss = json.loads(export(lab, "Run file").read_bytes())["test"]["loss"]
    assert str(loss).encode() not in before
    assert struct.pack("<d", loss) not in before
    assert len(traced(export(lab, "Run file").read_bytes())) == 64

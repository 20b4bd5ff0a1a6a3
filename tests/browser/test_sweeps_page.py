"""The Sweeps page."""

import re
from pathlib import Path

from browser.access import assert_accessible
from playwright.sync_api import expect

from support.scripting import ok, rows_of


def sweep_on_show(lab, http):
    return ok(http.get(f"/api/sweeps/{lab.page.url.rpartition('id=')[2]}"))


def click_centre(page, mark):
    """Plotly listens on a sheet that lies over its marks."""
    expect(mark).to_be_visible()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
    expect(page.locator("#figure .hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#train-loss")).not_to_have_text("–")


def test_a_ready_made_sweep_shows_divergence_and_opens_its_very_runs(lab, http):
    page = lab.page
    page.goto("/sweeps")
    lab.button("Learning rate").click()
    expect(page.locator("#tally")).to_have_text("150 runs")
    expect(page.locator("#account")).to_contain_text(re.compile(r"Of 150 runs, \d+ diverged"))
    cell = sweep_on_show(lab, http)["cells"][3]
    traces = page.locator("#figure .scatterlayer .trace:has(.point)")
    for scheme, ink in (("dark", "rgb(232, 236, 242)"), ("light", "rgb(27, 36, 48)")):
        page.emulate_media(color_scheme=scheme)
        expect(traces.first.locator(".point").first).to_have_css("fill", ink)
        assert_accessible(page)
    with page.expect_download() as saving:
        page.get_by_role("link", name="CSV").click()
    assert len(rows_of(Path(saving.value.path()).read_text())) == 150

    click_centre(page, traces.nth(1).locator(".point").nth(3))
    middle = cell["runs"][cell["typical"]]
    assert lab.settle().state("state.report.validation.loss") == middle["validation_loss"]
    page.go_back()
    click_centre(page, traces.last.locator(".point").first)
    expect(page.locator("#diagnosis")).to_have_attribute("data-kind", "diverged")


def test_the_playgrounds_run_is_swept_over_two_fields_by_keyboard(lab, http):
    page = lab.open("?dataset=moons&noise=0.3&epoch=20").press("Export").page
    page.get_by_role("link", name="Sweep this run").click()
    expect(page.get_by_label("Vary")).to_be_focused()
    page.get_by_label("And also").select_option("hidden")
    page.get_by_label("Values of the second").fill("none, 3-2")
    page.get_by_label("Values of the first").fill("0.1, -1")
    page.get_by_label("Seeds").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#fault")).to_contain_text("In the cell learning_rate = -1")
    expect(page.get_by_label("Values of the first")).to_be_focused()
    lab.faults[:] = [fault for fault in lab.faults if "status of 422" not in fault]
    page.get_by_label("Values of the first").fill("0.1, 1e-2")
    lab.button("Run sweep").press("Enter")
    expect(page.locator("#tally")).to_have_text("8 runs")
    expect(page.locator("#figure .heatmaplayer image")).to_be_visible()
    sweep = sweep_on_show(lab, http)
    assert sweep["spec"] == {"dataset": "moons", "noise": 0.3, "epochs": 20}

    lab.button("2 runs, Learning rate = 0.01, Hidden layers = 3-2").press("Enter")
    page.get_by_role("link", name="Open seed 1").press("Enter")
    expect(page.locator("#epoch")).to_have_text("20")
    assert lab.settle().state("state.report.train.loss") == sweep["cells"][3]["runs"][1]["train_loss"]


def test_results_fill_in_live_and_cancelling_keeps_them(lab):
    page = lab.page
    page.goto("/sweeps?hidden=32,32&epochs=100")
    page.get_by_label("Seeds").fill("500")
    lab.button("Run sweep").click()
    expect(page.locator("#account")).to_contain_text("Best so far")
    lab.button("Cancel").click()
    expect(page.locator("#tally")).to_have_text(re.compile(r"Cancelled after [1-9][\d,]* of 4,000 runs"))
    expect(page.get_by_role("link", name="Open the middle run").first).to_be_visible()

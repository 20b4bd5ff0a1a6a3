import re

import pytest
from browser.access import assert_accessible
from playwright.sync_api import expect

LINE = "?dataset=line&hidden=&samples=60"
STORE = """await import(new URL("store.js", document.querySelector("[src$='/main.js']").src))"""
CHOICES = STORE.replace("store.js", "descent/choices.js")


def show(lab, **choices):
    lab.page.evaluate(f"async (choices) => ({STORE}).tell('show-descent', choices)", choices)


def type_into(lab, name, value):
    lab.page.locator(f"#line-{name}").fill(str(value))
    lab.page.keyboard.press("Enter")
    lab.settle()


def test_a_line_is_typed_dragged_and_then_left_to_descent(lab):
    page, fetched = lab.page, []
    page.on("request", lambda sent: fetched.append(sent.url))
    lab.open("?dataset=line&samples=60&batch_size=500").press("Fit a straight line")
    expect(page.locator("#critical-rate")).to_have_text("Full batches diverge above 1")
    type_into(lab, "w", 0.7)
    type_into(lab, "b", 1)
    close = lab.figure("train-loss")
    assert close < 1.5  # The noise alone accounts for about 1.

    handle = lab.button("Right end of the line").bounding_box()
    page.mouse.move(handle["x"] + 12, handle["y"] + 12)
    page.mouse.down()
    page.mouse.move(handle["x"] + 12, handle["y"] + 112, steps=4)
    page.mouse.up()
    lab.settle().settle()
    dragged = float(page.locator("#line-w").input_value())
    assert dragged < 0.5
    assert lab.figure("train-loss") > 2 * close
    lab.button("Left end of the line").press("ArrowDown")
    assert float(lab.settle().page.locator("#line-w").input_value()) > dragged

    lab.press("Squares").press("Least squares").train_past(150)
    expect(page.locator("#converged")).to_be_visible()
    fitted = float(page.locator("#line-w").input_value())
    assert fitted == pytest.approx(0.7, abs=0.1)
    lab.press("Add an outlier").settle()
    assert float(page.locator("#line-w").input_value()) < fitted - 0.1
    page.get_by_label("How misses are scored").select_option("mae")
    expect(page.locator("#critical-rate")).to_be_hidden()
    assert not any("/plotly/" in url for url in fetched)


def test_the_surface_and_the_line_move_each_other(visit):
    lab = visit(color_scheme="dark", size="laptop").open(LINE)
    page = lab.page
    page.get_by_role("tab", name="Loss surface").click()
    expect(page.locator("#surface-caption")).to_contain_text("No steps yet")
    expect(page.locator(".picture .contour")).to_be_visible()
    start, box = lab.figure("train-loss"), page.locator(".picture").bounding_box()
    page.mouse.click(box["x"] + (box["width"] + 48) / 2, box["y"] + (box["height"] - 32) / 2)
    assert lab.settle().figure("train-loss") < start / 10
    assert float(page.locator("#line-w").input_value()) == pytest.approx(0.7, abs=0.15)
    lab.press("Step")
    expect(page.locator("#surface-caption")).not_to_contain_text("No steps yet")
    assert_accessible(lab.page)

    page.get_by_label("View", exact=True).select_option("curve")
    type_into(lab, "w", -1)
    expect(page.locator("#surface-caption")).to_contain_text("slope is −")
    type_into(lab, "w", 2)
    expect(page.locator("#surface-caption")).to_contain_text(re.compile(r"slope is \d"))


def test_a_script_sets_up_races_and_landscapes(lab):
    page = lab.open(LINE).page
    show(lab, tab="surface", race={"vary": "learning_rate"})
    expect(page.locator("#race-key li").first).to_contain_text("rate ")
    expect(page.locator("#race-key li").last).to_contain_text("diverged")
    assert lab.state("state.otherChart !== null")
    lab.train_past(2)
    expect(page.locator("#race-key")).to_be_hidden()
    assert lab.state("state.otherChart === null")

    page.get_by_label("Surface", exact=True).select_option("egg_crate")
    expect(page.locator("#surface-caption")).to_contain_text("Click to drop a start")
    expect(page.locator(".picture .contour")).to_be_visible()
    for key in ("ArrowRight", "Enter"):
        page.locator(".picture").press(key)
    assert page.evaluate(f"async () => ({CHOICES}).choices.starts") == [[0.5, 0]]
    lab.press("Drop many")
    expect(page.locator("#surface-caption")).to_contain_text(
        re.compile("reached the global.*stopped in a local")
    )


def test_a_networks_surface_says_that_it_is_a_slice(lab):
    page = lab.open("?epoch=50").page
    show(lab, tab="surface", cloud=True)
    expect(page.locator("#surface-caption")).to_contain_text(
        re.compile(r"batch of 10.*slice through 51 .* \d+.*% of the path")
    )
    show(lab, plane="parameters", parameters=[50, 3], cloud=False)
    expect(page.get_by_label("Parameter across")).to_have_value("50")
    page.evaluate(f"async () => ({STORE.replace('store.js', 'run.js')}).restart({{hidden: []}})")
    expect(page.locator("#surface-caption")).to_contain_text("slice through 3 dimensions")


def test_one_step_by_keyboard_lands_on_the_weight_that_it_wrote_out(lab):
    page = lab.open("?optimizer=adam&dropout=0.3&epoch=3").page
    page.get_by_role("tab", name="One step").click()
    words = page.locator("#step-words")
    expect(words).to_contain_text("Step 61 looks at 10 of the 200")
    lab.button("Next").focus()
    for key, expected in [
        ("ArrowRight", "adds its bias"),
        ("ArrowRight", "−ln("),
        ("ArrowLeft", "adds its bias"),
        ("ArrowRight", "−ln("),
        ("ArrowRight", "input × error"),
        ("ArrowRight", "w ← w − rate × direction"),
    ]:
        page.keyboard.press(key)
        expect(words).to_contain_text(expected)
    expect(lab.button("5 Update")).to_have_attribute("aria-pressed", "true")
    assert_accessible(lab.page)
    promised = float(words.locator(".sum b").inner_text().replace("−", "-"))
    page.keyboard.press("ArrowRight")
    expect(words).to_contain_text("Step 62")
    assert lab.state("state.frame.weights[0]") == pytest.approx(promised, rel=1e-5)

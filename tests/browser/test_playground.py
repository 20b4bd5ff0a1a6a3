"""The playground, used as a person would, against the real server."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.serving import Server


def units(lab, layer, count):
    lab.page.get_by_label(f"Units in layer {layer}").fill(str(count))
    lab.page.keyboard.press("Enter")
    lab.settle()


def pixel(lab, selector, across, up):
    """'blue' or 'orange', at a place on a canvas given from its bottom left."""
    red, _, blue, _ = lab.page.locator(selector).evaluate(
        "(c, [x, y]) => [...c.getContext('2d').getImageData(c.width * x, c.height * (1 - y), 1, 1).data]",
        [across, up],
    )
    return "blue" if blue > red else "orange"


def test_the_first_five_minutes(lab):
    lab.open()
    lab.page.get_by_label("Speed").select_option("300")
    lab.train_past(250)
    assert lab.figure("validation-score") >= 95

    lab.press("Remove layer").press("Remove layer").train_past(50)
    assert lab.figure("validation-score") < 75
    lab.press("x₁ × x₂").train_past(50)
    assert lab.figure("validation-score") >= 97

    lab.press("x₁ × x₂").press("Add layer").press("Add layer")
    units(lab, 1, 32)
    units(lab, 2, 32)
    expect(lab.page.get_by_text("24 more")).to_have_count(2)
    lab.set("samples", "200").set("noise", "40%").set("learning_rate", "0,01")
    lab.page.get_by_label("Activation", exact=True).select_option(label="ReLU")
    lab.page.get_by_label("Optimizer", exact=True).select_option(label="Adam")
    lab.page.get_by_text("More settings").click()
    lab.page.get_by_label("Epochs", exact=True).fill("300")

    def gap():
        lab.button("Train").click()
        expect(lab.page.locator("#epoch")).to_have_text("300")
        lab.settle()
        return lab.figure("validation-loss") - lab.figure("train-loss")

    lab.page.keyboard.press("Enter")
    overfitted = gap()
    assert overfitted > 0.5
    expect(lab.page.locator("#diagnosis")).to_contain_text("Overfitting")
    lab.set("dropout", "0.5").press("Reset")
    assert gap() < 0.7 * overfitted


def test_thumbnails_face_the_same_way_as_the_map(lab):
    lab.open("?dataset=plane&hidden=1&activation=linear&features=x2&epoch=50")
    for canvas in (".heat", "[aria-label=Output] canvas", "[aria-label='x₂'] canvas"):
        assert (pixel(lab, canvas, 0.5, 0.9), pixel(lab, canvas, 0.5, 0.1)) == ("blue", "orange")
    unit = pixel(lab, "[aria-label='Layer 1, unit 1'] canvas", 0.5, 0.9)
    lab.button("Layer 1, unit 1").hover()
    expect(lab.page.locator("#map-title")).to_have_text("Layer 1, unit 1")
    assert pixel(lab.settle(), ".heat", 0.5, 0.9) == unit


def test_the_address_holds_the_run_with_its_changes(visit, http):
    lab = visit().open("?dataset=moons&noise=0.2&optimizer=adam&dropout=0.1")
    lab.train_past(10).set("learning_rate", "0.003").press("Step")
    lab.page.get_by_label("More ways to move on").click()
    lab.page.get_by_role("button", name="One batch").click()
    expect(lab.page.locator("#batch")).to_have_text("+ 1/20")
    expect(lab.page).to_have_url(re.compile("batch=1#changes="))
    again = visit().open(lab.page.url.removeprefix(f"{lab.url}/"))
    for expression in ("[...state.losses]", "[...state.frame.weights]", "state.settings"):
        assert again.state(expression) == lab.state(expression)

    request = lab.state("({...state.asked, changes: state.changes, epochs: state.frame.epoch})")
    assert (
        lab.state("[...state.losses]")[1::3]
        == http.post("/api/runs", json=request).json()["history"]["train_loss"]
    )


def test_reset_new_weights_and_new_data_are_separate(lab):
    lab.open()
    look = lambda: (lab.state("[...state.frame.weights]"), lab.state("state.scene.points"))  # noqa: E731
    weights, points = look()
    lab.train_past(5).press("Reset")
    assert (lab.epoch, look()) == (0, (weights, points))

    def choose(item):
        lab.page.get_by_label("More ways to start again").click()
        lab.page.get_by_role("button", name=item).click()
        lab.settle()
        return look()

    new_weights, same_points = choose("New weights")
    assert (new_weights != weights, same_points == points) == (True, True)
    same_weights, new_points = choose("New data")
    assert (same_weights == new_weights, new_points != points) == (True, True)


def test_a_formula_fault_is_shown_at_its_character_and_the_run_stays(lab):
    lab.open("?epoch=20")
    box = lab.page.get_by_label("Add a feature or cross")
    box.fill("x1 * <b>x2")
    box.press("Enter")
    expect(lab.page.locator("#formula-note mark")).to_have_text("<")
    assert (lab.epoch, lab.state("state.settings.features")) == (20, ["x1", "x2"])
    box.fill("abs(x1)^3")
    box.press("Enter")
    expect(lab.button("abs(x₁)³")).to_have_attribute("aria-pressed", "true")
    lab.button("abs(x₁)³").hover()
    lab.press("Make wide: abs(x₁)³")
    assert lab.state("[state.start.features, state.start.wide]") == [["x1", "x2"], ["abs(x1)^3"]]


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("?learning_rate=fast", "learning_rate"),
        ("?dataset=spirl", "spiral"),
        ("?hidden=4,0", "hidden"),
        ('#changes=[{"epoch":3', "cut short"),
        ("?dropuot=0.5", "dropuot"),
    ],
)
def test_a_bad_link_says_why_and_leaves_a_working_page(lab, address, words):
    lab.open(address)
    expect(lab.page.locator("#notices")).to_contain_text(words)
    assert lab.press("Step").epoch == 1


def test_a_refused_setting_springs_back(lab):
    lab.open().set("dropout", "2")
    expect(lab.page.locator("#notices")).to_contain_text("Dropout should be less than 1")
    expect(lab.page.locator("#reading-dropout")).to_have_value("off")


def test_dropped_units_show_when_stepping(lab):
    lab.open("?dropout=0.5&hidden=8,8").press("Step")
    assert 0 < lab.page.locator(".node.dropped").count() < 16
    assert lab.train_past(3).page.locator(".node.dropped").count() == 0


def test_a_weight_can_be_set_by_hand(lab):
    lab.open("?dataset=line&hidden=&standardize=false&noise=0")
    lab.press("Output")
    for name, value in (("Weight from x₁", "0.7"), ("Bias", "1")):
        lab.page.get_by_label(name, exact=True).fill(value)
        lab.page.keyboard.press("Enter")
    assert lab.settle().figure("train-loss") < 1e-9


def test_everything_needed_works_by_keyboard(lab):
    lab.open()

    def reach(selector):
        for _ in range(120):
            lab.page.keyboard.press("Tab")
            if lab.page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return lab.page.keyboard
        pytest.fail(f"Tab never reaches {selector}")

    reach("[data-dataset=circle]").press("Enter")
    reach("#field-noise").press("ArrowRight")
    reach("#split input").press("ArrowRight")
    reach("#field-learning_rate").press("ArrowRight")
    lab.settle()
    reach("[aria-label='x₁²']").press("Space")
    lab.settle()
    keyboard = reach("[aria-label='Add a unit to layer 1']")
    for _ in range(2):
        keyboard.press("Enter")
        lab.settle()
    reach("#step").press("Enter")
    assert lab.settle().epoch == 1
    wanted = {
        "dataset": "circle",
        "noise": 0.05,
        "split": [0.55, 0.2, 0.25],
        "learning_rate": 0.1,
        "hidden": [8, 4],
    }
    assert lab.state("state.start").items() >= (wanted | {"features": ["x1", "x2", "x1^2"]}).items()


def test_the_page_goes_on_after_a_server_restart(visit, tmp_path):
    with Server(tmp_path) as server:
        lab = visit(server.url).open("?dropout=0.1").train_past(10).set("l2", "0.001")
        lab.button("Train").click()
        lab.settle()
        server.kill()
        expect(lab.page.get_by_text("connection to the server was lost")).to_be_visible()
        stopped, before = lab.epoch, lab.state("[...state.losses]")
        server.start()
        expect(lab.page.get_by_text("connection to the server was lost")).to_be_hidden()
        lab.settle()
        expect(lab.page.locator("#epoch")).not_to_have_text(str(stopped))
        lab.press("Pause")
        assert lab.epoch > stopped
        assert lab.state("[...state.losses]")[: len(before)] == before
        assert lab.state("state.current.l2") == 0.001
        lab.faults[:] = [fault for fault in lab.faults if "WebSocket" not in fault]
        lab.page.close()


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_nothing_scrolls_that_should_not(visit, size):
    page = visit(size=size).open("?epoch=50").page
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    needed = ["#train", ".heat", "#chart"] + (
        ["#field-l1", "#add-layer", "#diagnosis"] if size == "laptop" else []
    )
    for selector in needed:
        expect(page.locator(selector)).to_be_in_viewport(ratio=1 if size == "laptop" else 0.1)


def test_the_run_outlives_a_look_at_another_page_or_at_a_lesson(lab):
    lab.open("?dataset=spiral&hidden=8,8&epoch=100")
    for name in ("Lessons", "Playground"):
        lab.page.get_by_role("link", name=name, exact=True).click()
    expect(lab.page.locator("#epoch")).to_have_text("100")
    expect(lab.page).to_have_url(re.compile("spiral"))
    lab.page.get_by_role("button", name="New here?").click()
    expect(lab.page).to_have_url(re.compile("lesson="))
    lab.page.go_back()
    expect(lab.page.locator("#epoch")).to_have_text("100")


def test_the_api_page_works_offline(lab):
    lab.page.goto("/docs")
    expect(lab.page.get_by_text("/api/runs", exact=True).first).to_be_visible()


def test_new_data_keeps_the_diagram_and_a_new_shape_replaces_it(lab):
    unit = lab.open().button("Layer 1, unit 1").element_handle()
    assert lab.set("noise", "40%").state("state.start.noise") == 0.4
    assert unit.evaluate("unit => unit.isConnected")
    expect(lab.press("Add a unit to layer 1").button("Layer 1, unit 7")).to_be_visible()

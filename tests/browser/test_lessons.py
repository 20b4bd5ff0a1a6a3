"""The lessons, taken in a real browser."""

import re

import pytest
from browser.access import assert_accessible
from playwright.sync_api import expect

from benchmarks.serving import Server
from support.classroom import CLOSED, Teacher
from support.lessons import MOVES, guess, reach, train


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """Nobody is local here, so each visitor has progress of their own."""
    with Server(tmp_path_factory.mktemp("school"), open_to_all=True, **CLOSED) as server:
        yield server


@pytest.fixture
def lab(visit, school):
    return visit(school.url, size="laptop")


def hurry(lab):
    """Lessons train slowly enough to watch. The pace changes no result."""
    run = """new URL("run.js", document.querySelector("[src$='/main.js']").src)"""
    lab.page.evaluate(f"async () => (await import({run})).setSpeed(null)")


def test_all_eleven_through_the_visible_controls(lab):
    lab.open().page.get_by_role("button", name="New here?").click()
    panel = lab.page.locator("#lesson")
    for name, steps in MOVES.items():
        for number, moves in enumerate(steps, 1):
            reach(lab, "predict", f"{name} {number}")
            hurry(guess(lab, number % 2, "try" if moves else "explain"))
            for move in moves:
                move(lab)
            reach(lab, "explain")
            assert not re.search(r"[{}–]|NaN", panel.inner_text())
            assert lab.page.locator("#notices").inner_text() == ""
            expect(panel.locator("footer")).to_be_in_viewport(ratio=1)
            lab.button("Next step" if number < len(steps) else "Finish").click()
        panel.locator("footer .primary").click()
    expect(lab.page.locator(".lessons > .finished")).to_have_count(11)


def test_one_by_keyboard_alone(lab):
    keyboard = lab.open("?lesson=crosses").page.keyboard

    def use(name):
        for _ in range(60):
            if (
                lab.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")
                == name
            ):
                keyboard.press("Enter")
                return lab.settle()
            keyboard.press("Tab")
        pytest.fail(f"Tab never reached {name}")

    steps = [
        ("A straight line", []),
        ("None", []),
        ("x₁ × x₂", ["x₁ × x₂"]),
        ("x₁² alone", ["x₁²", "x₂²"]),
    ]
    for number, (answer, tiles) in enumerate(steps, 1):
        reach(lab, "predict", f"crosses {number}")
        use(answer)
        hurry(reach(lab, "try"))
        for control in ("Where?", *tiles, "Train") if tiles else ("Where?", "Train"):
            use(control)
        reach(lab, "explain")
        expect(lab.page.locator(".lesson-stage")).to_be_focused()
        use("Next step" if number < 4 else "Finish")
    use("Open this in the full playground")
    expect(lab.page.locator("#field-dropout")).to_be_visible()
    expect(lab.page).not_to_have_url(re.compile("lesson"))
    assert lab.state("[state.start.features.length, state.frame.epoch]") == [4, 100]


def test_a_miss_a_hint_a_reload_and_a_fair_second_try(lab):
    guess(lab.open("?lesson=cures&step=3"))
    expect(lab.page.locator("#field-dropout")).to_be_hidden()
    hurry(lab.set("l2", "0.00001"))
    train(lab)
    expect(lab.page.get_by_role("alert")).to_contain_text("Not there yet")
    lab.press("Hint")
    assert_accessible(lab.page)
    expect(lab.page).to_have_url(re.compile("epoch=300"))
    lab.page.reload()
    expect(lab.page.locator(".guess")).to_contain_text("Lower it")
    expect(lab.page.locator("#epoch")).to_have_text("300")

    lab.set("l2", "0.02")
    expect(lab.page.locator("#epoch")).to_have_text("0")
    hurry(lab)
    train(lab)
    assert reach(lab, "explain").epoch == 300
    shown = lab.page.locator("#validation-loss").inner_text()
    lab.page.reload()
    expect(lab.page.locator("#lesson")).to_contain_text(f"validation loss fell to {shown}")
    expect(lab.page.locator(".marking")).to_contain_text("two things to please")


@pytest.mark.parametrize(
    "step",
    [
        "line 4",
        "learning-rate 3",
        "batches 5",
        "local-minima 1",
        "backpropagation 4",
        "overfitting 4",
        "cures 2",
    ],
)
def test_show_me_does_each_kind_of_move(lab, step):
    guess(lab.open("?lesson={}&step={}".format(*step.split()))).button("Show me").click()
    reach(lab, "explain", step)


def test_on_a_phone_the_next_move_stays_in_view(visit, school):
    lab = visit(school.url, size="phone", color_scheme="dark").open("?lesson=overfitting&step=4")
    assert_accessible(lab.page)
    guess(lab).press("Where?")
    expect(lab.page.locator("#lesson-bar")).to_contain_text("Go to best")
    expect(lab.button("Go to best")).to_be_in_viewport()
    lab.press("Go to best").press("See why")
    expect(lab.page.locator(".marking")).to_be_in_viewport()
    assert_accessible(lab.page)
    for address in ("/lessons", "/glossary#l2"):
        lab.page.goto(address)
        assert lab.page.evaluate("document.documentElement.scrollWidth") == 390
        assert_accessible(lab.page)


def test_the_offer_and_a_bad_link(lab):
    offer = lab.page.locator("#lesson-offer")
    lab.page.goto("/embed")
    expect(lab.page.locator("#train-loss")).not_to_have_text("–")
    expect(offer).to_have_count(0)
    lab.open("?lesson=lime")
    expect(lab.page.locator("#notices")).to_contain_text("The nearest is 'line'")
    lab.faults.clear()
    lab.press("Dismiss").press("No lesson, thanks").open()
    expect(offer).to_have_count(0)


def test_a_teacher_sends_a_lesson_and_watches(visit, school, lab):
    teacher = Teacher(school)
    student, wall = teacher.enrol("<b>1</b>"), visit(school.url)
    for visitor, person in ((lab, student), (wall, teacher)):
        visitor.context.request.post("/api/session", data={"token": person.token})
    lab.open()
    teacher.post(f"{teacher.api}/lesson", json={"id": "crosses"})
    hurry(guess(reach(lab, "predict", "crosses 1"), 1))
    wall.page.goto(f"/wall?class={teacher.code}")
    wall.page.get_by_role("tab", name="Lessons").click()
    row = wall.page.locator(".progress tbody tr")
    expect(row).to_contain_text("<b>1</b>Trying guessed B")
    expect(wall.page.locator(".tallies li").nth(1)).to_have_text("BA ring round each cloud1")
    train(lab)
    expect(row).to_contain_text("Done")
    wall.page.get_by_label("Hide names").check()
    expect(row).to_contain_text("Student 1")
    assert_accessible(wall.page)

    teacher.send(dataset="spiral")
    expect(lab.page.locator("[data-dataset=spiral]")).to_be_visible()
    expect(lab.page.locator("#lesson")).to_have_count(0)
    assert lab.settle().state("state.start.dataset") == "spiral"

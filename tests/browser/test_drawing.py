"""Painting and erasing points."""

from playwright.sync_api import expect


def pixel(lab, x1, x2):
    box = lab.page.locator("#map .heat").bounding_box()
    return box["x"] + box["width"] * (x1 + 6) / 12, box["y"] + box["height"] * (6 - x2) / 12


def drag(lab, start, end):
    mouse = lab.page.mouse
    mouse.move(*pixel(lab, *start))
    mouse.down()
    mouse.move(*pixel(lab, *end), steps=3)
    mouse.up()
    return caught_up(lab)


def caught_up(lab):
    """Wait until the run holds every edit."""
    lab.page.evaluate(
        """async () => {
            const main = document.querySelector("[src$='/main.js']").src;
            const { sketch, confirmed } = await import(new URL("tables/sketch.js", main));
            while (sketch().drawn !== confirmed().drawn) await new Promise(requestAnimationFrame);
        }"""
    )
    return lab.settle().state("state.start")


def start(lab, button):
    lab.page.get_by_role("button", name=button).click()
    expect(lab.page.locator(".paper")).to_be_focused()
    return lab.settle()


def test_strokes_join_a_training_run_and_can_be_undone_and_cleared(lab):
    start(lab.open("?epoch=200"), "Draw points").press("Train")
    drawn = drag(lab, (-4, 2), (4, 2))["drawn"]
    assert len(drawn) > 10
    assert all(abs(point["values"]["x2"] - 2) < 0.1 and point["values"]["y"] == 1 for point in drawn)
    assert sum(point["part"] == "validation" for point in drawn) == len(drawn) // 3
    assert lab.state("state.playing && state.frame.epoch >= 200")

    epoch = lab.press("Pause").press("Erase").epoch
    rubbed = drag(lab, (-2, 2), (2, 2))
    assert 0 < len(rubbed["drawn"]) < len(drawn)
    assert rubbed["erased"]
    assert not set(rubbed["erased"]) & set(lab.state("state.scene.points.id"))
    assert lab.epoch == epoch
    undone = caught_up(lab.press("Undo"))
    assert (undone["drawn"], undone["erased"]) == (drawn, [])
    assert caught_up(lab.press("Clear"))["drawn"] == []


def test_values_are_painted_on_a_blank_map_by_keyboard_and_kept_in_the_link(lab):
    page = lab.open().press("More").page
    start(lab, "Draw values")
    for key in ("Shift+ArrowRight", "Shift+ArrowUp", "Space", "Shift+ArrowUp", "Space", "Delete"):
        page.keyboard.press(key)
    spec = caught_up(lab)
    assert spec["task"] == "regression"
    assert [point["values"] for point in spec["drawn"][2:]] == [{"x1": 1.5, "x2": 1.5, "y": 1}]
    page.keyboard.press("Escape")
    expect(lab.button("Draw points")).to_be_focused()
    page.wait_for_url(lambda url: url.count("x1") == 3)
    page.reload()
    expect(page.locator("#train-loss")).not_to_have_text("–")
    assert lab.state("state.start.drawn") == spec["drawn"]


def test_touch_paints_a_third_class_and_the_last_point_stays(visit):
    lab = visit(size="phone", has_touch=True).open().press("More")
    start(lab, "Draw classes").press("Paint class 2").page.locator("#map").scroll_into_view_if_needed()
    lab.page.touchscreen.tap(*pixel(lab, 3, -3))
    caught_up(lab)
    assert lab.state("state.scene.target.classes") == [0, 1, 2]
    lab.press("Erase")
    for place in ((3, -3), (3, 3), (-3, -3)):
        lab.page.touchscreen.tap(*pixel(lab, *place))
        spec = caught_up(lab)
    expect(lab.page.locator("#notices")).to_contain_text("one training point at least")
    assert len(spec["drawn"]) == 1

"""axe and the keyboard, on the views that their own feature's tests leave out."""

from itertools import groupby

from browser.access import assert_accessible_in_both_themes
from playwright.sync_api import expect

FOCUS_FAULT = """() => {
    const focused = document.activeElement, box = focused.getBoundingClientRect();
    const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const covered = !focused.closest(".transport") && onTop?.closest(".transport");
    return covered || getComputedStyle(focused).outlineStyle === "none" ? focused.outerHTML : null;
}"""


def test_pages_pass_axe_in_both_themes_and_the_focus_stays_in_sight(lab):
    page = lab.open("?epoch=20").press("Pin to compare").press("Export").page
    expect(page.get_by_role("link", name="Sweep this run")).to_be_visible()
    assert_accessible_in_both_themes(page)
    page.keyboard.press("Escape")

    # Going backwards on a phone brings each control in from the top, where the run's controls stick.
    page.set_viewport_size({"width": 390, "height": 600})
    lab.settle().page.get_by_text("More settings").focus()
    cards = []
    for _ in range(100):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(FOCUS_FAULT) is None
        cards.append(page.evaluate("document.activeElement.closest('.card')?.classList[1]"))
        if page.evaluate("document.activeElement.matches('.skip')"):
            break
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    upwards = ["settings", "model", "verdict", "loss", "prediction", "transport", None]
    assert [card for card, _ in groupby(cards)] == upwards

    lab.open("embed")
    assert_accessible_in_both_themes(page)

    page.goto("/docs")
    page.locator('.opblock-post [data-path="/api/runs"]').click()
    lab.button("Try it out").click()
    # The other groups of routes repeat the same markup, and would double the time.
    assert_accessible_in_both_themes(page, {"exclude": [".opblock-tag-section:not(:has(.opblock.is-open))"]})

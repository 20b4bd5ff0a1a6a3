"""axe and the keyboard, on the views that their own feature's tests leave out."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

FOCUS_FAULT = """() => {
    const focused = document.activeElement, box = focused.getBoundingClientRect();
    const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const covered = !focused.closest(".transport") && onTop?.closest(".transport");
    return covered || getComputedStyle(focused).outlineStyle === "none" ? focused.outerHTML : null;
}"""


def assert_accessible(page, context=None):
    """Only colours differ between the themes."""
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page, context, options={"resultTypes": ["violations"], **options})
        assert results.violations_count == 0, results.generate_report()


def test_pages_pass_axe_in_both_themes_and_the_focus_stays_in_sight(lab):
    page = lab.open("?epoch=20").press("Pin to compare").press("Export").page
    expect(page.get_by_role("link", name="Sweep this run")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")

    # Going backwards on a phone brings each control in from the top, where the run's controls stick.
    page.set_viewport_size({"width": 390, "height": 600})
    lab.button("Reveal when done").focus()
    for _ in range(100):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(FOCUS_FAULT) is None
        if page.evaluate("document.activeElement.matches('.skip')"):
            break
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()

    lab.open("embed")
    assert_accessible(page)

    page.goto("/docs")
    page.locator('.opblock-post [data-path="/api/runs"]').click()
    lab.button("Try it out").click()
    # The other groups of routes repeat the same markup, and would double the time.
    assert_accessible(page, {"exclude": [".opblock-tag-section:not(:has(.opblock.is-open))"]})

"""axe, as every browser test runs it."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page, context=None, **options):
    results = Axe().run(page, context, options={"resultTypes": ["violations"], **options})
    assert results.violations_count == 0, results.generate_report()


def assert_accessible_in_both_themes(page, context=None):
    """Only colours differ between the themes."""
    page.emulate_media(color_scheme="dark")
    assert_accessible(page, context, runOnly=["color-contrast"])
    page.emulate_media(color_scheme="light")
    assert_accessible(page, context)

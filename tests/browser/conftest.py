import pytest

from support.browser import BROWSER, NO_BROWSER, Visitor, chromium
from support.programs import need


@pytest.fixture(scope="module")
def browser():
    need(BROWSER, NO_BROWSER)
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Makes visitors, to the shared server or another. A test that expects console errors clears their `faults`."""
    visitors = []

    def arrive(url=server.url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield arrive
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.context.close()
    assert faults == []


@pytest.fixture
def lab(visit):
    return visit()

"""The descent views: in the engine, over REST and on the page."""

import math
import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.figures import Figure, median_ms
from benchmarks.page import opened, rates
from benchmarks.serving import Server, serving
from descent_lab.engine import descent
from descent_lab.engine.spec import Spec
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

LINE = "?dataset=sacramento&features=sqft&hidden="
GRID = descent.SurfaceRequest.parse({"cells": 60})
# From each move of the pointer to the refresh in which the training loss has been rewritten.
TIME_MOVES = """() => {
    const shown = document.getElementById("train-loss");
    addEventListener("pointermove", ({ timeStamp }) => {
        const before = shown.textContent;
        window.answered = (async () => {
            while (shown.textContent === before && performance.now() - timeStamp < 5000) {
                await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            }
            return performance.now() - timeStamp;
        })();
    }, true);
}"""
PLOTLY_FETCHES = (
    "performance.getEntriesByType('resource').filter((each) => each.name.includes('/plotly/')).length"
)


def trained(spec: Spec) -> Timeline:
    timeline = Timeline(Trainer(spec))
    while timeline.trainer.status == "running":
        timeline.advance((spec.epochs, 0))
    return timeline


def engine_figures(name: str, spec: Spec, surface_ms: float) -> Iterator[Figure]:
    timeline = trained(spec)
    trainer, race, step = timeline.trainer, descent.RaceRequest.parse({}), descent.StepRequest.parse({})
    taken = median_ms(lambda: descent.surface(timeline, GRID), 11)
    yield Figure(f"Surface, 60 x 60, {name}", taken, "ms", at_most=surface_ms)
    yield Figure(f"Race of four rates, {name}", median_ms(lambda: descent.race(trainer, race), 5), "ms")
    yield Figure(f"One step, {name}", median_ms(lambda: descent.one_step(trainer, step)), "ms", at_most=20)


def rest_figure(server: Server, name: str, spec: dict[str, int], most_ms: float) -> Figure:
    address = f"/api/runs/{server.http.post('/api/runs', json=spec).json()['id']}/surface"
    taken = median_ms(lambda: server.http.post(address, json={"cells": 60}).raise_for_status(), 11)
    return Figure(f"Surface over REST, {name}", taken, "ms", at_most=most_ms)


def page_figures(browser: Browser, url: str) -> Iterator[Figure]:
    with opened(browser, f"{url}/{LINE}") as page:
        page.get_by_role("tab", name="One step").click()
        expect(page.locator("#step-words")).to_contain_text("Step 1")
        yield Figure(
            "Plotly fetches before the surface is opened", page.evaluate(PLOTLY_FETCHES), "", at_most=0
        )
        page.evaluate(TIME_MOVES)
        for tab in ("Network", "Loss surface"):
            page.get_by_role("tab", name=tab).click()
            page.locator(".picture .contour" if tab == "Loss surface" else "#diagram").wait_for()
            handle = page.get_by_role("button", name="Right end of the line")
            handle.hover()
            box = handle.bounding_box() or {"x": math.nan, "y": math.nan}
            page.mouse.down()
            times = []
            for move in range(1, 22):
                page.wait_for_timeout(70)
                page.mouse.move(box["x"] + 12, box["y"] + 12 - 4 * move)
                times.append(page.evaluate("answered"))
            page.mouse.up()
            yield Figure(
                f"Dragging the line to the new loss, beside {tab}", statistics.median(times), "ms", at_most=50
            )
    for name, address in (("the line", LINE), ("the default network", "")):
        with opened(browser, f"{url}/{address}") as page:
            page.get_by_role("tab", name="Loss surface").click()
            page.locator(".picture .contour").wait_for()
            yield Figure(
                f"Frames drawn beside the live surface of {name}", rates(page)[0], "a second", at_least=30
            )


def measure() -> Iterator[Figure]:
    yield from engine_figures("default network", Spec(), 100)
    yield from engine_figures("ten times the rows", Spec(samples=4000), 1000)
    yield from engine_figures("100,000 epochs", Spec(epochs=100_000), 250)
    with serving() as server, sync_playwright() as playwright:
        yield rest_figure(server, "default network", {}, 100)
        yield rest_figure(server, "ten times the rows", {"samples": 4000}, 1000)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield from page_figures(browser, server.url)
        browser.close()

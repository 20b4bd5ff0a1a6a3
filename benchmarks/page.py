"""The playground in headless Chromium, drawing in software on the same cores as the server."""

import asyncio
import shutil
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.figures import Figure
from benchmarks.serving import serving

SEVEN = "&".join(f"features={f}" for f in ("x1", "x2", "x1*x2", "x1^2", "x2^2", "sin(x1)", "sin(x2)"))
DEEP = f"?dataset=spiral&samples=500&hidden=8,8,8,8,8,8&{SEVEN}"
SMALL = "?samples=500&hidden=4,2"

# The page acknowledges a frame when it has drawn it, and at most once for each refresh of the screen.
COUNT_DRAWN = """
    window.drawn = 0;
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        drawn += text.includes('"ack"');
        send.call(this, text);
    };
"""
RATES = """async () => {
    const read = () => [performance.now(), drawn, +document.getElementById("epoch").textContent];
    await new Promise((done) => setTimeout(done, 1000));
    const before = read();
    await new Promise((done) => setTimeout(done, 5000));
    const [time, frames, epochs] = read().map((value, index) => value - before[index]);
    return [1000 * frames / time, 1000 * epochs / time];
}"""
# From an input to the refresh in which `shown` has been rewritten. A dash, for a figure yet to come, does not count.
RESPONSE = """async ([control, values, shown]) => {
    const times = [], [input, output] = [control, shown].map((it) => document.querySelector(it));
    const read = () => output.value ?? output.textContent;
    for (const value of values) {
        await new Promise((done) => setTimeout(done, 60 + 17 * Math.random()));
        const [start, before] = [performance.now(), read()];
        input.value = value;
        input.dispatchEvent(new Event("input"));
        while (read() === before || read().includes("–")) {
            if (performance.now() - start > 5000) throw new Error(`${shown} did not change.`);
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        }
        times.push(performance.now() - start);
    }
    return times;
}"""


@contextmanager
def delayed(url: str, round_trip: float) -> Iterator[str]:
    """A relay on loopback that holds every byte back for half the round trip, each way."""
    loop = asyncio.new_event_loop()

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                loop.call_later(round_trip / 2, writer.write, data)
        loop.call_later(round_trip, writer.close)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        back, onward = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
        await asyncio.gather(carry(reader, onward), carry(back, writer))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(asyncio.start_server(relay, "127.0.0.1", 0), loop).result()
    yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    loop.call_soon_threadsafe(server.close)


@contextmanager
def opened(browser: Browser, address: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_init_script(COUNT_DRAWN)
        page = context.new_page()
        page.goto(address)
        expect(page.locator("#train-loss")).not_to_have_text("–", timeout=60_000)
        yield page


def rates(page: Page) -> list[float]:
    """Frames drawn and epochs trained, each second."""
    page.get_by_role("button", name="Train", exact=True).click()
    return list(page.evaluate(RATES))


def response_ms(page: Page, control: str, values: list[int], shown: str) -> float:
    return float(statistics.median(page.evaluate(RESPONSE, [control, values, shown])))


def in_browser(browser: Browser, url: str) -> Iterator[Figure]:
    with opened(browser, url) as page:
        sizes = "performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"
        yield Figure("First view, compressed", page.evaluate(sizes) / 1000, "KB", at_most=150)
        change = response_ms(page, "#field-noise", [4, 16] * 10, ".figures")
        yield Figure("Page: from moving Noise to the new figures", change, "ms", at_most=50)
    with opened(browser, url) as page:
        frames, epochs = rates(page)
        yield Figure(
            "Page: default network, frames drawn",
            round(frames),
            "a second",
            at_least=60,
            note=f"{frames:.1f}",
        )
        yield Figure(
            "Page: default network, epochs", round(epochs), "a second", at_least=60, note=f"{epochs:.1f}"
        )
    with opened(browser, url + DEEP) as page:
        yield Figure(
            "Page: spiral, 7 features, 6 x 8 units, frames drawn", rates(page)[0], "a second", at_least=45
        )
    with opened(browser, url + SMALL) as page:
        page.get_by_label("Speed").select_option("null")
        frames, epochs = rates(page)
        yield Figure("Page: top speed, small workload, epochs", epochs, "a second", at_least=20_000)
        yield Figure("Page: top speed, small workload, frames drawn", frames, "a second", at_least=30)
    for length, limit in ((10_000, 50), (100_000, None)):
        with opened(browser, f"{url}?epoch={length}") as page:
            expect(page.locator("#epoch")).to_have_text(str(length), timeout=60_000)
            scrub = response_ms(page, "#timeline", [step * 7919 % length for step in range(1, 22)], "#epoch")
            yield Figure(f"Page: scrub a run of {length:,} epochs", scrub, "ms", at_most=limit)
    with delayed(url, 0.1) as far, opened(browser, far) as page:
        yield Figure("Page: 100 ms round trip, frames drawn", rates(page)[0], "a second", at_least=30)
        control = response_ms(page, "#field-learning_rate", [5, 6] * 10, "#reading-learning_rate")
        yield Figure("Page: 100 ms round trip, a control shows its value", control, "ms", at_most=50)


def memory_over_a_long_run(browser: Browser) -> Figure:
    with serving() as server, opened(browser, server.url + SMALL) as page:
        page.get_by_label("Speed").select_option("null")
        page.get_by_role("button", name="Train", exact=True).click()
        sizes = []
        for digits in (6, 7):
            while len(page.locator("#epoch").inner_text()) < digits:
                time.sleep(0.05)
            sizes.append(server.megabytes)
    return Figure(
        "Server memory gained from epoch 100,000 to 1,000,000", sizes[1] - sizes[0], "MB", at_most=5
    )


def measure() -> Iterator[Figure]:
    start = time.perf_counter()
    with serving() as server:
        yield Figure("Server ready, kernels cached", time.perf_counter() - start, "s", at_most=3)
        server.http.get("/")
        yield Figure("Idle server's memory", server.megabytes, "MB", at_most=300)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            yield from in_browser(browser, server.url)
            yield memory_over_a_long_run(browser)
            browser.close()

"""Chromium, and the playground as a person uses it."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import Page, expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
BROWSER = os.environ.get("DESCENT_LAB_TEST_BROWSER") or next(filter(None, map(shutil.which, NAMES)), None)
NO_BROWSER = (
    "needs Chromium: install it (apt install chromium), or set DESCENT_LAB_TEST_BROWSER to Chrome's path"
)
SIZES = {"desktop": (1440, 900), "laptop": (1366, 768), "tablet": (820, 1180), "phone": (390, 844)}
expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=BROWSER, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


class Visitor:
    """One person's browser. `faults` gathers console errors, and requests to any other host."""

    def __init__(self, browser, url: str, size: str = "desktop", **options) -> None:
        width, height = SIZES[size]
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, base_url=url, **options
        )
        self.url, self.faults = url, []
        self.page: Page = self.context.new_page()
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        own = (url, "data:", "blob:")
        self.page.on("request", lambda sent: sent.url.startswith(own) or self.faults.append(sent.url))

    def open(self, address: str = "") -> "Visitor":
        """The playground, once it shows its run."""
        self.page.goto(f"{self.url}/{address}")
        expect(self.page.locator("#train-loss")).not_to_have_text("–")
        return self.settle()

    def settle(self) -> "Visitor":
        """Wait until everything asked for so far is on the screen."""
        self.page.evaluate(
            """async () => {
                const { send } = await import(new URL("socket.js", document.querySelector("[src$='/main.js']").src));
                await send("ask", { topic: "" }).catch(() => {});
                await send("visible", { visible: true });
                for (const _ of "123") await new Promise(requestAnimationFrame);
            }"""
        )
        return self

    def state(self, expression: str):
        """Read the page's store, such as `state.frame.epoch`."""
        store = """new URL("store.js", document.querySelector("[src$='/main.js']").src)"""
        return self.page.evaluate(
            f"async () => {{ const {{ state }} = await import({store}); return {expression}; }}"
        )

    def button(self, name: str):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name: str) -> "Visitor":
        self.button(name).click()
        return self.settle()

    def set(self, field: str, text: str) -> "Visitor":
        """Type a slider's exact value."""
        self.page.locator(f"#reading-{field}").fill(text)
        self.page.keyboard.press("Enter")
        return self.settle()

    def train_past(self, epoch: int) -> "Visitor":
        self.button("Train").click()
        self.page.locator("#epoch").evaluate(
            "(shown, epoch) => new Promise((done) => setInterval(() => +shown.textContent >= epoch && done(), 10))",
            epoch,
        )
        return self.press("Pause")

    @property
    def epoch(self) -> int:
        return int(self.page.locator("#epoch").inner_text())

    def figure(self, name: str) -> float:
        """The number that starts an element's text, such as `validation-loss` or `validation-score`."""
        return float(self.page.locator(f"#{name}").inner_text().split("%")[0])

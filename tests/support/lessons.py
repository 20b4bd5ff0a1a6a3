"""Taking the built-in lessons as a person would: each step's moves, made through the visible controls."""

from pathlib import Path

from playwright.sync_api import expect

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text()
EXAMPLE = GUIDE.split("````markdown\n")[1].split("````")[0]


def press(*names):
    def move(lab):
        for name in names:
            lab.press(name)

    return move


def train(lab):
    lab.button("Train").click()


def choose(label, option):
    return lambda lab: lab.page.get_by_label(label, exact=True).select_option(label=option) and lab.settle()


def setting(field, text):
    return lambda lab: lab.set(field, text)


def line(w, b):
    def move(lab):
        for name, value in (("w", w), ("b", b)):
            lab.page.locator(f"#line-{name}").fill(str(value))
            lab.page.keyboard.press("Enter")
            lab.settle()

    return move


def drag_handle(lab):
    box = lab.button("Right end of the line").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x, y + 60, steps=3)
    lab.page.mouse.up()


def search_the_surface(lab):
    """Click about near the middle, until the lesson is satisfied."""
    expect(lab.page.locator("#surface-caption")).to_contain_text("loss")
    picture = lab.page.locator("#view-surface .picture")
    box = picture.bounding_box()
    for across, up in ((x, y) for x in (0.6, 0.52, 0.68, 0.44) for y in (0.4, 0.3, 0.5)):
        picture.click(position={"x": across * box["width"], "y": up * box["height"]})
        if lab.settle().figure("train-loss") < 1.2:
            return


def seed(lab):
    lab.page.locator("#field-seed").fill("3")
    lab.page.keyboard.press("Enter")
    lab.settle()


def cross(columns, button):
    def move(lab):
        lab.press("Build a cross")
        for column in columns:
            lab.page.get_by_role("checkbox", name=column).check()
        expect(lab.page.get_by_role("dialog")).to_contain_text("100 slots")
        lab.press(button)

    return move


MOVES = {
    "line": [
        [line(160, -30_000)],
        [press("Squares"), line(160, -30_000)],
        [drag_handle],
        [press("Add an outlier")],
    ],
    "downhill": [
        [search_the_surface],
        [choose("View", "3-D")],
        [press("Step")],
        [press("Step", "Step", "Step")],
        [train],
    ],
    "learning-rate": [
        [train],
        [press(*["Step"] * 4)],
        [setting("learning_rate", "0.3"), train],
        [setting("learning_rate", "0.03"), train],
        [choose("Race", "Race learning rates")],
    ],
    "batches": [
        [press("Step")],
        [setting("batch_size", "1"), press("Step")],
        [train],
        [setting("batch_size", "50"), train],
        [choose("Compare by", "by steps")],
    ],
    "local-minima": [[press("Drop many")], [press("Drop many")], [seed, train], [train], [train]],
    "crosses": [[train], [train], [press("x₁ × x₂"), train], [press("x₁²", "x₂²"), train]],
    "real-crosses": [
        [train],
        [cross(["latitude", "beds"], "Add feature"), train],
        [train],
        [press("Add the eight line crosses"), train],
        [cross(["latitude", "longitude"], "Add as wide"), train],
    ],
    "backpropagation": [
        [press("2 Forward")],
        [press("3 Loss")],
        [press("4 Backward")],
        [press("5 Update", "Take the step")],
        [train],
    ],
    "overfitting": [
        [train],
        [press("x₁³"), train],
        [train],
        [press("Go to best")],
        [setting("train_share", "100%"), train],
    ],
    "cures": [
        [train],
        [choose("Early stopping", "after 20"), train],
        [setting("l2", "0.01"), train],
        [setting("l1", "0.01"), train],
        [setting("dropout", "0.5"), train],
    ],
    "honest-number": [[train], [press("Go to best")], [press("Reveal when done", "Reveal", "Close")], []],
}


def reach(lab, phase, step=None):
    panel = lab.page.locator("#lesson")
    if step:
        expect(panel).to_have_attribute("data-step", step)
    expect(panel).to_have_attribute("data-phase", phase)
    return lab.settle()


def guess(lab, option=0, then="try"):
    lab.page.locator("#lesson .option").nth(option).click()
    return reach(lab, then)

"""Seeing overfitting on the page: the timeline, pins, the diagnosis and the sealed test set."""

from playwright.sync_api import expect

OVERFITTED = "?noise=0.4&samples=200&hidden=16,16&activation=relu&optimizer=adam&learning_rate=0.01&epoch=300"


def test_scrubbing_shows_that_moment_and_training_branches_from_it(visit):
    lab, fresh = visit().open(OVERFITTED), visit().open(OVERFITTED.replace("300", "120"))
    lab.page.get_by_label("Timeline").fill("120")
    assert lab.settle().epoch == 120
    for expression in ("[...state.frame.map]", "[...state.frame.weights]", "state.report.validation"):
        assert lab.state(expression) == fresh.state(expression)
    assert lab.state("state.frame.end[0]") == 300
    lab.set("dropout", "0.3").press("Step")
    assert lab.state("[state.frame.end[0], state.changes]") == [
        121,
        [{"dropout": 0.3, "epoch": 120, "batch": 0}],
    ]


def test_rewinding_to_the_best_epoch_and_stopping_early_agree(lab):
    lab.open(OVERFITTED)
    worst = lab.figure("validation-loss")
    best = lab.press("Go to best").figure("validation-loss")
    assert best < worst / 2
    lab.page.get_by_label("Early stopping", exact=True).select_option(label="after 100")
    lab.press("Reset").page.get_by_label("Speed").select_option("null")
    lab.button("Train").click()
    expect(lab.page.locator("#diagnosis")).to_contain_text("Early stopping went back")
    assert lab.settle().figure("validation-loss") == best


def test_pins_are_labelled_by_what_differs_and_reopen(lab):
    lab.open(OVERFITTED)
    pinned = lab.figure("validation-loss")
    lab.press("Pin to compare").press("Try dropout 0.2").press("Pause")
    expect(lab.page.get_by_label("Pinned runs")).to_contain_text("dropout off")
    lab.page.reload()
    lab.page.get_by_role("tab", name="Compare").click()
    expect(lab.page.get_by_role("heading", name="Now: dropout 0.2")).to_be_visible()
    lab.press("Reopen A")
    assert (lab.epoch, lab.figure("validation-loss")) == (300, pinned)
    lab.press("Remove A")
    expect(lab.page.get_by_role("tab", name="Network")).to_have_attribute("aria-selected", "true")


def test_divergence_is_explained_and_can_be_undone(lab):
    lab.open("?dataset=plane&hidden=&learning_rate=3&noise=0.2")
    lab.button("Train").click()
    expect(lab.page.locator("#diagnosis")).to_contain_text("learning rate")
    expect(lab.page.locator("#diagnosis")).to_have_attribute("data-kind", "diverged")
    assert not {"NaN", "Infinity"} & set(lab.page.inner_text("body").split())
    lab.press("Rewind, rate ÷ 10").press("Pause").train_past(20)
    assert lab.state("state.current.learning_rate") == 0.3
    assert lab.figure("train-loss") < 0.05


def test_l1_shows_its_penalty_and_its_zeros(lab):
    lab.open("?l1=0.003&epoch=300")
    weights = lab.state(
        "state.scene.edges.flatMap((edge, at) => (edge.bias ? [] : [state.frame.weights[at]]))"
    )
    assert weights.count(0) > 0
    expect(lab.page.locator("#zeros")).to_have_text(f"{weights.count(0)} of 40 exactly zero")
    expect(lab.page.locator("#penalty")).to_have_text(f"+ {0.003 * sum(map(abs, weights)):.3f} penalty")


def test_the_seal_is_broken_on_request_and_looks_are_counted(lab):
    lab.open("?seed=4242&epoch=100")
    expect(lab.page.locator("#test-loss")).to_have_text("Sealed")
    lab.press("Reveal when done").press("Reveal")
    expect(lab.page.get_by_role("dialog")).to_contain_text("Report the test figure")
    assert lab.press("Close").figure("test-loss") > 0
    lab.press("Reset")
    expect(lab.page.locator("#test-loss")).to_have_text("Sealed")
    lab.press("Reveal when done").press("Reveal")
    expect(lab.page.get_by_role("dialog")).to_contain_text("look number 2")

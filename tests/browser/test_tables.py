"""Crosses, slots, and the views of a table."""

import re

from browser.access import assert_accessible
from playwright.sync_api import expect

CROSS = "bin(latitude,10)*bin(longitude,10)"


def show(lab, tab):
    lab.page.get_by_role("tab", name=tab).click()


def test_a_cross_is_counted_added_opened_and_thinned_by_l1(lab):
    page = lab.open("?dataset=ames&hidden=&features=sqft").press("Build a cross").page
    for name in ("latitude", "longitude"):
        page.get_by_label(f"Bins of {name}").fill("2000")
    expect(page.locator(".outcome")).to_contain_text("4,000,000 slots, and the limit is 1,000,000")
    expect(lab.button("Add feature")).to_be_disabled()
    for name in ("latitude", "longitude"):
        page.get_by_label(f"Bins of {name}").fill("10")
    expect(page.locator(".outcome")).to_contain_text(f"{CROSS}100 slots, ")
    filled = int(re.search(r"(\d+) filled", page.locator(".outcome").inner_text())[1])
    assert_accessible(lab.page)
    assert lab.press("Add feature").state("state.start.features") == ["sqft", CROSS]
    assert lab.state("state.scene.empty.cells.length") == 100 - filled

    lab.press("100 slots").press("Train")
    expect(page.locator("#slot-tally")).to_contain_text(
        f"{filled} filled{100 - filled} empty0 at exactly zero"
    )
    expect(page.locator(".slot-list tbody tr").first).to_contain_text("+$")
    lab.set("l1", "0.3")
    expect(page.locator("#slot-zeros")).to_have_text(f"{filled} at exactly zero")
    assert lab.state("state.playing")
    show(lab.press("Pause"), "Errors")
    expect(page.locator(".pairs")).to_have_accessible_name(re.compile("Predicted price up.*R²"))
    assert_accessible(lab.page)


def test_axes_held_values_and_the_target_can_be_chosen(visit):
    lab = visit(color_scheme="dark").open("?dataset=penguins&epoch=40")
    page = lab.press("Columns").page
    page.get_by_label("Across", exact=True).select_option("flipper_length")
    expect(page.locator("#held")).to_contain_text("bill_length")
    before = lab.settle().state("[...state.frame.map]")
    page.locator("#columns-menu").get_by_label("island").select_option("Dream")
    expect(page.locator("#held")).to_contain_text("island Dream")
    assert lab.settle().state("[...state.frame.map]") != before
    assert lab.epoch == 40
    expect(page).to_have_url(re.compile("across=flipper_length&up=bill_depth"))
    reader = visit().open(page.url.removeprefix(f"{lab.url}/"))
    expect(reader.page.locator("#held")).to_contain_text("bill_length")
    expect(reader.press("Share").page.get_by_label("Link", exact=True)).to_have_value(re.compile("across=fl"))

    show(lab, "Errors")
    expect(page.locator(".confusion td")).to_have_count(9)
    right, cells = (
        sum(map(int, page.locator(f".confusion {kind}").all_inner_texts())) for kind in (".right", "td")
    )
    assert cells == lab.state("state.scene.rows.validation")
    assert right / cells == lab.state("state.report.validation.accuracy")
    assert_accessible(lab.press("Columns").page)

    page.get_by_label("Predict", exact=True).select_option("flipper_length")
    expect(page.locator(".pairs")).to_have_accessible_name(re.compile("Predicted flipper_length"))
    assert "species" in lab.state("state.start.features")


def test_the_board_shows_the_line_that_wins(lab):
    page = lab.open("?dataset=tictactoe&hidden=&learning_rate=0.3").page
    lab.press("Add the eight line crosses").train_past(20).press("Clear board")
    expect(lab.button("Add the eight line crosses")).to_be_hidden()
    expect(page.locator("#board-verdict")).to_have_text("Predicted winner: nobody")
    for cell in ["a1", "a2", "c3", "b1", "b1", "b2", "b2", "b3", "b3"]:
        page.locator(f"[data-cell={cell}]").click()
    expect(page.locator("#board-verdict")).to_have_text("Predicted winner: O")
    expect(page.locator("#board-drivers tr").first).to_contain_text("b1 × b2 × b3O O O")
    assert_accessible(lab.page)

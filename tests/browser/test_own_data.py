"""Uploading, dropping and pasting tables."""

import uuid

import pytest
from browser.access import assert_accessible
from openpyxl import Workbook
from playwright.sync_api import expect

from benchmarks.serving import Server

MARKUP = "<img src=x onerror=alert(1)>"
ROWS = [
    f"{n * 7 % 50 + 30},{n % 3 + 1 if n else ''},{MARKUP if n % 2 else 'B'},{(n * 7 % 50) * 900 + n}"
    for n in range(120)
]
HOMES = "\n".join([f"size,beds,{MARKUP},price", *ROWS])
SEND = """([type, text]) => {
    const data = new DataTransfer();
    if (type === "paste") data.setData("text/plain", text);
    else data.items.add(new File([text], "dropped.csv"));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.body.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It admits visitors from other machines, each of whom is an owner."""
    with Server(tmp_path_factory.mktemp("uploads"), open_to_all=True) as running:
        yield running


@pytest.fixture
def lab(visit):
    """Someone on another machine, so that the list of uploads is theirs alone."""
    visitor = visit(extra_http_headers={"x-forwarded-for": "192.0.2.1"})
    visitor.context.add_cookies(
        [{"name": "descent_lab_visitor", "value": uuid.uuid4().hex, "url": visitor.url}]
    )
    return visitor


def stored(lab):
    return lab.page.evaluate("async () => (await (await fetch('api/datasets')).json()).map(({ id }) => id)")


def choose(lab, label, value):
    lab.page.get_by_role("dialog").get_by_label(label, exact=True).select_option(value)
    expect(lab.page.locator(".preview")).not_to_have_attribute("aria-busy", "true")


def test_a_file_is_previewed_reread_trained_on_and_deleted(lab):
    page = lab.open("?learning_rate=10&standardize=false").press("More").page
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": "homes.csv", "mimeType": "text/csv", "buffer": HOMES.encode()})
    expect(page.locator(".cells th").nth(1)).to_contain_text("1 missing")
    expect(page.locator(".cells th").nth(2)).to_contain_text(MARKUP)
    assert_accessible(page)
    choose(lab, "Kind of beds", "category")
    choose(lab, "Predict", "size")
    lab.press("Use this table")
    expect(page.locator(".preview")).to_have_count(0)
    assert stored(lab) == [lab.state("state.start.dataset")]
    assert lab.state("[state.start.target, state.scene.columns[1].kind]") == ["size", "category"]
    assert lab.train_past(100).state("state.report.validation.r2") > 0.9
    expect(page.locator("#held")).to_contain_text(MARKUP)

    page.locator("#more-data").click()
    page.get_by_role("button", name="Your uploads").click()
    lab.press("Delete homes.csv").press("Delete for good")
    expect(page.locator(".uploads")).to_have_text("You have no uploads.")
    assert (stored(lab), lab.state("state.start.dataset"), page.locator("img[src=x]").count()) == (
        [],
        "xor",
        0,
    )


def test_refusals_and_abandoned_drafts_leave_nothing_behind(lab):
    page = lab.open("?dataset=circle&epoch=30").page
    page.evaluate(SEND, ["drop", "a,b\n1,2\n3,4\n5,6,7\n8,9"])
    expect(page.locator(".preview .fault")).to_contain_text("ine 4")
    page.evaluate(SEND, ["drop", HOMES])
    choose(lab, "Predict", MARKUP)
    choose(lab, "Task", "regression")
    expect(page.locator(".preview .fault")).to_contain_text("holds categories")
    expect(page.get_by_label("Task", exact=True)).to_have_value("classification")

    page.get_by_label("Header row").fill("0")  # The chosen target's name goes with the header.
    page.keyboard.press("Enter")
    expect(page.locator(".preview footer")).to_contain_text("121 rows")
    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        page.keyboard.press("Escape")
    assert (stored(lab), lab.state("state.start.dataset"), lab.epoch) == ([], "circle", 30)
    lab.faults[:] = [fault for fault in lab.faults if "422" not in fault]


def test_a_table_is_pasted_in_the_box_or_on_the_page(lab):
    page = lab.open().press("More").page
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_role("textbox", name="Table").fill("size\tprice\n1,200\t5\n2,500\t7\n1,750\t6\n")
    lab.press("Preview")
    choose(lab, "Decimal mark", ",")
    expect(page.locator(".cells td").first).to_have_text("1.2")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    page.evaluate(SEND, ["paste", HOMES.replace(",", "\t")])
    expect(page.locator(".preview footer")).to_contain_text("120 rows, 4 columns")


def test_another_sheet_forgets_the_columns_chosen_on_the_last(lab, tmp_path):
    book = Workbook()
    for title, names in (("Homes", ["size", "price"]), ("Plants", ["water", "light", "height"])):
        sheet = book.create_sheet(title)
        for row in [names, *([n * n % 7 + 0.5] * len(names) for n in range(9))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    page = lab.open().page
    page.set_input_files("#upload-file", tmp_path / "book.xlsx")
    choose(lab, "Predict", "size")
    choose(lab, "Kind of price", "category")
    choose(lab, "Sheet", "Plants")
    expect(page.get_by_label("Predict", exact=True)).to_have_value("height")
    assert len(stored(lab)) == 1


def test_features_are_ticked_in_the_preview(lab):
    page = lab.open().page
    with page.expect_file_chooser() as chooser:
        lab.button("Use your spreadsheet").click()
    chooser.value.set_files({"name": "homes.csv", "mimeType": "text/csv", "buffer": HOMES.encode()})
    page.get_by_label("beds is a feature").uncheck()
    choose(lab, "Kind of beds", "category")
    lab.press("Use this table")
    expect(lab.button("beds")).to_have_attribute("aria-pressed", "false")
    expect(lab.button("beds")).to_have_text("abc")
    assert lab.state("state.start.features") == ["size", f"`{MARKUP}`"]

from playwright.sync_api import expect

from support.scripting import marked_table, post_run, upload


def test_a_report_opens_offline_with_its_charts(visit, http, tmp_path):
    raw = marked_table().replace(b"price", b"<b>price</b>")
    run = post_run(http, dataset=upload(http, raw), epochs=20)
    (path := tmp_path / "report.html").write_bytes(http.get(f"/api/runs/{run['id']}/report").content)
    page = visit(path.as_uri(), offline=True).page
    page.goto(path.as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Predicting <b>price</b> in homes.csv")
    expect(page.get_by_text(run["diagnosis"]["message"])).to_be_visible()
    expect(page.locator("#curves .scatterlayer .js-line")).to_have_count(2)
    expect(page.locator("#map .scatterlayer .point")).to_have_count(45)
    expect(page.locator("#map .colorbar")).to_contain_text("<b>price</b>")

import io
import json
import re
import zipfile

import pytest

from benchmarks.serving import Server

HOMES = "size;town;price\n" + "".join(
    f"{40 + 3 * n},5;{'AB'[n % 2]};{900 + 70 * n + n % 3}\n" for n in range(40)
)
FIRST, SECOND = ({"authorization": f"Bearer uploader-{number}"} for number in (1, 2))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It admits visitors from other machines, each of whom is an owner."""
    with Server(tmp_path_factory.mktemp("uploads"), open_to_all=True) as running:
        yield running


def upload(http, content=HOMES, name="homes.csv", headers=None, **options):
    form = {"options": json.dumps(options)} if options else {}
    return http.post("/api/datasets", files={"file": (name, content)}, data=form, headers=headers)


def fit(http, dataset):
    run = http.post("/api/runs", json={"dataset": dataset, "hidden": [], "epochs": 40})
    return run.raise_for_status().json()["history"]


def listed(http, headers):
    return [entry["id"] for entry in http.get("/api/datasets", headers=headers).json()]


def test_an_upload_is_described_and_gives_the_same_fit_as_the_clean_file(http):
    reply = upload(http, "Homes sold\r\n\r\n" + HOMES.replace("\n", "\r\n"))
    assert reply.status_code == 201
    dataset = reply.json()
    assert (dataset["rows"], dataset["target"], dataset["header_row"]) == (40, "price", 3)
    assert [(c["name"], c["kind"], c["missing"]) for c in dataset["columns"]] == [
        ("size", "number", 0),
        ("town", "category", 0),
        ("price", "number", 0),
    ]
    assert any("Homes sold" in note for note in dataset["notes"])
    clean = upload(http, HOMES.replace(",", ".").replace(";", ",")).json()
    assert fit(http, dataset["id"]) == fit(http, clean["id"])


def test_uploads_and_deletions_survive_a_crash(server, http):
    kept, deleted = (upload(http).json() for _ in range(2))
    before = fit(http, kept["id"])
    http.delete(f"/api/datasets/{deleted['id']}").raise_for_status()
    server.kill()
    server.start()
    assert http.get("/api/datasets").json()[0] == kept
    assert http.get(f"/api/datasets/{deleted['id']}").status_code == 404
    assert fit(http, kept["id"]) == before
    again = http.post(f"/api/datasets/{kept['id']}/reread", json={"target": "town"})
    assert again.json()["task"] == "classification"


def test_ids_are_random_and_owe_nothing_to_the_file(http):
    ids = [upload(http).json()["id"] for _ in range(4)]
    assert all(re.fullmatch("[0-9a-f]{32}", each) for each in ids)
    assert len({each[:8] for each in ids}) == len({each[-8:] for each in ids}) == 4


def test_others_cannot_list_preview_reread_or_delete_an_upload(http):
    own = upload(http, headers=FIRST).json()["id"]
    remote = {"x-forwarded-for": "192.0.2.1"}
    nameless = upload(http, headers=remote).json()["id"]
    assert own in listed(http, FIRST)
    for headers in (SECOND, remote, None):
        assert not {own, nameless} & set(listed(http, headers))
    path = f"/api/datasets/{own}"
    assert http.get(path, headers=SECOND).json()["preview"] == []
    assert http.post(f"{path}/reread", json={}, headers=SECOND).status_code == 403
    assert http.delete(path, headers=SECOND).status_code == 403
    assert len(http.get(path, headers=FIRST).json()["preview"]) == 8


def test_a_deleted_upload_is_gone_though_its_runs_still_predict(http):
    dataset = upload(http).json()["id"]
    run = http.post("/api/runs", json={"dataset": dataset, "epochs": 1}).json()["id"]
    assert http.delete(f"/api/datasets/{dataset}").status_code == 204
    assert http.get(f"/api/datasets/{dataset}").status_code == 404
    assert dataset not in listed(http, None)
    assert http.post("/api/runs", json={"dataset": dataset}).json()["field"] == "dataset"
    assert (
        http.post(f"/api/runs/{run}/predict", json={"rows": [{"size": 50, "town": "A"}]}).status_code == 200
    )


def test_rereading_makes_a_new_upload_and_leaves_the_old_one(http):
    first = upload(http).json()
    second = http.post(f"/api/datasets/{first['id']}/reread", json={"kinds": {"size": "category"}}).json()
    assert second["id"] != first["id"]
    assert second["columns"][0]["kind"] == "category"
    assert http.get(f"/api/datasets/{first['id']}").json() == first


def bulky_workbook():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
        with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(251):
                sheet.write(b" " * 2**20)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"%PDF-1.7\n\x00\x01\x02" * 50, "PDF|not a table|text"),
        (lambda: "a,b\n1,2\n3,4\n5,6,7\n8,9\n", "[Ll]ine 4"),
        (lambda: "a,b\n" + "1,2\n" * 500_001, "500,000 rows"),
        (lambda: ("1," * 200 + "1\n") * 3, "limit is 200"),
        (lambda: b"1,2\n" * (50 * 2**18 + 1), "50 MB"),
        (bulky_workbook, "250 MB"),
    ],
    ids=["empty", "no table", "long row", "rows", "columns", "bytes", "unpacked"],
)
def test_a_refusal_names_its_cause_and_stores_nothing(http, content, cause):
    reply = upload(http, content(), headers=SECOND)
    assert reply.status_code in (413, 422)
    assert re.search(cause, reply.json()["cause"])
    assert listed(http, SECOND) == []


def test_a_bad_option_is_named(http):
    assert upload(http, header_row=-1).json()["field"] == "options.header_row"
    assert "price" in upload(http, target="prize").json()["cause"]


def test_any_name_stays_text_and_works_in_a_formula(http):
    names = ["<b>size</b>", "a`b'; DROP TABLE uploads", "=1+1"]
    dataset = upload(http, "\t".join(names) + HOMES[HOMES.index("\n") :].replace(";", "\t"), "<i>.csv").json()
    assert [dataset["name"], *(column["name"] for column in dataset["columns"])] == ["<i>.csv", *names]
    features = ["bin(`<b>size</b>`,3)*`a``b'; DROP TABLE uploads`"]
    run = http.post("/api/runs", json={"dataset": dataset["id"], "features": features, "epochs": 1})
    assert run.json()["spec"]["target"] == "=1+1"

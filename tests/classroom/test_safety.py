"""Who counts as local, keys and tokens, guessing, quotas, erasing, crashes and replicas."""

import asyncio
import re
import socket
import struct
import time

import httpx
import pytest

from benchmarks.serving import Server
from descent_lab.app.classroom import guesses
from descent_lab.app.errors import Refusal
from support.classroom import CLOSED, TEACHER_KEY, Person, Teacher, eventually, told
from support.database import database_of
from support.scripting import marked_table, ok, post_run, upload

NAME = {"name": "Week 1"}


def row_counts(server):
    with database_of(server) as database:
        tables = [name for (name,) in database.execute("select name from sqlite_master where type = 'table'")]
        return {name: database.execute(f"select count(*) from {name}").fetchone()[0] for name in tables}


@pytest.mark.parametrize(
    "header",
    ["x-forwarded-for", "x-forwarded-proto", "x-forwarded-prefix", "x-real-ip", "forwarded", "via", "host"],
)
def test_loopback_needs_no_setup_but_a_proxied_request_is_an_outsider(http, header):
    assert http.post("/api/classes", json=NAME).status_code == 201
    proxied = {header: "192.0.2.7" if header == "host" else "127.0.0.1"}
    for path in ("/api/classes", "/api/runs"):
        assert http.post(path, json=NAME, headers=proxied).status_code == 401


@pytest.mark.parametrize(("version", "status"), [("1.1", b"200"), ("1.0", b"401")])
def test_a_proxy_that_adds_no_header_is_known_by_its_old_protocol(server, version, status):
    with socket.create_connection(("127.0.0.1", server.port)) as line:
        line.sendall(f"GET /api/runs HTTP/{version}\r\nHost: 127.0.0.1\r\n\r\n".encode())
        assert line.recv(100).split()[1] == status


def test_the_first_start_makes_a_key_and_the_operator_can_open_the_server(tmp_path):
    with Server(tmp_path, allowed_hosts="lab.example") as server:
        (key,) = re.findall(r"/class#key=(\w+)", server.log.read_text())
        assert server.http.post("/api/runs", json={"epochs": 1}).status_code == 401
        server.kill()
        server.settings |= {
            "open_to_all": True,
            "quota_person_mb": 0.2,
            "quota_class_mb": 0.3,
            "max_students": 2,
        }
        server.start()
        assert key not in server.log.read_text()
        post_run(server.http, epochs=1)
        assert server.http.get("/api/runs").json()["runs"] == []
        assert server.http.post("/api/classes", json=NAME).status_code == 403
        with httpx.Client(base_url=server.url, trust_env=False) as browser:
            assert (
                "httponly" in browser.post("/api/session", json={"token": key}).headers["set-cookie"].lower()
            )
            code = ok(browser.post("/api/classes", json=NAME), 201)["code"]

        joins = [server.http.post(f"/api/classes/{code}/students", json=NAME) for _ in range(3)]
        assert "full" in joins.pop().json()["cause"]
        one, two = (Person(server, ok(joined)["student_token"]) for joined in joins)
        table = {"file": marked_table(2400)}
        first = ok(one.post("/api/datasets", files=table))["id"]
        with database_of(server) as database:
            sizes = database.execute("select length(description), length(cells), length(file) from uploads")
            assert 126_000 < sum(sizes.fetchone()) < 149_000
        full = one.post("/api/datasets", files=table)
        assert (full.status_code, "your storage quota of 0.2 MB" in full.json()["cause"]) == (507, True)
        one.request("DELETE", f"/api/datasets/{first}")
        ok(one.post("/api/datasets", files=table))
        ok(two.post("/api/datasets", files=table))
        assert "this class's" in two.post("/api/runs", json={"epochs": 1}).json()["cause"]


def test_no_token_is_stored_or_logged(school, teacher, student):
    post_run(student, epochs=1)
    with student.live() as client:
        client.do("open")
    files = b"".join(path.read_bytes() for path in school.folder.rglob("*") if path.is_file())
    assert teacher.code.encode() in files
    for secret in (teacher.token[-32:], student.token[-32:], TEACHER_KEY):
        assert secret.encode() not in files


def test_wrong_codes_slow_an_address_but_never_lock_it_out(school, teacher):
    def join(code, address):
        start = time.perf_counter()
        reply = school.http.post(
            f"/api/classes/{code}/students", json=NAME, headers={"x-forwarded-for": address}
        )
        return reply.status_code, time.perf_counter() - start

    assert {join("AAAAAA", "192.0.2.1")[0] for _ in range(guesses.FREE_MISTAKES + 3)} == {404}
    status, seconds = join(teacher.code, "192.0.2.1")
    assert status == 201
    assert seconds >= 2.9 * guesses.DELAY_PER_MISTAKE


def test_a_whole_hall_fits_in_the_queue_and_other_addresses_skip_it(monkeypatch):
    monkeypatch.setattr(guesses, "MAX_DELAY", 0.01)

    async def flood():
        gate = guesses.Guesses()
        for number in range(100):
            gate.note_mistake(f"2001:db8::{number}")
        hosts = ["2001:db8::1"] * (guesses.MAX_WAITING + 1) + ["2001:db8:1::1"]
        return await asyncio.gather(*map(gate.wait_turn, hosts), return_exceptions=True)

    *hall, extra, elsewhere = asyncio.run(flood())
    assert (set(hall), type(extra), elsewhere) == ({None}, Refusal, None)


def test_deleting_a_class_leaves_nothing_of_it_and_all_of_another(school):
    def busy_class():
        teacher = Teacher(school)
        student = teacher.enrol()
        table = upload(student)
        ok(student.post(f"/api/runs/{post_run(student, epochs=1)['id']}/test"))
        ok(student.post("/api/shares", json={"spec": {"dataset": table}}))
        ok(student.post("/api/runs?wait=false", json={"epochs": 1_000_000}))
        teacher.challenge()
        ok(student.post("/api/me/entries", json={"epochs": 1}))
        return teacher

    start = row_counts(school)
    stays = busy_class()
    before = row_counts(school)
    assert {name for name in before if before[name] > start[name]} >= {
        "shares",
        "reveals",
        "entries",
        "uploads",
    }
    goes = busy_class()
    assert goes.request("DELETE", goes.api).status_code == 204
    assert row_counts(school) == before
    assert stays.request("DELETE", stays.api).status_code == 204


def test_a_long_run_comes_back_from_its_bookmark_which_goes_with_the_student(school, teacher, student):
    before = row_counts(school)["bookmarks"]
    with student.live() as client:
        first = client.do("open", epoch=9000)
        eventually(lambda: row_counts(school)["bookmarks"] > before)
    # A loss that no replay would give shows where the curve came from.
    real, planted = client.losses[1][1], 123.0
    with database_of(school) as database:
        for row, content in database.execute("select rowid, content from bookmarks").fetchall():
            altered = content.replace(struct.pack("d", real), struct.pack("d", planted))
            database.execute("update bookmarks set content = ? where rowid = ?", (altered, row))
        database.commit()
    replica = Server(school.folder / "replica", **CLOSED, data_dir=school.folder / "data")
    with replica, Person(replica, student.token).live() as client:
        again = client.do("open", epoch=9000)
    assert (again["end"], client.losses[1][1]) == (first["end"], planted)
    assert teacher.request("DELETE", teacher.api).status_code == 204
    assert row_counts(school)["bookmarks"] == before


def test_replicas_agree_and_a_killed_one_loses_no_entry_or_work(school, teacher, student):
    with Server(school.folder / "replica", **CLOSED, data_dir=school.folder / "data") as replica:
        there = Person(replica, student.token)
        with there.live() as client:
            client.do("open", spec={"dataset": "moons"}, epoch=8)
            spec = teacher.challenge()["setup"]["spec"]
            told(client, setups=1)
            client.do("open", spec=spec | {"hidden": [3]}, epoch=30)
            eventually(
                lambda: (ok(teacher.get(f"{teacher.api}/students"))[0]["figures"] or {}).get("epoch") == 30
            )
            teacher.set(paused=True)
            assert there.post("/api/me/entries", json={}).status_code == 423
            teacher.set(paused=False)
            entry = ok(there.post("/api/me/entries", json={"epochs": 10}))
            replica.kill()
    with student.live() as client:
        assert client.do("open")["epoch"] == 30
        assert client.latest["scene"]["spec"]["hidden"] == [3]
    mine = ok(student.get("/api/me/class"))
    assert mine["board"][0]["validation"] == entry["validation"]
    assert mine["kept"][-1]["work"]["epoch"] == 8

"""Joining, set-ups, locks, pausing, following and the wall, through REST and the sockets."""

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from support.classroom import Person, Wall, refusal, told
from support.scripting import ok, post_run, rows_of, upload

OWN = {"dataset": "moons", "hidden": [3]}


def join(teacher, name, code=None):
    return Person(teacher.server).post(f"/api/classes/{code or teacher.code}/students", json={"name": name})


def kept(student):
    return [
        (entry["work"]["spec"], entry["work"]["epoch"]) for entry in ok(student.get("/api/me/class"))["kept"]
    ]


def test_joining(teacher):
    typed = f"{teacher.code[:3]}-{teacher.code[3:]}".lower()
    names = [
        ok(join(teacher, name, typed))["name"] for name in ("Student 1", " Student\n1\x00\u202e", "Student 1")
    ]
    assert names == ["Student 1", "Student 1 (2)", "Student 1 (3)"]
    assert [student["name"] for student in ok(teacher.get(f"{teacher.api}/students"))] == names
    assert [join(teacher, name).json()["field"] for name in ("", " \u200b", "x" * 61)] == ["name"] * 3
    teacher.set(joining=False)
    assert "closed" in join(teacher, "Late").json()["cause"]


def test_a_student_returns_to_their_work_and_a_link_puts_it_aside(student):
    with student.live() as client:
        client.do("open", spec=OWN, epoch=20)
        client.do("adjust", change={"l2": 0.01})
        left = client.do("step")
    with student.live() as client:
        back = client.do("open")
        assert (back["epoch"], client.latest["scene"]["asked"]) == (21, OWN)
        assert np.array_equal(back["weights"], left["weights"])
    with student.live() as client:
        assert client.do("open", spec={"dataset": "line"})["epoch"] == 0
    assert kept(student) == [(OWN, 21)]


def test_a_setup_reaches_those_here_those_away_and_those_to_come(teacher, student):
    asleep = teacher.enrol("Student 2")
    with asleep.live() as client:
        client.do("open", spec=OWN, epoch=7)
    with student.live() as client:
        client.do("open", spec=OWN, epoch=9)
        teacher.send(dataset="spiral")
        assert client.until("scene")["asked"] == {"dataset": "spiral"}
    for person, asked in [(asleep, {"spec": OWN, "epoch": 7}), (teacher.enrol("Student 3"), {})]:
        with person.live() as client:
            assert client.do("open", **asked)["epoch"] == 0
            assert client.latest["scene"]["asked"] == {"dataset": "spiral"}
    assert (kept(student), kept(asleep)) == ([(OWN, 9)], [(OWN, 7)])


def test_a_setup_brings_its_axes_to_those_here_and_those_to_come(teacher, student):
    def axes(scene):
        return [axis["name"] for axis in scene["plane"]["axes"]]

    setup = {"spec": {"dataset": "ames"}, "axes": ["year", "beds"]}
    with student.live() as client:
        client.do("open", spec={"dataset": "ames"})
        ok(teacher.post(f"{teacher.api}/setup", json=setup))
        assert axes(client.until("scene")) == setup["axes"]
    with teacher.enrol("Student 2").live() as client:
        client.do("open")
        assert axes(client.latest["scene"]) == setup["axes"]


def test_a_table_goes_as_a_copy_that_only_this_class_can_train_on(school, teacher, student):
    own = upload(teacher)
    copy = teacher.send(dataset=own)["setup"]["spec"]["dataset"]
    assert teacher.send(dataset=own, hidden=[])["setup"]["spec"]["dataset"] == copy != own
    run = post_run(student, dataset=copy, epochs=1)
    assert student.get(f"/api/runs/{run['id']}/data.csv").status_code == 403
    assert student.request("DELETE", f"/api/datasets/{copy}").status_code == 403
    assert type(teacher)(school).enrol().get(f"/api/datasets/{copy}").status_code == 404


def test_locks_hold_for_rest(teacher, student):
    run = post_run(student, epochs=1)
    run_file = student.get(f"/api/runs/{run['id']}/export").content
    teacher.send(learning_rate=0.1)
    teacher.set(locked=["learning_rate", "weights", "test"])
    allowed = {"learning_rate": 0.1, "epochs": 2}
    attempts = [
        ("learning_rate", student.post("/api/runs", json={"epochs": 1})),
        (
            "learning_rate",
            student.post("/api/runs", json=allowed | {"changes": [{"epoch": 1, "learning_rate": 1}]}),
        ),
        (
            "learning_rate",
            student.post("/api/sweeps", json={"spec": allowed, "vary": {"learning_rate": [0.1, 1]}}),
        ),
        ("learning_rate", student.post("/api/import/run", content=run_file)),
        (
            "weights",
            student.post("/api/runs", json=allowed | {"changes": [{"epoch": 1, "weights": {"0": 1}}]}),
        ),
        ("test", student.post(f"/api/runs/{run['id']}/test")),
        ("test", student.post(f"/api/runs/{run['id']}/test%0A")),
    ]
    assert [(reply.status_code, reply.json()["field"]) for _, reply in attempts] == [
        (403, f) for f, _ in attempts
    ]
    post_run(student, **allowed, hidden=[2])
    post_run(teacher, epochs=1)


def test_a_new_lock_restarts_only_the_runs_that_break_it(teacher, student):
    with student.live() as breaks, teacher.enrol("Student 2").live() as obeys:
        breaks.do("open", spec=OWN | {"learning_rate": 0.3}, epoch=5)
        obeys.do("open", spec=OWN, epoch=5)
        teacher.set(locked=["learning_rate"])
        assert breaks.until("scene")["asked"] == OWN | {"learning_rate": 0.03}
        told(obeys, locked=["learning_rate"])
        assert obeys.do("step")["epoch"] == 6
    assert kept(student) == [(OWN | {"learning_rate": 0.3}, 5)]
    with student.live() as client:  # A link that breaks the lock says so, and leaves a page with a run on it.
        sent = client.send("open", spec={"learning_rate": 1})
        assert client.until("error")["field"] == "learning_rate"
        client.until("frame", done=sent)
        assert client.latest["scene"]["spec"]["learning_rate"] == 0.03


def test_pausing_stops_runs_and_resuming_restarts_them(teacher, student):
    with student.live() as client:
        client.do("open", spec=OWN, playing=True)
        teacher.set(paused=True)
        epoch = client.until("frame", playing=False)["epoch"]
        assert "paused" in refusal(client, "play")["cause"]
        assert student.post("/api/runs", json={}).status_code == 423
        with student.live() as another_tab:  # Opening at a later epoch would be training too.
            frame = another_tab.do("open", spec=OWN, epoch=epoch + 500, playing=True)
            assert frame["epoch"] <= epoch
            assert not frame["playing"]
        teacher.set(paused=False)
        assert client.until("frame", playing=True)["epoch"] >= epoch


def test_followers_see_the_teachers_run_and_then_their_own(teacher, student):
    with teacher.lectern() as leader, student.live() as follower:
        own = follower.do("open", spec=OWN, epoch=11)
        leader.do("open", spec={"dataset": "circle"}, epoch=40)
        teacher.set(following=True)
        follower.until("frame", epoch=40)
        leader.do("seek", epoch=20)
        leader.do("adjust", change={"learning_rate": 0.3})
        shown = leader.do("step")
        assert np.array_equal(follower.until("frame", epoch=21)["map"], shown["map"])
        assert np.array_equal(follower.losses, leader.losses)

        private = upload(teacher)
        leader.do("open", spec={"dataset": private}, epoch=3)
        with Wall(teacher, teacher.code) as wall:  # Two of its frames take longer than a follower's turn.
            wall.next(), wall.next()
        teacher.set(following=False)
        assert np.array_equal(follower.until("frame", epoch=11)["weights"], own["weights"])
        assert not any(private in message for message in follower.raw if isinstance(message, str))


@pytest.mark.parametrize(("route", "body"), [("lesson", {"id": "line"}), ("challenge", {"spec": {}})])
def test_a_lesson_or_a_challenge_ends_following(teacher, route, body):
    teacher.set(following=True)
    assert teacher.post(f"{teacher.api}/{route}", json=body).json()["following"] is False


def test_a_lesson_is_announced_and_lifts_the_locks(teacher, student):
    teacher.set(locked=["hidden"])
    with student.live() as client:
        client.do("open", spec={"dataset": "moons"}, epoch=4)
        assert "'line'" in teacher.post(f"{teacher.api}/lesson", json={"id": "lime"}).json()["cause"]
        ok(teacher.post(f"{teacher.api}/lesson", json={"id": "line"}))
        assert told(client, locked=[])["lesson"]["id"] == "line"
    assert kept(student) == [({"dataset": "moons"}, 4)]


def test_the_wall_sends_everyones_status_but_only_the_pictures_on_screen(teacher, student):
    stuck = teacher.enrol("Student 2")
    with student.live() as one, stuck.live() as two, Wall(teacher, teacher.code) as wall:
        drawn = one.do("open", epoch=150)
        two.do("open", spec={"hidden": []}, epoch=400)
        statuses = {}
        wall.until(
            lambda frame: statuses.update(frame["statuses"]) or statuses.get(stuck.id, {}).get("epoch") == 400
        )
        assert (statuses[student.id]["epoch"], statuses[stuck.id]["kind"]) == (150, "underfitting")
        wall.send("view", students=[student.id], large=student.id)
        frame = wall.until(lambda frame: frame["pictures"])
        assert set(frame["pictures"]) == {student.id, "large"}
        assert np.array_equal(frame["map large"], drawn["map"])
        assert np.allclose(
            frame[f"map {student.id}"][0], drawn["map"].reshape(20, 4, 20, 4).mean((1, 3)), atol=1
        )
        assert np.allclose(frame[f"losses {student.id}"][[0, -1]], one.losses[[0, -1]])
        unchanged = wall.next()
        assert (unchanged["statuses"], unchanged["arrays"]) == ({}, [])
        two.socket.close()
        wall.until(lambda frame: frame["statuses"] == {stuck.id: None})


def test_a_wall_that_draws_nothing_is_sent_nothing_more(teacher):
    with Wall(teacher, teacher.code) as wall:
        wall.socket.recv(30)
        with pytest.raises(TimeoutError):
            wall.socket.recv(0.7)


def test_renaming_removing_and_results(teacher, student):
    with student.live() as client:
        client.do("open", epoch=5)
        path = f"{teacher.api}/students/{student.id}"
        teacher.request("PATCH", path, json={"name": '=1+1,"x"'})
        told(client, name='=1+1,"x"')
        (row,) = rows_of(teacher.get(f"{teacher.api}/results.csv").text)
        assert (row["name"], row["epoch"]) == ('\'=1+1,"x"', "5")
        assert float(row["validation_loss"]) == client.losses[-1, 2]
        teacher.request("DELETE", path)
        with pytest.raises(ConnectionClosed) as closed:
            client.until("nothing")
    assert (closed.value.rcvd.code, closed.value.rcvd.reason) == (4403, "removed")


def test_a_new_teacher_link_ends_the_old_one(teacher):
    with Wall(teacher, teacher.code) as wall:
        token = ok(teacher.post(f"{teacher.api}/teacher-token"))["teacher_token"]
        with pytest.raises(ConnectionClosed):
            wall.until(lambda _: False)
    assert teacher.get(teacher.api).status_code == 401
    ok(Person(teacher.server, token).get(teacher.api))

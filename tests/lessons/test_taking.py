"""Taking a lesson over REST and the socket, in a class."""

import json

import pytest

from benchmarks.serving import Server
from support.classroom import CLOSED, TEACHER_KEY, Person, Teacher
from support.database import database_of
from support.lessons import EXAMPLE
from support.scripting import ok

MARKUP = "<script>alert(1)</script> <b onclick=x>b</b> [a](javascript:alert(1)) ![i](http://127.0.0.1/i.png)"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "mine.md").write_text(
        EXAMPLE.replace("- [ ] One", f"- [ ] {MARKUP}").replace("Fence", "<i>Fence")
    )
    (folder / "broken.md").write_text(EXAMPLE.replace("summary:", "<u>:"))
    with Server(tmp_path_factory.mktemp("school"), lessons_dir=folder, **CLOSED) as server:
        yield server


@pytest.fixture
def teacher(school):
    return Teacher(school)


def step_of(person, lesson, number):
    return ok(person.get(f"/api/lessons/{lesson}/steps/{number}"))


def guess(person, lesson, number, choice=0):
    return ok(person.post(f"/api/lessons/{lesson}/steps/{number}/answer", json={"choice": choice}))


def attempt(person, lesson, number, epoch, **fields):
    """The verdict, and the figures that the page shows beside it."""
    spec = step_of(person, lesson, number)["start"]["run"]["spec"] | fields
    with person.live() as client:
        client.do("open", spec=spec, epoch=epoch)
        return client.ask("lesson-goals", lesson=lesson, step=number, record=True), client.latest["report"]


def test_the_list_has_the_teachers_own_and_only_teachers_see_faults(school):
    lessons = ok(Person(school).get("/api/lessons"))
    assert [lesson["id"] for lesson in lessons[::11]] == ["line", "mine"]
    assert lessons[0]["steps"][1] == {
        "title": "One number for all the misses",
        "link": "./?lesson=line&step=2",
        "done": False,
    }
    school.http.cookies.set("descent_lab_key", TEACHER_KEY)
    page = Person(school).get("/lessons").text
    assert "broken.md, line 3: &lt;u&gt;" in page
    assert "&lt;i&gt;Fence" in page
    assert "broken.md" not in Person(school).get("/lessons").text


def test_html_stays_text_and_answers_stay_hidden(teacher):
    step = step_of(teacher.enrol(), "mine", 1)
    assert "&lt;script&gt;" in step["options"][0]
    assert not any(tag in step["options"][0] for tag in ("<script", "<b ", "<img", 'href="javascript'))
    assert "cannot surround" not in json.dumps(step)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("lime/steps/1", 404, "nearest is 'line'"),
        ("line/steps/0", 404, "1 to 4"),
        ("line/steps/5", 404, "1 to 4"),
    ],
)
def test_what_does_not_exist(teacher, path, status, words):
    reply = teacher.get(f"/api/lessons/{path}")
    assert reply.status_code == status
    assert words in reply.json()["cause"]


def test_goals_are_judged_on_the_learners_run_and_quote_it(teacher):
    student = teacher.enrol()
    assert attempt(student, "cures", 3, 300, l2=0.003)[0]["outcome"] is None  # No guess yet.
    assert student.post("/api/lessons/cures/steps/3/answer", json={"choice": 3}).status_code == 422
    assert guess(student, "cures", 3, 0)["answer"] == guess(student, "cures", 3, 1)["answer"] == 0
    assert attempt(student, "cures", 3, 300)[0]["met"] == [False, False]
    assert attempt(student, "cures", 3, 100, l2=0.003)[0]["met"] == [True, False]
    assert attempt(student, "cures", 3, 300, l2=0.003, noise=0)[0] == {"met": [False] * 2, "strayed": "Noise"}

    verdict, report = attempt(student, "cures", 3, 300, l2=0.02)
    theirs = f"{report['validation']['loss']:.3f}"
    assert f"fell to <strong>{theirs}</strong>" in verdict["outcome"]["explanation"]
    assert verdict["outcome"]["right"] == 1
    assert "two things to please" in verdict["outcome"]["why"]

    # The last step's table has this learner's figure for L2, and another learner's has the solution's.
    other, tables = teacher.enrol(), []
    for person in (student, other):
        guess(person, "cures", 5)
        tables.append(attempt(person, "cures", 5, 300, dropout=0.5)[0]["outcome"]["explanation"])
    assert [theirs in table for table in tables] == [True, False]


@pytest.mark.parametrize(
    ("change", "title"), [({"batch_size": 20}, "Batch size"), ({"weights": {0: 0.7}}, "Weights")]
)
def test_a_change_made_after_training_does_not_count(teacher, change, title):
    student = teacher.enrol()
    with student.live() as client:
        client.do("open", **guess(student, "batches", 4)["start"]["run"] | {"epoch": 60})
        client.do("adjust", change=change)
        assert client.ask("lesson-goals", lesson="batches", step=4, record=True)["strayed"] == title
    assert step_of(student, "batches", 4)["outcome"] is None


def test_no_test_figure_until_the_seal_is_broken(teacher):
    student = teacher.enrol()
    before = guess(student, "honest-number", 3)
    with student.live() as client:
        client.do("open", **before["start"]["run"])
        sealed = client.ask("lesson-goals", lesson="honest-number", step=3, record=True)
        test_loss = f"{client.ask('reveal')['loss']:.3f}"
        opened = client.ask("lesson-goals", lesson="honest-number", step=3, record=True)
    assert sealed["met"] == [False]
    assert test_loss not in json.dumps([before, sealed])
    assert test_loss in opened["outcome"]["explanation"]


def test_the_teacher_sees_progress_which_outlasts_a_crash_but_not_its_owner(school, teacher):
    first, second, third = (teacher.enrol(f"Student {number}") for number in (1, 2, 3))
    guess(Teacher(school).enrol(), "crosses", 1, 2)
    guess(first, "crosses", 1, 0)
    guess(second, "crosses", 1, 1)
    guess(third, "crosses", 1, 1)
    attempt(first, "crosses", 1, 100)
    school.kill()
    school.start()
    tally = ok(teacher.get(f"{teacher.api}/lessons/crosses"))
    assert [(option["count"], option["right"]) for option in tally["steps"][0]["options"]] == [
        (1, True),
        (2, False),
        (0, False),
    ]
    assert [each["steps"][0]["state"] for each in tally["students"]] == ["done", "predicted", "predicted"]
    assert [step["done"] for step in step_of(first, "crosses", 2)["steps"]] == [True, False, False, False]

    def rows(person):
        with database_of(school) as database:
            return database.execute(
                "SELECT count(*) FROM progress WHERE owner LIKE ?", [f"%{person.id}"]
            ).fetchone()[0]

    third.request("DELETE", "/api/lessons/crosses/progress")
    assert list(map(rows, (first, second, third))) == [1, 1, 0]
    teacher.request("DELETE", f"{teacher.api}/students/{second.id}")
    assert list(map(rows, (first, second))) == [1, 0]
    teacher.request("DELETE", teacher.api)
    assert rows(first) == 0

"""Entries, the board, and the seal on the test rows."""

import re

import numpy as np
import pytest
from sklearn.metrics import log_loss

from descent_lab.app.store.uploads import Description
from support.classroom import Teacher, refusal, told
from support.database import database_of
from support.scripting import marked_table, ok, post_run, rows_of, upload

NOISY = {"dataset": "circle", "noise": 0.4, "samples": 120}


def enter(student, **fields):
    return student.post("/api/me/entries", json=fields)


def tables_of(teacher):
    """The rows that the class was given and those held back, from the server's own file."""
    query = """select description, cells from uploads, classes
               where code = ? and uploads.owner = classes.owner || ? order by uploads.created_at desc"""
    with database_of(teacher.server) as database:
        rows = [database.execute(query, (teacher.code, part)).fetchone() for part in ("handout", "sealed")]
    return [
        (found := Description.model_validate_json(text)).table(cells) for text, cells in rows
    ], found.dataset.id


def test_the_board_ranks_by_validation_and_then_by_test(teacher):
    students = [teacher.enrol(f"Student {number}") for number in range(1, 5)]
    setup = teacher.challenge(spec=NOISY)["setup"]["spec"]
    models = [
        {"hidden": [], "epochs": 5},
        {"epochs": 60},
        {"optimizer": "adam", "epochs": 300},
        {"epochs": 200},
    ]
    for student, model in zip(students, models, strict=True):
        assert ok(enter(student, **model), 201)["test"] is None
    ok(enter(students[3], epochs=0, hidden=[], features=["x1^9"], standardize=False))  # Far worse.
    board = ok(teacher.get(teacher.api))["board"]
    assert [row["test"] for row in board] == [None] * 4
    assert rows_of(teacher.get(f"{teacher.api}/results.csv").text)[0]["challenge_1_test_loss"] == ""
    assert [row["validation"]["loss"] for row in board] == sorted(row["validation"]["loss"] for row in board)

    final = ok(teacher.post(f"{teacher.api}/challenge/close"))["board"]
    assert [row["test"]["loss"] for row in final] == sorted(row["test"]["loss"] for row in final)
    assert [row["id"] for row in sorted(final, key=lambda row: row["validation_rank"])] == [
        r["id"] for r in board
    ]
    assert enter(students[0]).status_code == 409

    # The same run, trained apart, predicts the held-back rows with the loss that the board shows.
    (_, test), _ = tables_of(teacher)
    run = post_run(students[3], **setup | models[3])
    x1, x2, y = (column.values.tolist() for column in test.columns)
    rows = [{"x1": a, "x2": b} for a, b in zip(x1, x2, strict=True)]
    chances = ok(students[3].post(f"/api/runs/{run['id']}/predict", json={"rows": rows}))["probabilities"]
    (standing,) = [row for row in final if row["id"] == students[3].id]
    assert (standing["entries"], standing["validation"]) == (2, run["validation"])
    assert standing["test"]["loss"] == pytest.approx(log_loss(y, chances), rel=1e-3)


@pytest.mark.parametrize(
    ("entry", "field"),
    [
        ({"hidden": [2, 2]}, "hidden"),
        ({"hidden": [10]}, "hidden"),
        ({"features": ["x1", "x2", "x1*x2"], "wide": ["x1"], "hidden": [1]}, "features"),
        ({"features": ["y"]}, "features"),
        ({"epochs": 50, "batch": 1}, "epochs"),
        ({"dataset": "circle"}, "dataset"),
        ({"data_seed": 1}, "data_seed"),
        ({"split": [0.9, 0.1, 0]}, "split"),
        ({"loss": "mse"}, "loss"),
        ({"drawn": [{"values": {"x1": 0, "x2": 0, "y": 1}}]}, "drawn"),
        ({"changes": [{"epoch": 1, "weights": {"0": 1}}]}, "weights"),
    ],
)
def test_an_entry_must_keep_the_rules(teacher, student, entry, field):
    limits = {"max_layers": 1, "max_parameters": 40, "max_features": 3, "max_epochs": 50, "max_entries": 1}
    teacher.challenge(constraints=limits)
    assert enter(student, **{"hidden": [9], "epochs": 50} | entry).json()["field"].startswith(field)
    assert ok(enter(student, hidden=[9], epochs=50))["parameters"] == 37
    assert "all your entries" in enter(student, hidden=[], epochs=1).json()["cause"]


def test_no_seed_decides_the_rows(school):
    drawn = []
    for teacher in (Teacher(school), Teacher(school)):
        teacher.challenge(spec=NOISY | {"seed": 7, "data_seed": 7})
        (given, test), _ = tables_of(teacher)
        assert (len(given), len(test)) == (90, 30)
        drawn += [given.columns[0].values, test.columns[0].values]
    assert len(np.unique(np.concatenate(drawn))) == 240


def test_nothing_that_a_student_can_get_holds_a_test_row(teacher, student):
    # Uneven, so that no median is one of them.
    sizes = np.random.default_rng(0).uniform(100, 999, 60).round(3)
    table = "size,tag,price\n" + "\n".join(f"{size},tag{row}x,{row}" for row, size in enumerate(sizes))
    spec = {"dataset": upload(teacher, table.encode()), "features": ["size", "tag"], "target": "price"}
    spec = teacher.challenge(spec=spec)["setup"]["spec"]
    (given, test), sealed = tables_of(teacher)
    tags = test.column("tag")
    secrets = {tags.categories[int(code)] for code in tags.values} | set(map(str, test.column("size").values))
    assert len(secrets) == 2 * (60 - len(given)) == 30
    seen = [enter(student, epochs=2, features=["size"]).text]
    with student.live() as client:
        client.do("open")
        assert refusal(client, "ask", topic="reveal")["field"] == "test"
        ok(teacher.post(f"{teacher.api}/challenge/close"))
        told(client, locked=[])
        for seed in range(3):  # With the locks lifted, every row of the table is within reach.
            client.do("open", spec=spec | {"data_seed": seed, "split": [0.4, 0.3, 0.3]})
            seen += [str(client.ask("reveal")), client.ask("export", file="run")]
        client.do("open", spec=spec | {"split": [1, 0, 0]})
        seen += [message for message in client.raw if isinstance(message, str)]
    seen += [student.get(path).text for path in ("/api/me/class", f"/api/datasets/{spec['dataset']}")]
    seen += [teacher.get(teacher.api).text]
    words = set(re.findall(r"[\w.]+", " ".join(seen)))
    assert set(given.column("tag").categories) <= words
    assert not words & {*secrets, sealed}
    for person in (student, teacher):
        assert person.get(f"/api/datasets/{sealed}").status_code == 404
        assert person.post("/api/runs", json={"dataset": sealed}).json()["field"] == "dataset"
    assert student.post("/api/shares", json={"spec": spec}).status_code == 403


def test_rows_that_students_could_find_are_refused_or_labelled(teacher, student):
    copy = teacher.send(dataset=upload(teacher))["setup"]["spec"]["dataset"]
    again, fresh = upload(teacher), upload(teacher, marked_table(40))
    assert teacher.challenge(spec={"dataset": fresh})["challenge"]["sealed"]
    assert teacher.post(f"{teacher.api}/setup", json={}).status_code == 409
    ok(teacher.post(f"{teacher.api}/challenge/close"))
    for dataset in ("penguins", copy, again, fresh):
        reply = teacher.post(f"{teacher.api}/challenge", json={"spec": {"dataset": dataset}})
        assert (reply.status_code, reply.json()["field"]) == (409, "allow_unsealed")
    teacher.challenge(spec={"dataset": "penguins"}, allow_unsealed=True)
    assert ok(student.get("/api/me/class"))["challenge"]["sealed"] is False
    ok(enter(student, epochs=3))


@pytest.mark.parametrize("split", [[0.5, 0.5, 0], [0.5, 0, 0.5]])
def test_a_challenge_needs_all_three_parts(teacher, split):
    assert (
        teacher.post(f"{teacher.api}/challenge", json={"spec": {"split": split}}).json()["field"] == "split"
    )

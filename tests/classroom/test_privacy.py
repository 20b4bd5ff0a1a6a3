"""A teacher's spreadsheet often names real people."""

import pytest

from support.scripting import ok

MARKS = "Name,hours,mark\n" + "".join(f"Pupil {row},{row % 7}.5,{row * 37 % 90}.5\n" for row in range(60))


@pytest.mark.parametrize("way", ["setup", "challenge", "link"])
def test_unused_names_stay_with_the_teacher(teacher, student, way):
    spec = {"dataset": ok(teacher.post("/api/datasets", files={"file": MARKS.encode()}), 201)["id"]}
    if way == "link":
        link = ok(teacher.post("/api/shares", json={"spec": spec}), 201)["id"]
        given = ok(student.get(f"/api/shares/{link}"))["run"]["spec"]
    else:
        given = (teacher.send(**spec) if way == "setup" else teacher.challenge(spec=spec))["setup"]["spec"]
    ok(student.post("/api/runs", json=given | {"epochs": 1}), 201)
    columns = ok(student.get(f"/api/datasets/{given['dataset']}"))["columns"]
    assert [column["name"] for column in columns] == [
        "hours",
        "mark",
    ]
    assert student.post("/api/runs", json=given | {"epochs": 1, "features": ["Name"]}).status_code == 422

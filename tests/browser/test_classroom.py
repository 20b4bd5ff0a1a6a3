"""A teacher and three students, from joining to the final board."""

import pytest
from browser.access import assert_accessible
from playwright.sync_api import expect

from benchmarks.serving import Server
from support.classroom import TEACHER_KEY
from support.scripting import rows_of

NAMES = ["Student 1", "Student 2", "<img src=x>=3"]


@pytest.fixture
def school(tmp_path):
    with Server(tmp_path, teacher_key=TEACHER_KEY) as server:
        yield server


def create_class(teacher, address="/class"):
    teacher.page.goto(address)
    teacher.page.get_by_label("Class name").fill("Week 1")
    teacher.button("Create a class").click()
    return teacher.page.locator(".join-code").inner_text()


def join(student, name):
    student.page.get_by_label("Your name").fill(name)
    student.button("Join").click()
    expect(student.page.locator("#class-bar")).to_contain_text(name)
    return student.settle()


def shows(student, dataset):
    expect(student.page.locator(f"[data-dataset={dataset}]")).to_have_attribute("aria-pressed", "true")
    return student.settle()


def test_from_joining_to_the_final_board(visit, school):
    teacher = visit(school.url, size="laptop")
    code, wall = create_class(teacher, f"/class#key={TEACHER_KEY}"), teacher.page
    assert "token" not in wall.url
    students = [
        visit(school.url, size="laptop", color_scheme="dark"),
        visit(school.url),
        visit(school.url, size="phone"),
    ]
    one, two, three = students

    # One comes by the QR code, one types the code wrongly at first, and one opens the playground and is let in there.
    one.page.goto(f"/class?code={code}")
    expect(one.page.get_by_label("Class code")).to_have_value(code)
    assert_accessible(one.page)
    two.page.goto("/class")
    two.page.get_by_label("Class code").fill("AAAAAA")
    two.page.get_by_label("Your name").press_sequentially("x\n")
    expect(two.page.get_by_role("alert").first).to_contain_text("no class with this code")
    two.faults.clear()
    two.page.get_by_label("Class code").fill(code.lower())
    three.page.goto("/")
    three.page.get_by_role("dialog", name="Join a class to train").get_by_label("Class code").fill(code)
    for student, name in zip(students, NAMES, strict=True):
        join(student, name)

    # The wall puts the one who is stuck first, and can hide every name.
    one.train_past(20)
    two.open("?hidden=&epoch=400")
    stuck = wall.locator(".student", has_text="Student 2")
    expect(stuck).to_contain_text("Underfitting")
    expect(stuck).to_have_css("order", "0")
    expect(wall.locator("#headcount")).to_have_text("3 of 3 here · 1 stuck")
    expect(wall.locator(".student .name")).to_have_text(NAMES)
    assert stuck.locator("canvas").evaluate("c => c.getContext('2d').getImageData(9, 9, 1, 1).data[3]") == 255
    assert_accessible(teacher.page)
    stuck.click()
    expect(wall.get_by_role("dialog", name="Student 2")).to_contain_text("Hidden layersnone")
    wall.keyboard.press("Escape")
    wall.get_by_label("Hide names").check()
    expect(wall.locator(".student .name").last).to_have_text("Student 3")
    wall.get_by_label("Hide names").uncheck()

    # A dataset arrives, and the student's own run is still there.
    own = one.epoch
    teacher.button("Send").click()
    wall.get_by_role("button", name="A dataset").click()
    wall.get_by_role("combobox", name="Data").select_option("moons")
    teacher.button("Send to everyone").click()
    assert shows(one, "moons").epoch == 0
    one.button("My earlier work").click()
    one.page.get_by_role("button", name=f"Your run at epoch {own}").click()
    assert shows(one, "xor").epoch == own

    teacher.button("Lock…").click()
    wall.get_by_label("Learning rate").check()
    teacher.button("Apply").click()
    expect(two.page.locator("#field-learning_rate")).to_be_disabled()
    two.press("Train")
    teacher.button("Pause everyone").click()
    expect(two.button("Train")).to_be_disabled()
    teacher.button("Resume everyone").click()
    two.press("Pause")

    teacher.button("Challenge…").click()
    wall.get_by_label("Parameters").fill("40")
    teacher.button("Start").click()
    for number, student in enumerate(students, 1):
        expect(student.page.locator("#class-bar")).to_contain_text("Parameters: 51, over the limit of 40")
        student.press("Remove layer").train_past(10 * number).button("Enter this run").click()
        expect(student.page.locator("#class-bar")).to_contain_text(f"of {number}.")

    # The server dies. Everyone comes back, and so does the board.
    epochs = [student.epoch for student in students]
    school.kill()
    expect(wall.locator("#offline")).to_be_visible()
    school.start()
    expect(wall.locator("#offline")).to_be_hidden()
    assert [student.settle().epoch for student in students] == epochs
    for visitor in (teacher, *students):
        visitor.faults[:] = [
            fault for fault in visitor.faults if not fault.startswith("WebSocket connection")
        ]
    assert one.open().epoch == epochs[0]
    expect(wall.locator(".standings tbody tr")).to_contain_text(["Sealed"] * 3)

    teacher.button("Close and unseal").click()
    teacher.button("Unseal the test set").click()
    expect(wall.locator(".standings td.test b")).to_have_count(3)
    losses = wall.locator(".standings td.test b").all_inner_texts()
    assert losses == sorted(losses, key=float)
    for student, name in zip(students, NAMES, strict=True):
        expect(student.page.locator(".standings td.test b")).to_have_text(losses)
        expect(student.page.locator(".standings .own")).to_contain_text(name)
    assert_accessible(one.page)

    teacher.button("More").click()
    with wall.expect_download() as download:
        wall.get_by_role("link", name="Export results").click()
    results = rows_of(download.value.path().read_text())
    assert sorted(f"{float(row['challenge_1_test_loss']):.3f}" for row in results) == sorted(losses)
    teacher.button("More").click()
    wall.get_by_role("button", name="Delete this class").click()
    teacher.button("Delete everything").click()
    expect(two.page.get_by_role("dialog", name="This class has ended")).to_be_visible()


def test_one_browser_can_be_both_teacher_and_student(visit):
    teacher = visit()
    code = create_class(teacher)
    student = visit()
    student.page = teacher.context.new_page()
    student.page.goto(f"{teacher.url}/class?code={code}")
    join(student, "Student 1").train_past(5)
    own = student.epoch

    teacher.open(f"?class={code}&dataset=circle&epoch=25").button("Let them follow").click()
    expect(student.page.locator("#epoch")).to_have_text("25")
    teacher.press("Step")
    expect(student.page.locator("#epoch")).to_have_text("26")
    expect(student.button("Train")).to_be_disabled()
    teacher.button("Stop following").click()
    assert shows(student, "xor").epoch == own
    teacher.button("Send this set-up").click()
    assert shows(student, "circle").epoch == 0

    student.page.evaluate(
        """async () => {
            const { listen } = await import(new URL("store.js", document.querySelector("[src$='/main.js']").src));
            listen("open-lesson", (id) => (document.body.dataset.sentLesson = id));
        }"""
    )
    assert teacher.page.request.post(f"/api/classes/{code}/lesson", data={"id": "line"}).ok
    expect(student.page.locator("body")).to_have_attribute("data-sent-lesson", "line")

"""The pages behind nginx, with HTTPS and a path prefix."""

from playwright.sync_api import expect

from benchmarks.deployment import NGINX, nginx
from benchmarks.serving import Server
from support.classroom import CLOSED, Teacher
from support.programs import need


def test_joining_training_and_every_page_work_under_a_prefix(visit, tmp_path):
    need(NGINX, "needs nginx: apt install nginx-light")
    with Server(tmp_path, **CLOSED) as server, nginx((server.port,) * 2, "/lab", https=True) as url:
        teacher = Teacher(server)
        student = visit(url, ignore_https_errors=True)
        student.page.goto(f"{url}/class?code={teacher.code}")
        student.page.get_by_label("name").first.fill("Student 1")
        student.page.keyboard.press("Enter")
        expect(student.page.locator("#train-loss")).to_contain_text("0.")
        assert student.train_past(5).page.url.startswith(f"{url}/")
        assert all(cookie["secure"] for cookie in student.context.cookies())
        student.page.get_by_role("tab", name="Loss surface").click()
        expect(student.page.locator(".js-plotly-plot").first).to_be_visible()
        for name in ("Lessons", "Sweeps", "API"):
            student.page.get_by_role("link", name=name, exact=True).click()
            student.page.wait_for_load_state("networkidle")
            assert student.page.url.startswith(f"{url}/")
        student.page.close()

"""Two replicas on PostgreSQL behind nginx, as compose.yaml has them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml
from websockets.exceptions import ConnectionClosed

from benchmarks.deployment import CONFIG, INITDB, NGINX, nginx, postgresql
from benchmarks.serving import Server
from descent_lab.app.settings import Settings
from support.classroom import API_KEY, CLOSED, Person, Teacher, Wall, eventually
from support.programs import need
from support.scripting import marked_table, ok

METRICS_KEY = "a-key-for-metrics"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    need(INITDB and NGINX, "needs PostgreSQL and nginx: apt install postgresql nginx-light")
    with ExitStack() as stack:
        settings = CLOSED | {"database_url": stack.enter_context(postgresql()), "metrics_key": METRICS_KEY}
        folders = [tmp_path_factory.mktemp("replica") for _ in range(2)]
        with ThreadPoolExecutor() as together:  # Both find the database empty.
            starting = [together.submit(Server, folder, **settings) for folder in folders]
        replicas = [stack.enter_context(start.result()) for start in starting]
        url = stack.enter_context(nginx(tuple(replica.port for replica in replicas)))
        http = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60))
        yield SimpleNamespace(url=url, http=http, replicas=replicas)
        assert not list(folders[0].glob("data/*"))


def people_on(replica):
    lines = Person(replica, METRICS_KEY).get("/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("descent_lab_people "))


def test_what_one_replica_stores_the_other_serves(site):
    one, other = (Person(replica, API_KEY) for replica in site.replicas)
    table = ok(one.post("/api/datasets", files={"file": marked_table()}), 201)["id"]
    run = ok(other.post("/api/runs", json={"dataset": table, "epochs": 3}), 201)
    assert ok(one.get(f"/api/runs/{run['id']}")) == run
    assert [ok(person.post(f"/api/runs/{run['id']}/test"))["reveals"] for person in (one, other)] == [1, 2]
    assert one.request("DELETE", f"/api/datasets/{table}").status_code == 204
    assert other.post("/api/runs", json={"dataset": table}).status_code == 422
    for path in ("runs", "datasets", "shares", "classes"):  # PostgreSQL refuses this character in text.
        assert one.get(f"/api/{path}/%00").status_code in (401, 403, 404)


def test_lesson_progress_and_answers_are_shared_by_the_replicas(site):
    teacher = Teacher(site)
    token, step = teacher.enrol().token, "/api/lessons/crosses/steps/1"
    one, other = (Person(replica, token) for replica in site.replicas)
    first = ok(one.post(f"{step}/answer", json={"choice": 1}))
    assert ok(other.post(f"{step}/answer", json={"choice": 0}))["answer"] == first["answer"] == 1
    with one.live() as page:
        page.do("open", spec=first["start"]["run"]["spec"], epoch=100)
        outcome = page.ask("lesson-goals", lesson="crosses", step=1, record=True)["outcome"]
    assert outcome["explanation"]
    assert ok(other.get(step))["outcome"] == outcome
    assert sum(each["done"] for lesson in ok(other.get("/api/lessons")) for each in lesson["steps"]) == 1

    tally = ok(teacher.get(f"{teacher.api}/lessons/crosses"))["steps"][0]
    assert (tally["done"], [option["count"] for option in tally["options"]]) == (1, [0, 1, 0])
    assert other.request("DELETE", "/api/lessons/crosses/progress").status_code == 204
    assert ok(one.get(step))["answer"] is None
    eventually(lambda: people_on(site.replicas[0]) == 0)


def test_a_sweep_is_polled_where_it_runs(site):
    script = Person(site, API_KEY)
    sweep = ok(script.post("/api/sweeps", json={"spec": {"epochs": 1}, "vary": {"l2": [0]}, "seeds": 1}))
    assert {script.get(f"/api/sweeps/{sweep['id']}").status_code for _ in range(6)} == {200}


def test_a_class_stays_together_when_its_replica_dies_and_when_it_returns(site):
    teacher = Teacher(site)
    students = [teacher.enrol(f"Student {number}") for number in range(4)]
    teacher.challenge()
    with ExitStack() as stack:
        for student in students:
            stack.enter_context(student.live()).do("open")
        spare, home = sorted(site.replicas, key=people_on)
        assert (people_on(spare), people_on(home)) == (0, 4)
        entry = ok(students[0].post("/api/me/entries", json={"epochs": 10}))
        home.kill()

    with ExitStack() as stack:
        pages = [stack.enter_context(student.live()) for student in students]
        for page in pages:
            page.do("open")
        assert len(stack.enter_context(Wall(teacher, teacher.code)).next()["statuses"]) == 4
        assert ok(teacher.get(teacher.api))["board"][0]["validation"] == entry["validation"]

        home.start()
        with Person(home, students[0].token).live() as first_back:
            first_back.do("open")
            with pytest.raises(ConnectionClosed) as closed:
                pages[1].until("nothing")
        assert closed.value.rcvd.code == 1012
        eventually(lambda: people_on(spare) == 0)
    assert teacher.request("DELETE", teacher.api).status_code == 204


def test_the_compose_file_names_real_settings_and_the_proxy_s_replicas():
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
    replicas = [name for name, service in services.items() if "build" in service]
    assert len(replicas) == CONFIG.read_text().count("server lab-")
    for name in replicas:
        assert f"server {name}:8000" in CONFIG.read_text()
        assert set(services[name]["environment"]) <= {
            f"DESCENT_LAB_{name.upper()}" for name in Settings.model_fields
        }

"""The package as users install it, and the docs that describe it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.serving import Server
from support.programs import need

ROOT = Path(__file__).parents[1]
SOURCE = ("api", "app", "engine", "static", "templates")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def source_files(root):
    return {
        path.relative_to(root)
        for path in root.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_an_install_from_a_git_url_is_whole_and_serves_from_anywhere(tmp_path, monkeypatch):
    """pip builds the wheel from the clone, so this covers both ways of installing."""
    need(shutil.which("git"), "needs git")
    repository, site = tmp_path / "repository", tmp_path / "site"
    for name in SOURCE:
        shutil.copytree(ROOT / name, repository / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "All"],
    ):
        run("git", *step, cwd=repository)
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, f"git+{repository.as_uri()}")

    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {"bin", "descent_lab"}
    for name in SOURCE[1:]:
        assert source_files(site / "descent_lab" / name) == source_files(repository / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # Kernels in a new place would be compiled afresh.
    assert str(site) in run(sys.executable, "-c", "import descent_lab.static as s; print(s.__file__)")
    with Server(tmp_path / "served") as server:
        script = re.search(r'src="(\S+main\.js)"', server.http.get("/").text)[1]
        assert server.http.get(script).status_code == 200
        assert (
            server.http.post("/api/runs", json={"dataset": "penguins", "epochs": 40}).json()["validation"][
                "accuracy"
            ]
            > 0.9
        )


def test_the_reference_is_up_to_date():
    run(sys.executable, ROOT / "scripts" / "write-reference", "--check")


def test_the_protocol_s_example_runs(server):
    (example,) = examples("protocol.md")
    printed = run(
        sys.executable, "-c", example.replace("8000", str(server.port)), env=os.environ | {"no_proxy": "*"}
    )
    assert printed.startswith("[20.0, ")


def test_one_entry_adds_an_activation_or_a_dataset():
    """Uncompiled, since a new activation would have the kernels compiled afresh."""
    activation, dataset = examples("architecture.md")
    script = f"""
from descent_lab.engine import activations, generators
exec({activation!r}, vars(activations))
exec({dataset!r}, vars(generators))
from descent_lab import train
from descent_lab.app.catalogue import catalogue
losses = train(dataset="stripes", activation="softsign", samples=60, epochs=5).history["train_loss"]
assert losses[-1] < losses[0]
assert "softsign" in catalogue()["boot"]["fields"]["activation"]["choices"] and "stripes" in catalogue()["pictures"]
"""
    run(sys.executable, "-c", script, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_in_the_docs_lead_somewhere(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)]
    folders = "|".join([*SOURCE[1:], "scripts", "benchmarks", "tests", "docs"])
    paths = [ROOT / path for path in re.findall(rf"`((?:{folders})/[\w./-]*)`", text)]
    assert [str(path) for path in links + paths if not path.exists()] == []

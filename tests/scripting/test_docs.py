"""Every example in these manuals runs, in order, against a real server."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from descent_lab.engine.sweep import PRESETS

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page", ["scripting.md", "sweeps.md", "storage.md", "data-files.md", "descent.md", "diagnosis.md"]
)
def test_examples_run(page, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / page).read_text().replace("http://127.0.0.1:8000", server.url)
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "DESCENT_LAB_DATA_DIR": str(server.folder / "data"),
    }
    examples, names = re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL), {}
    assert {"python"} <= {language for language, _ in examples} <= {"python", "sh"}
    for language, code in examples:
        if language == "python":
            exec(code, names)
        else:
            subprocess.run(["sh", "-ec", code], env=environment, check=True)
    if page == "storage.md":
        with closing(sqlite3.connect("backup.sqlite3")) as backup:
            assert backup.execute("SELECT version_num FROM alembic_version").fetchone()


def test_every_preset_is_in_the_manual():
    text = (DOCS / "sweeps.md").read_text()
    assert [name for name in PRESETS if f"`{name}`" not in text] == []

"""Reading and checking lesson files."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from descent_lab.app.cli import commands
from descent_lab.app.lessons.controls import CONTROLS
from descent_lab.app.lessons.figures import FIGURES
from descent_lab.app.lessons.glossary import glossary
from descent_lab.app.lessons.library import library
from support.lessons import EXAMPLE, GUIDE

ROOT = Path(__file__).parents[2]


def check(*arguments):
    return CliRunner().invoke(commands, ["lessons", "check", *map(str, arguments)])


def edited(folder: Path, old: str, new: str) -> Path:
    assert EXAMPLE.count(old) == 1
    (path := folder / "mine.md").write_text(EXAMPLE.replace(old, new))
    return path


def line_of(text):
    return EXAMPLE[: EXAMPLE.index(text)].count("\n") + 1


def test_every_built_in_goal_and_claim_holds():
    result = check()
    assert result.exit_code == 0, result.output
    assert result.output.count("ok  ") == 11
    for lesson in library().lessons.values():
        assert 3 <= len(lesson.steps) <= 6
        assert lesson.closing
        assert all(step.predict and (step.hints or not step.goals) for step in lesson.steps)


def test_the_guides_example_passes(tmp_path):
    (tmp_path / "mine.md").write_text(EXAMPLE, encoding="utf-8-sig", newline="\r\n")
    result = check(tmp_path)
    assert (result.exit_code, result.output) == (0, "ok   mine: steps 1, goals 2, claims 1\n")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("units >= 2", "units >= 1", "met before the learner does anything"),
        ("hidden: [4]", "hidden: [2]", "The solution misses validation_accuracy >= 0.95"),
        ("validation_accuracy > 0.9]", "validation_accuracy < 0.9]", "fails on the lesson's seed"),
        ("validation_accuracy > 0.9]", "seed <= 7]", "holds on the lesson's seed, and holds on 7 of 10"),
        ("{units}", "{best_w}", "'best_w' has no value"),
        ("{units}", "{test_loss}", "'test_loss' has no value"),
        ("train: true", "line: best", "not a line"),
    ],
)
def test_the_check_can_fail(tmp_path, old, new, words):
    result = check(edited(tmp_path, old, new))
    assert result.exit_code == 1
    assert words in result.output
    assert f"mine.md, line {line_of('## ')}:" in result.output


def test_eight_seeds_of_ten_are_enough_and_no_lessons_are_not(tmp_path):
    assert check(tmp_path).exit_code == check(tmp_path / "absent").exit_code == 1
    assert check(edited(tmp_path, "validation_accuracy > 0.9]", "seed <= 8]")).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("---\ntitle", "title", "between two lines"),
        ("summary:", "sumary:", "nearest is 'summary'"),
        ("dataset: circle", "dataset: cirle", "nearest is 'circle'"),
        ("epochs: 200", "epoks: 200", "nearest is 'epochs'"),
        ("show: [network, train, hidden]", "show: [network, trian]", "nearest is 'train'"),
        ("at: train", "at: dropout", "'dropout' is hidden"),
        ("at: train", "at: train: x", "not valid YAML"),
        ("at: train", "at: [&a [1], *a]", "aliases"),
        ("at: train", "at: !!python/name:os.getcwd", "not valid YAML"),
        ("units >= 2", "unit >= 2", "nearest is 'units'"),
        ("units >= 2", "len(units) + 1", "Write a comparison"),
        ("units >= 2", "status >= 2", "words go with words"),
        ("### Hint", "### Hnit", "nearest is 'Hint'"),
        (
            "- [ ] One\n  > One unit draws one line, and a line cannot surround anything.",
            "- [ ] One",
            "wrong answer",
        ),
        ("### Predict\n\nHow many", "### Predict\n\n{unitz} How many", "nearest is 'units'"),
        ("## Fence it in\n", "## Fence it in\n{step1.units}", "not from an earlier step"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_the_others_load(tmp_path, old, new, words):
    edited(tmp_path, old, new)
    (tmp_path / "sound.md").write_text(EXAMPLE)
    found = library(tmp_path)
    (fault,) = found.faults
    assert fault.startswith(f"mine.md, line {line_of(old)}: ")
    assert words in fault
    assert list(found.lessons)[10:] == ["honest-number", "sound"]


def test_files_that_are_not_lessons(tmp_path):
    (tmp_path / "a.md").write_bytes(b"---\ntitle: caf\xe9\n---")
    (tmp_path / "b.md").write_text("x" * 300_000)
    (tmp_path / "c.md").mkdir()
    (tmp_path / "line.md").write_text(EXAMPLE)
    assert library(tmp_path).faults == [
        "a.md, line 2: Save it as UTF-8.",
        "b.md, line 1: A lesson may be 200 KB at most.",
        "c.md, line 1: It cannot be read: Is a directory.",
        "line.md, line 1: The id 'line' is taken. Rename the file.",
    ]


def test_every_control_on_the_page_can_be_hidden_by_a_lesson():
    files = [*(ROOT / "static" / "playground").rglob("*.js"), *(ROOT / "templates").rglob("*.html")]
    names = {
        name for path in files for name in re.findall(r'data-control(?:=|": )"([\w-]+)"', path.read_text())
    }
    assert len(names) > 25
    assert names - set(CONTROLS) == {"share", "export"}


def test_the_guide_lists_every_figure():
    assert set(FIGURES) - set(re.findall(r"`(\w+)`", GUIDE)) == set()


def test_every_link_to_the_glossary_arrives(http):
    anchors = [term.anchor for term in glossary()]
    page = http.get("/glossary").text
    wanted = re.findall(r'href="glossary#([\w-]+)"', http.get("/").text)
    assert len(wanted) > 15
    assert len(set(anchors)) == len(anchors)
    for anchor in {*wanted, *re.findall(r'href="#([\w-]+)"', page)}:
        assert f'id="{anchor}"' in page

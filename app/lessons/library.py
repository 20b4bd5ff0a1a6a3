"""The lessons on offer. A file is read again when it changes, so a teacher's edits need no restart."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from descent_lab.app.errors import Refusal, log
from descent_lab.app.lessons.format import Lesson, Step
from descent_lab.app.lessons.reading import BrokenLesson, read_lesson
from descent_lab.engine.errors import unknown

BUILT_IN = Path(__file__).with_name("texts")


class Library(NamedTuple):
    lessons: dict[str, Lesson]
    files: dict[str, Path]
    faults: list[str]

    def lesson(self, name: str) -> Lesson:
        if name not in self.lessons:
            raise Refusal(404, "lesson", unknown("lesson", name, self.lessons))
        return self.lessons[name]

    def step(self, name: str, number: int) -> tuple[Lesson, Step]:
        lesson = self.lesson(name)
        if not 1 <= number <= len(lesson.steps):
            raise Refusal(404, "step", f"This lesson has steps 1 to {len(lesson.steps)}.")
        return lesson, lesson.steps[number - 1]


@lru_cache(1024)
def read_version(path: Path, version: object) -> Lesson | str:
    try:
        return read_lesson(path)
    except BrokenLesson as fault:
        log.warning("A lesson was left out. %s", fault)
        return str(fault)


def library_of(*places: Path) -> Library:
    """Each place is a lesson's file, or a folder of them."""
    found = Library({}, {}, [])
    for place in places:
        if not place.exists():
            found.faults.append(f"{place.name}: There is no such folder or file.")
            continue
        for path in sorted(place.glob("[!.]*.md")) if place.is_dir() else [place]:
            version = None
            with suppress(OSError):  # Reading it will say what is wrong.
                version = (status := path.stat()).st_mtime_ns, status.st_size
            lesson = read_version(path, version)
            if isinstance(lesson, str):
                found.faults.append(lesson)
            elif lesson.id in found.lessons:
                found.faults.append(f"{path.name}, line 1: The id '{lesson.id}' is taken. Rename the file.")
            else:
                found.lessons[lesson.id], found.files[lesson.id] = lesson, path
    return found


def library(own_folder: Path | None = None) -> Library:
    return library_of(BUILT_IN, *filter(None, [own_folder]))

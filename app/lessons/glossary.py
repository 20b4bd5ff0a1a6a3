"""The glossary. A term's anchor is the spec's name for it where there is one, so that a control can link to it."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from descent_lab.app.lessons.library import library
from descent_lab.app.lessons.reading import markdown

ENTRY = re.compile(r"^## (.+) \{#([\w-]+)(?: ([\w-]+))?\}\n((?:(?!## ).*\n)*)", re.MULTILINE)


class Term(NamedTuple):
    title: str
    anchor: str
    html: str
    lesson: str
    lesson_title: str


@cache
def glossary() -> list[Term]:
    """Each heading is `## Title {#anchor lesson}`, where the lesson that teaches it is optional."""
    text = Path(__file__).with_name("glossary.md").read_text("utf-8")
    terms = [
        Term(title, anchor, markdown.render(body), lesson, lesson and library().lesson(lesson).title)
        for title, anchor, lesson, body in ENTRY.findall(text)
    ]
    return sorted(terms, key=lambda term: term.title.lower())

"""From a lesson's Markdown to its model. Every fault is given the line that it is on."""

import re
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt

from descent_lab.app.lessons.format import Lesson
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.problem import prepare
from descent_lab.engine.spec import Spec

MAX_BYTES = 200_000
SECTIONS = ("Predict", "Hint", "Explain")
CLOSING = "To remember"
OPTION = re.compile(r"[-*] \[([ xX])\] +(.*)")

# HTML stays text, and there are no images, which would fetch from other hosts.
markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class BrokenLesson(Exception):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path.name}, line {line}: {cause}")


class Reader:
    """Lines count from 0 here. `places` has the line of each field, by its dotted path in the model."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.lines = path, text.split("\n")
        self.places: dict[str, int] = {"": 0}

    def fault(self, line: int, cause: str) -> BrokenLesson:
        return BrokenLesson(self.path, line + 1, cause)

    def lesson(self) -> Lesson:
        rules = [at for at, line in enumerate(self.lines) if line.rstrip() == "---"]
        if len(rules) < 2 or rules[0] != 0:
            raise self.fault(0, "Start with the title and summary, between two lines of '---'.")
        head = self.data(1, rules[1], "")
        self.lines[: rules[1] + 1] = [""] * (rules[1] + 1)
        self.tokens = markdown.parse("\n".join(self.lines))
        steps: list[dict[str, Any]] = []
        for title, first, end in self.sections("h2", 0, len(self.lines)):
            if title == CLOSING:
                head["closing"] = self.text(first + 1, end)
            else:
                steps.append(self.step(head, title, first, end, f"steps.{len(steps)}"))
        name = re.sub(r"[^\w.-]+", "-", re.sub(r"^\d+[-_ ]+", "", self.path.stem))
        try:
            lesson = Lesson.parse({"id": name} | head | {"steps": steps})
        except InputError as error:
            raise self.placed(error.field, error.cause) from None
        for index, step in enumerate(lesson.steps):
            try:
                prepare(Spec.parse(step.setup), None)
            except InputError as error:
                own = f"steps.{index}.setup.{error.field}"
                raise self.placed(
                    own if own in self.places else f"setup.{error.field}", error.cause
                ) from None
        return lesson

    def placed(self, field: str, cause: str) -> BrokenLesson:
        known = field
        while known not in self.places:
            known = known.rpartition(".")[0]
        name = re.sub(r"^steps\.\d+\.?", "", field)
        return self.fault(self.places[known], f"{name}: {cause}" if name else cause)

    def step(self, head: dict[str, Any], title: str, first: int, end: int, at: str) -> dict[str, Any]:
        self.places[at] = first
        sections = self.sections("h3", first, end)
        intro_end = sections[0][1] if sections else end
        step: dict[str, Any] = {}
        for token in self.tokens:
            if (
                token.type == "fence"
                and token.info == "yaml"
                and token.map
                and first < token.map[0] < intro_end
            ):
                top, bottom = token.map
                step |= self.data(top + 1, bottom - 1, at)
                self.lines[top:bottom] = [""] * (bottom - top)
        if isinstance(head.get("setup"), dict) and isinstance(step.setdefault("setup", {}), dict):
            step["setup"] = head["setup"] | step["setup"]
        if isinstance(head.get("show"), list) and isinstance(step.setdefault("show", []), list):
            step["show"] += head["show"]
        step |= {"title": title, "line_number": first + 1, "hints": []}
        step["intro"] = self.text(first + 1, intro_end)
        for name, top, bottom in sections:
            if name not in SECTIONS:
                raise self.fault(top, unknown("section", name, SECTIONS))
            if name == "Hint":
                self.places[f"{at}.hints.{len(step['hints'])}"] = top
                step["hints"].append(self.text(top + 1, bottom))
            else:
                self.places[f"{at}.{name.lower()}"] = top
                read = (
                    self.prediction(top + 1, bottom, at) if name == "Predict" else self.text(top + 1, bottom)
                )
                step[name.lower()] = read
        if "explain" not in step:
            raise self.fault(first, "This step needs an '### Explain' section.")
        return step

    def prediction(self, first: int, end: int, at: str) -> dict[str, Any]:
        question: list[str] = []
        options: list[dict[str, Any]] = []
        for number in range(first, end):
            line = self.lines[number].strip()
            if found := OPTION.fullmatch(line):
                self.places[f"{at}.predict.options.{len(options)}"] = number
                options.append({"text": found[2], "right": found[1] != " ", "why": ""})
            elif not options:
                question.append(line)
            elif line:
                part = "why" if line.startswith(">") or options[-1]["why"] else "text"
                options[-1][part] = f"{options[-1][part]} {line.removeprefix('>').strip()}".strip()
        return {"question": "\n".join(question).strip(), "options": options}

    def sections(self, tag: str, first: int, end: int) -> list[tuple[str, int, int]]:
        """Each heading of a level, with its own line and the line after its section."""
        found = [
            (self.tokens[index + 1].content, token.map[0])
            for index, token in enumerate(self.tokens)
            if token.type == "heading_open" and token.tag == tag and token.map and first <= token.map[0] < end
        ]
        ends = [*(line for _, line in found[1:]), end]
        return [(title, line, until) for (title, line), until in zip(found, ends, strict=False)]

    def text(self, first: int, end: int) -> str:
        return "\n".join(self.lines[first:end]).strip()

    def data(self, first: int, end: int, at: str) -> dict[str, Any]:
        source = "\n".join(self.lines[first:end])
        try:
            for event in yaml.parse(source, yaml.CSafeLoader):
                # A few aliases can stand for gigabytes.
                if isinstance(event, yaml.AliasEvent) and event.start_mark:
                    raise self.fault(
                        first + event.start_mark.line, "Write this out: aliases are not allowed."
                    )
            data = yaml.load(source, yaml.CSafeLoader) or {}
            self.note_places(yaml.compose(source, yaml.CSafeLoader), first, at)
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            raise self.fault(
                first + (mark.line if mark else 0), f"This is not valid YAML: {problem}."
            ) from None
        if not isinstance(data, dict):
            raise self.fault(first, "Write the data as 'name: value' lines.")
        return data

    def note_places(self, node: yaml.Node | None, first: int, at: str) -> None:
        children: list[tuple[Any, yaml.Node, yaml.Node]] = []
        if isinstance(node, yaml.MappingNode):
            children = [(key.value, key, value) for key, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            children = [(index, item, item) for index, item in enumerate(node.value)]
        for name, start, child in children:
            path = f"{at}.{name}".lstrip(".")
            self.places[path] = first + start.start_mark.line
            self.note_places(child, first, path)


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BrokenLesson(path, 1, f"A lesson may be {MAX_BYTES // 1000} KB at most.")
        return Reader(path, path.read_text("utf-8-sig")).lesson()
    except UnicodeDecodeError as error:
        raise BrokenLesson(path, error.object[: error.start].count(b"\n") + 1, "Save it as UTF-8.") from None
    except OSError as error:
        raise BrokenLesson(path, 1, f"It cannot be read: {error.strerror}.") from None

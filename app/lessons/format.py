"""What a lesson file holds, once it has been read."""

import operator
import re
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from descent_lab.app.lessons.controls import CONTROLS, MODEL_TABS, PREDICTION_TABS, with_needs
from descent_lab.app.lessons.figures import FIGURES, View
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.spec import Input, Spec

MAX_STEPS = 12
NAME = r"(?:\w+\.)?[a-z]\w*"  # A figure: now, or after `start.` or `step2.` at that point.
NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
PLACEHOLDER = re.compile(rf"\{{({NAME})\}}")
CONDITION = re.compile(rf'({NAME}) *([<>]=?|[=!]=) *(?:"(\w*)"|({NUMBER})|(?:({NUMBER}) *\* *)?({NAME}))')
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def check_figure(name: str) -> None:
    source, _, figure = name.rpartition(".")
    if figure not in FIGURES:
        raise ValueError(unknown("figure", figure, FIGURES))
    if not re.fullmatch(r"|start|step[1-9]\d?", source):
        raise ValueError(f"'{source}.' should be 'start.', or an earlier step such as 'step1.'.")


class Condition(NamedTuple):
    """`left` compared with `value`, or with `value` times the figure `right`."""

    text: str
    left: str
    sign: str
    value: float | str
    right: str | None


def read_condition(text: Any) -> Condition:
    if not (found := CONDITION.fullmatch(str(text).strip())):
        raise ValueError(
            "Write a comparison, such as 'epoch >= 100' or 'train_loss < 0.5 * start.train_loss'."
        )
    left, sign, word, number, factor, right = found.groups()
    for name in filter(None, (left, right)):
        check_figure(name)
        if FIGURES[name.rpartition(".")[2]].is_word != (word is not None):
            raise ValueError(f"'{name}' cannot be compared with that: words go with words in double quotes.")
    return Condition(found[0], left, sign, float(number or factor or 1) if word is None else word, right)


def known_control(name: str) -> str:
    if name not in CONTROLS:
        raise ValueError(unknown("control", name, CONTROLS))
    return name


def known_figures(text: str) -> str:
    for name in PLACEHOLDER.findall(text):
        check_figure(name)
    return text


def spec_fields(fields: dict[str, Any]) -> dict[str, Any]:
    Spec.parse(fields)
    return fields


Text = Annotated[str, AfterValidator(known_figures)]
Title = Annotated[str, Field(min_length=1, max_length=200)]
Control = Annotated[str, AfterValidator(known_control)]
Fields = Annotated[dict[str, Any], AfterValidator(spec_fields)]
Checked = Annotated[Condition, BeforeValidator(read_condition)]


class Moves(Input):
    """What a person might do, made in this order."""

    set: Fields = Field({}, description="Settings to change.")
    outlier: bool = Field(False, description="Press Add an outlier.")
    line: Literal["best"] | tuple[float, float] | None = Field(None, description="Move the line to [w, b].")
    train: bool = Field(False, description="Train to the set-up's last epoch.")
    epochs: int = Field(0, ge=0, le=10_000, description="Press Step this many times.")
    batches: int = Field(0, ge=0, le=1000, description="Take this many single steps.")
    rewind: bool = Field(False, description="Press Go to best.")
    view: View = Field(View(), description="Choices in the descent views.")
    drop: int = Field(0, ge=0, le=100, description="Drop this many random starts on the landscape.")
    reveal: bool = Field(False, description="Break the seal.")


class Goal(Input):
    do: Text = Field(min_length=1, description="What to do, in words.")
    at: Control | None = Field(None, description="The control to point to.")
    check: Annotated[
        tuple[Checked, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
    ] = Field(min_length=1)


class Option(Input):
    text: Text = Field(min_length=1)
    right: bool
    why: Text = ""


class Prediction(Input):
    question: Text = Field(min_length=1)
    options: tuple[Option, ...] = Field(min_length=2, max_length=6)

    @model_validator(mode="after")
    def _can_be_marked(self) -> Self:
        if sum(option.right for option in self.options) != 1:
            raise ValueError("Mark exactly one answer as right, with [x].")
        for index, option in enumerate(self.options):
            if not (option.right or option.why):
                raise InputError(f"options.{index}", "Explain this wrong answer, on an indented '>' line.")
        return self


class Step(Input):
    """`setup` and `show` already include the lesson's own."""

    title: Title
    line_number: int
    setup: Fields = Field(default={})
    show: tuple[Control, ...] = ()
    speed: Literal[6, 20, 60, 300, 1800] = Field(60, description="Epochs a second.")
    start: Moves = Moves()
    goals: tuple[Goal, ...] = Field((), max_length=6)
    solution: Moves = Moves()
    claims: tuple[Checked, ...] = ()
    intro: Text = ""
    predict: Prediction | None = None
    hints: tuple[Text, ...] = ()
    explain: Text = Field(min_length=1)

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        if not (self.goals or self.predict):
            raise ValueError("A step needs goals, a '### Predict' section, or both.")
        for index, goal in enumerate(self.goals):
            if goal.at and goal.at not in self.shown:
                raise InputError(f"goals.{index}.at", f"'{goal.at}' is hidden. Add it to 'show'.")
        for name in self.solution.set:
            if name not in self.shown:
                raise InputError(f"solution.set.{name}", f"'{name}' is hidden. Add it to 'show'.")
        return self

    @property
    def tabs(self) -> dict[str, str]:
        """Each card opens on the first of its tabs that `show` names."""
        cards = {"model": MODEL_TABS, "prediction": PREDICTION_TABS}
        return {
            card: next((name for name in self.show if name in tabs), tabs[0]) for card, tabs in cards.items()
        }

    @property
    def shown(self) -> set[str]:
        return with_needs([*self.show, self.tabs["prediction"]])

    @property
    def figures(self) -> set[str]:
        """Every figure that it quotes or compares."""
        texts = [self.intro, self.explain, *self.hints, *(goal.do for goal in self.goals)]
        if self.predict:
            texts += [self.predict.question, *(option.text + option.why for option in self.predict.options)]
        conditions = [*self.claims, *(check for goal in self.goals for check in goal.check)]
        compared = {name for each in conditions for name in (each.left, each.right) if name}
        return compared.union(*map(PLACEHOLDER.findall, texts))


class Lesson(Input):
    format: Literal[1] = 1
    id: str = Field(pattern=r"^[\w.-]+$", max_length=100)
    title: Title
    summary: Title
    setup: Fields = Field(default={})
    show: tuple[Control, ...] = ()
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)
    closing: str = ""

    @model_validator(mode="after")
    def _looks_back_only(self) -> Self:
        for index, step in enumerate(self.steps):
            for name in step.figures:
                if (found := re.match(r"step(\d+)\.", name)) and int(found[1]) > index:
                    raise InputError(f"steps.{index}", f"'{name}' is not from an earlier step.")
        return self

    def quoted_from(self, number: int) -> set[str]:
        """The figures of one step that later steps use."""
        prefix = f"step{number}."
        names = {name for step in self.steps for name in step.figures}
        return {name.removeprefix(prefix) for name in names if name.startswith(prefix)}

"""What a class's teacher has set, and what is stored of a student's work. Both are kept as JSON."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, field_serializer

from descent_lab.app.errors import Refusal
from descent_lab.engine import limits
from descent_lab.engine.problem import DATA_FIELDS
from descent_lab.engine.spec import Adjustment, Input, Name, RunMoment, Spec

# Besides the spec's fields: editing weights by hand, and revealing the test score.
LOCKABLE = (*(name for name in Spec.model_fields if name != "epochs"), "weights", "test")
CHALLENGE_LOCKS = (*DATA_FIELDS, "data_seed", "loss", "weights", "test")
DIRECTION_MARKS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}

if TYPE_CHECKING:
    Lockable = str
else:
    Lockable = Literal[LOCKABLE]


def tidy(name: str) -> str:
    """One line, without the characters that databases refuse or that turn neighbouring text round."""
    kept = (
        letter
        for letter in " ".join(name.split())
        if unicodedata.category(letter) not in ("Cc", "Cs")
        and unicodedata.bidirectional(letter) not in DIRECTION_MARKS
    )
    name = "".join(kept).strip()
    if not any(unicodedata.category(letter)[0] in "LNPS" for letter in name):
        raise ValueError("Give a name with at least one visible character.")
    return name


Title = Annotated[str, Field(max_length=60), AfterValidator(tidy)]


class Work(RunMoment):
    """A moment of a run, with only the spec fields that were given."""

    @field_serializer("spec")
    def _given_fields_only(self, spec: Spec) -> dict[str, Any]:
        return spec.model_dump(mode="json", exclude_unset=True)


class Setup(Work):
    axes: tuple[Name, ...] = Field((), max_length=2, description="The columns that students' maps vary.")


class Constraints(Input):
    max_layers: int | None = Field(None, ge=0, le=limits.MAX_LAYERS, description="Hidden layers.")
    max_parameters: int | None = Field(None, ge=1, le=limits.MAX_PARAMETERS, description="With biases.")
    max_features: int | None = Field(None, ge=1, le=limits.MAX_FEATURES, description="With wide ones.")
    max_epochs: int | None = Field(None, ge=1, le=limits.MAX_EPOCHS)
    max_entries: int = Field(50, ge=1, le=200, description="For each student.")


class Challenge(BaseModel, frozen=True):
    """What students are told of a challenge."""

    number: int
    title: str
    constraints: Constraints
    test_rows: int
    sealed: bool = Field(description="False if students could find the test rows elsewhere.")
    closed: bool = False


class HeldChallenge(Challenge, frozen=True):
    test_table: str  # An upload that no caller may read.

    @property
    def told(self) -> Challenge:
        return Challenge(**dict(self))


class ClassState(BaseModel, frozen=True):
    format: Literal[1] = 1
    name: str
    joining: bool = True
    paused: bool = False
    following: bool = False
    locked: tuple[str, ...] = ()
    setup: Setup = Setup()
    filled: Spec  # The set-up with every field filled in. A lock holds a field to its value here.
    lesson: str | None = None
    challenges: tuple[HeldChallenge, ...] = ()
    tables: dict[str, str] = {}  # The class's own uploads, each by the id of the one that it was made from.
    given: frozenset[str] = frozenset()  # Fingerprints of the tables whose rows students have had.
    # Whatever may displace students' work starts a round. Each student catches up when they are next online.
    round: int = 0
    setup_round: int = 0
    lesson_round: int = 0
    replica: str = ""  # The process that the class's latest socket reached.

    def but(self, **fields: Any) -> "ClassState":
        return ClassState(**{name: getattr(self, name) for name in ClassState.model_fields} | fields)

    @property
    def challenge(self) -> HeldChallenge | None:
        return self.challenges[-1] if self.challenges else None

    @property
    def contest_is_on(self) -> bool:
        return self.challenge is not None and not self.challenge.closed

    @cached_property
    def locks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.locked, *(CHALLENGE_LOCKS if self.contest_is_on else ())]))

    @cached_property
    def fixed(self) -> Mapping[str, Any]:
        return {name: getattr(self.filled, name) for name in self.locks if name in Spec.model_fields}

    def check_locks(self, spec: Spec, changes: Sequence[Adjustment]) -> None:
        """`spec` has every field filled in."""
        for name, value in self.fixed.items():
            if getattr(spec, name) != value:
                raise self.lock_refusal(name)
        for change in changes:
            if broken := self.broken_by(change):
                raise self.lock_refusal(broken)

    def broken_by(self, change: Adjustment) -> str | None:
        if change.weights and "weights" in self.locks:
            return "weights"
        return next((name for name, new in change.settings.items() if self.fixed.get(name, new) != new), None)

    def lock_refusal(self, name: str) -> Refusal:
        others = {"weights": "Editing weights", "test": "The test score"}
        title = others.get(name) or Spec.model_fields[name].title
        who = "by your teacher" if name in self.locked else "until the challenge closes"
        return Refusal(403, name, f"{title} is locked {who}.")

    def check_not_paused(self) -> None:
        if self.paused:
            raise Refusal(423, "", "Your teacher has paused the class. Your work is kept.")


class Figures(BaseModel, frozen=True):
    epoch: int
    train_loss: float
    validation_loss: float | None
    diagnosis: str


class Place(BaseModel):
    """Where a student has got to."""

    format: Literal[1] = 1
    round: int = 0
    work: Work | None = None
    figures: Figures | None = None
    displaced: bool = False  # Their page may show some other run, so it is to open `work` when it returns.


class KeptWork(BaseModel, frozen=True):
    work: Work
    figures: Figures | None

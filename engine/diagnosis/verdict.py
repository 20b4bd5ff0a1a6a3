"""What a diagnosis is, and what it means to take its advice."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from descent_lab.engine.problem import Uploads
from descent_lab.engine.spec import Adjustment
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

Kind = Literal[
    "too_early",
    "learning",
    "good_fit",
    "overfitting",
    "underfitting",
    "slow",
    "unstable",
    "diverged",
    "dead_units",
    "symmetric",
]

TITLES: dict[Kind, str] = {
    "too_early": "Too early to tell",
    "learning": "Learning",
    "good_fit": "Good fit",
    "overfitting": "Overfitting",
    "underfitting": "Underfitting",
    "slow": "Too slow",
    "unstable": "Unstable",
    "diverged": "Diverged",
    "dead_units": "Dead units",
    "symmetric": "Identical units",
}


class Remedy(BaseModel, frozen=True):
    label: str = Field(description="A few words, for a button.")
    rewind_to: int | None = Field(
        default=None, description="The epoch to go back to. If null, the run starts afresh."
    )
    fields: dict[str, Any] = Field(default={}, description="Spec fields to set.")


class Diagnosis(BaseModel, frozen=True):
    kind: Kind
    title: str
    message: str = Field(description="One or two sentences that quote the run's own numbers.")
    remedies: list[Remedy] = Field(default=[], max_length=3, description="What to try, best first.")


def verdict(kind: Kind, message: str, *offers: Remedy | None) -> Diagnosis:
    return Diagnosis(kind=kind, title=TITLES[kind], message=message, remedies=[*filter(None, offers)][:3])


def apply_remedy(timeline: Timeline, remedy: Remedy, uploads: Uploads | None = None) -> Timeline:
    """The timeline to go on with: this one rewound, or a new one. Train it if the remedy has `fields`."""
    if remedy.rewind_to is None:
        return Timeline(Trainer(timeline.trainer.current.but(**remedy.fields), uploads=uploads))
    timeline.seek((remedy.rewind_to, 0))
    if remedy.fields:
        timeline.adjust(Adjustment.parse(remedy.fields))
    return timeline

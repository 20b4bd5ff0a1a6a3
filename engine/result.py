"""What a run has come to, in the one form that REST, the command line and Python all report."""

import hashlib
import math
from typing import Any, Self

from pydantic import BaseModel, Field

from descent_lab.engine.diagnosis import Diagnosis, diagnose
from descent_lab.engine.errors import InputError
from descent_lab.engine.history import Curves
from descent_lab.engine.model import Model, Scores
from descent_lab.engine.problem import Problem
from descent_lab.engine.spec import Change, Spec
from descent_lab.engine.spreadsheet import to_csv
from descent_lab.engine.trainer import Status, Trainer


class Result(BaseModel):
    """It holds no test figure."""

    spec: Spec = Field(description="Every field filled in, as at the start of the run.")
    changes: list[Change]
    status: Status
    epoch: int = Field(description="Epochs finished.")
    batch: int = Field(description="Batches of the next epoch finished, if the run stopped between epochs.")
    best_epoch: int = Field(description="Where validation loss was lowest; without any, training loss.")
    history: Curves
    train: Scores
    validation: Scores | None
    diagnosis: Diagnosis

    @classmethod
    def of(cls, trainer: Trainer, **more: Any) -> Self:
        model, problem = trainer.model, trainer.problem
        return cls(
            spec=trainer.spec,
            changes=trainer.changes,
            status=trainer.status,
            epoch=trainer.epoch,
            batch=trainer.moment[1],
            best_epoch=trainer.best_epoch,
            history=trainer.history.curves(),
            train=model.scores(problem.training),
            validation=model.scores(problem.validation),
            diagnosis=diagnose(trainer),
            **more,
        )

    def request(self) -> dict[str, Any]:
        """What to ask for to get this very run again."""
        fields = self.model_dump(mode="json", include={"changes", "batch"})
        cut_short = {"epochs": self.epoch} if self.status in ("running", "cancelled") else {}
        return self.spec.model_dump(mode="json") | cut_short | fields

    def history_csv(self) -> str:
        columns = dict(self.history)
        return to_csv(columns, zip(*columns.values(), strict=True))


FIRST_LOOK = (
    "Report the test figure. The model learned from the training rows and you tuned it on the validation rows, "
    "so both flatter it. The test rows played no part."
)
LATER_LOOK = (
    "This is look number {count} at these test rows. Any choice made since the first look was guided by them, "
    "so this figure now flatters the model, as validation does. Report it with the number of looks, or use new data."
)


class Revealed(Scores):
    """The test scores, with training and validation beside them."""

    reveals: int = Field(
        description="How often this person has asked to see these test rows, this time included."
    )
    advice: str
    train: Scores
    validation: Scores | None

    @classmethod
    def of(cls, model: Model, problem: Problem, scores: Scores, count: int) -> Self:
        return cls(
            **scores.model_dump(),
            reveals=count,
            advice=FIRST_LOOK if count == 1 else LATER_LOOK.format(count=count),
            train=model.scores(problem.training),
            validation=model.scores(problem.validation),
        )


def seal_of(spec: Spec) -> str:
    """Names a filled-in spec's test rows: runs with the same seal share them, whatever their models."""
    fields = spec.dataset, spec.target, spec.task, spec.samples, spec.noise, spec.split, spec.data_seed
    return hashlib.sha256(repr(fields).encode()).hexdigest()


def score_on_test_rows(model: Model, problem: Problem) -> Scores:
    scores = model.scores(problem.test_rows())
    if scores is None:
        raise InputError("split", "This run has no test rows. Give the third share of the split some rows.")
    if not math.isfinite(scores.loss):
        raise InputError(
            "standardize", "The test loss is too large to compute: a test row is far out of range."
        )
    return scores

"""What a sweep has found so far."""

import json
import math
import statistics
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from descent_lab.engine.spreadsheet import to_csv
from descent_lab.engine.sweep.axes import SweepAxis
from descent_lab.engine.trainer import Status

SweepStatus = Literal["running", "finished", "cancelled", "failed"]
UNLIKE = {"loss", "dataset", "target", "task"}  # Losses cannot be ranked across the values of these.


class Outcome(BaseModel):
    """One run of a sweep. A run that diverged or failed has no figures."""

    fields: dict[str, Any] = Field(description="Lay these over the sweep's `spec` to get this very run.")
    status: Status | Literal["failed"]
    epoch: int = 0
    best_epoch: int = 0
    train_loss: float | None = None
    validation_loss: float | None = None
    validation_accuracy: float | None = None
    error: str | None = Field(default=None, description="Why this seed's rows could not be trained on.")

    @property
    def merit(self) -> float:
        """Lower is better."""
        loss = self.train_loss if self.validation_loss is None else self.validation_loss
        return math.inf if loss is None else loss


class Spread(BaseModel):
    """Over the runs that did not diverge. Nulls while there are none."""

    median: float | None = None
    q1: float | None = None
    q3: float | None = None

    @classmethod
    def of(cls, losses: Sequence[float | None]) -> Self:
        if not (known := [loss for loss in losses if loss is not None]):
            return cls()
        q1, median, q3 = statistics.quantiles(known, method="inclusive") if len(known) > 1 else known * 3
        return cls(median=median, q1=q1, q3=q3)


class SweepCell(BaseModel):
    values: dict[str, Any]
    train_loss: Spread
    validation_loss: Spread
    diverged: int = Field(description="How many of `runs` diverged.")
    failed: int = Field(description="How many of `runs` could not start.")
    typical: int | None = Field(description="The position in `runs` of the middle one, by validation loss.")
    runs: list[Outcome] = Field(description="Those done so far, in order of seed.")

    @classmethod
    def of(cls, values: dict[str, Any], runs: list[Outcome]) -> Self:
        ranked = sorted(range(len(runs)), key=lambda index: runs[index].merit)
        return cls(
            values=values,
            train_loss=Spread.of([run.train_loss for run in runs]),
            validation_loss=Spread.of([run.validation_loss for run in runs]),
            diverged=sum(run.status == "diverged" for run in runs),
            failed=sum(run.status == "failed" for run in runs),
            typical=ranked[(len(runs) - 1) // 2] if runs else None,
            runs=runs,
        )

    @property
    def mishaps(self) -> str:
        """Such as "2 diverged, 1 failed", or nothing."""
        counts = {"diverged": self.diverged, "failed": self.failed}
        return ", ".join(f"{count} {word}" for word, count in counts.items() if count)


def best_of(cells: Sequence[SweepCell]) -> int | None:
    """A diverged run ranks below every other, so one lucky seed cannot make its cell the best."""
    if cells and UNLIKE.intersection(cells[0].values):
        return None
    validated = any(cell.validation_loss.median is not None for cell in cells)
    merits = {
        index: statistics.median(run.merit for run in cell.runs)
        for index, cell in enumerate(cells)
        if (cell.validation_loss if validated else cell.train_loss).median is not None
    }
    best = min(merits, key=merits.__getitem__, default=None)
    return None if best is None or math.isinf(merits[best]) else best


class Summary(BaseModel):
    """It holds no test figure."""

    status: SweepStatus
    error: str | None = Field(description="Why the sweep failed, if it did.")
    done: int = Field(description="Runs done so far.")
    total: int
    spec: dict[str, Any] = Field(description="The fields that were given, common to every run.")
    vary: dict[str, list[Any]]
    seeds: int
    axes: list[SweepAxis]
    best: int | None = Field(
        description="The position of the cell with the lowest median validation loss, diverged runs ranking last."
    )
    cells: list[SweepCell] = Field(description="In the order of `vary`, the second field changing fastest.")

    def labels_of(self, cell: int) -> list[str]:
        places = divmod(cell, len(self.axes[1].labels)) if len(self.axes) == 2 else (cell,)
        return [axis.labels[place] for axis, place in zip(self.axes, places, strict=True)]

    def to_csv(self) -> str:
        """One row for each run."""
        names = list(dict.fromkeys([*self.vary, "seed"]))
        figures = [name for name in Outcome.model_fields if name != "fields"]

        def written(value: Any) -> Any:
            return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value

        rows = (
            [*(written(run.fields[name]) for name in names), *(getattr(run, name) for name in figures)]
            for cell in self.cells
            for run in cell.runs
        )
        return to_csv([*names, *figures], rows)

"""From a request to a list of runs, each known to be valid and all known to be affordable."""

import json
import math
from itertools import product
from typing import Any

from pydantic import Field, JsonValue, model_validator

from descent_lab.engine import limits
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.problem import BUILT_IN, Uploads
from descent_lab.engine.spec import Input, Spec
from descent_lab.engine.sweep.axes import AxisStyle, SweepAxis
from descent_lab.engine.table import Table
from descent_lab.engine.workload import Workload


class SweepRequest(Input):
    spec: Spec = Field(default_factory=Spec, description="What every run has in common.")
    vary: dict[str, list[JsonValue]] = Field(description="One or two spec fields, with the values to try.")
    seeds: int = Field(
        5, ge=1, le=10**9, description="Runs for each cell, with seeds counted up from the spec's own."
    )
    axes: dict[str, AxisStyle] = Field({}, max_length=2, description="How to label the varied fields.")

    @model_validator(mode="before")
    @classmethod
    def _point_to_the_right_place(cls, data: Any) -> Any:
        """A run's request, Python and the command line all take these at the top."""
        for name in data if isinstance(data, dict) else ():
            if name in Spec.model_fields:
                raise InputError(name, f"In a sweep, '{name}' goes inside 'spec', or in 'vary'.")
            if name == "preset":
                raise InputError(name, "Send the preset's 'request', from GET /api/sweeps/presets.")
        return data


class Plan:
    """Runs are numbered seed by seed, so that every cell has a first result early."""

    def __init__(self, request: SweepRequest, uploads: Uploads | None = None) -> None:
        check_size(request)
        self.request, self.seeds = request, request.seeds
        self.values = [dict(zip(request.vary, cell, strict=True)) for cell in product(*request.vary.values())]
        self.size = len(self.values) * self.seeds
        self.tables: dict[str, Table] = {}
        self.work: list[float] = []  # Of one run in each cell.
        self._asked = [self._parse(values) for values in self.values]
        self._filled: list[Spec] = []
        for values, spec in zip(self.values, self._asked, strict=True):
            if spec.dataset not in BUILT_IN and uploads and (table := uploads(spec.dataset)) is not None:
                self.tables[spec.dataset] = table
            try:
                workload = Workload(spec, uploads=self.tables.get)
                self.work.append(workload.work_from_scratch())
                self._check_work()
                workload.check_work()
            except InputError as error:
                raise error if error.field == "seeds" else in_cell(error, values) from None
            self._filled.append(workload.spec)
        self.axes = [
            SweepAxis.of(name, values, request.axes.get(name, AxisStyle()))
            for name, values in request.vary.items()
        ]

    @property
    def total_work(self) -> float:
        return sum(self.work) * self.seeds

    def cell_of(self, run: int) -> int:
        return run % len(self.values)

    def spec_of(self, run: int) -> Spec:
        """With every field filled in."""
        turn, cell = divmod(run, len(self.values))
        asked = self._asked[cell]
        seed = (asked.seed + turn) % (limits.MAX_SEED + 1)
        data_seed = seed if asked.data_seed is None else asked.data_seed
        return self._filled[cell].model_copy(update={"seed": seed, "data_seed": data_seed})

    def _parse(self, values: dict[str, Any]) -> Spec:
        """The cells share the rest of the spec, which may hold thousands of drawn rows."""
        try:
            checked = Spec.parse(values)
        except InputError as error:
            raise in_cell(error, values) from None
        return self.request.spec.model_copy(update={name: getattr(checked, name) for name in values})

    def _check_work(self) -> None:
        """Called cell by cell, so that a sweep far too large is refused without preparing all its data."""
        if self.total_work > limits.MAX_SWEEP_WORK:
            work = self.total_work * len(self.values) / len(self.work)
            raise InputError(
                "seeds",
                f"This sweep of {self.size:,} runs needs about {work:.1e} operations, and the limit is "
                f"{limits.MAX_SWEEP_WORK:.0e}. Use fewer seeds, values or epochs.",
            )


def check_size(request: SweepRequest) -> None:
    if not 1 <= len(request.vary) <= 2:
        raise InputError("vary", f"Vary one or two fields, not {len(request.vary)}.")
    for name, values in request.vary.items():
        if name not in Spec.model_fields:
            raise InputError(f"vary.{name[:60]}", unknown("field", name, Spec.model_fields))
        if not values:
            raise InputError(f"vary.{name}", "Give at least one value to try.")
    for name in request.axes.keys() - request.vary.keys():
        raise InputError(f"axes.{name[:60]}", unknown("varied field", name, request.vary))
    cells = math.prod(map(len, request.vary.values()))
    if (runs := cells * request.seeds) > limits.MAX_SWEEP_RUNS:
        size = f"{runs:,} runs ({cells:,} cells × {request.seeds:,} seeds)"
        raise InputError("seeds", f"This sweep has {size}, and the limit is {limits.MAX_SWEEP_RUNS:,}.")
    if cells > limits.MAX_SWEEP_CELLS:
        raise InputError(
            "vary", f"This sweep has {cells:,} cells, and the limit is {limits.MAX_SWEEP_CELLS:,}."
        )
    listed = runs * sum(len(json.dumps(values)) / len(values) for values in request.vary.values())
    if listed > limits.MAX_SWEEP_LISTING:
        cause = f"Each run lists its values, which would come to {listed / 1e6:,.0f} MB, and the limit is"
        raise InputError(
            "vary", f"{cause} {limits.MAX_SWEEP_LISTING / 1e6:.0f}. Use shorter values or fewer seeds."
        )


def in_cell(error: InputError, values: dict[str, Any]) -> InputError:
    cell = ", ".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)[:80]}" for name, value in values.items()
    )
    name = error.field.partition(".")[0]
    field = f"vary.{name}" if name in values else f"spec.{error.field}"
    return InputError(field, f"In the cell {cell}: {error.cause}", error.position)

"""Sweep from Python, with no server."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from typing import Any

from descent_lab.data import plain_values, take_data
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.kept import Kept
from descent_lab.engine.packed_table import Source
from descent_lab.engine.palette import plotly_figure
from descent_lab.engine.result import Result
from descent_lab.engine.spec import Spec
from descent_lab.engine.sweep import PRESETS, Plan, Summary, Sweep, SweepRequest, sweep_figure
from descent_lab.engine.trainer import Trainer
from descent_lab.runs import Progress, Run, merged


class SweepResults:
    """With the same fields as a sweep over REST. In a notebook it shows its figure."""

    def __init__(self, summary: Summary, plan: Plan, source: Source | None) -> None:
        self.summary, self._plan, self._source = summary, plan, source
        self.status, self.cells = summary.status, summary.cells
        self.best = None if summary.best is None else summary.cells[summary.best]

    @property
    def records(self) -> list[dict[str, Any]]:
        """One dict for each run. `pandas.DataFrame` takes the list."""
        return [run.fields | run.model_dump(exclude={"fields"}) for cell in self.cells for run in cell.runs]

    def run(self, cell: int | None = None, seed: int | None = None) -> Run:
        """One run in full, trained again: by default the middle run of the best cell."""
        chosen = self.best if cell is None else self.cells[cell]
        if chosen is None or chosen.typical is None:
            raise InputError("cell", "There is no finished run to open there.")
        fields = chosen.runs[chosen.typical].fields | ({} if seed is None else {"seed": seed})
        trainer = Trainer(self._plan.request.spec.but(**fields), uploads=self._plan.tables.get).run()
        table = self._plan.tables.get(trainer.spec.dataset)
        return Run(
            Kept(Result.of(trainer), trainer.model, self._source if table else None, table, trainer.problem)
        )

    def figure(self) -> Any:
        """Medians and quartiles against one field, or a heatmap for two, as a Plotly figure."""
        return plotly_figure(sweep_figure(self.summary))

    def __repr__(self) -> str:
        best = f", best at {self.best.values}" if self.best else ""
        return f"<Sweep {self.status}: {self.summary.done:,} runs in {len(self.cells):,} cells{best}>"

    def _ipython_display_(self) -> None:
        self.figure().show()


def sweep(
    spec: Spec | Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | None = None,
    *,
    preset: str | None = None,
    axes: Mapping[str, Any] | None = None,
    data: Any = None,
    read: Mapping[str, Any] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **fields: Any,
) -> SweepResults:
    """Train every combination of the values in `vary`, once for each seed. The rest is as for `train`.

    `preset` starts from a ready-made sweep. Runs go to `executor`, `workers` tasks at a time; by default,
    to a thread for each core.
    """
    request = sweep_request(preset, vary, seeds, axes)
    fields = merged(request["spec"] | merged(spec, {}, data), fields, data)
    found = take_data(data, read, fields)
    tables = {found.id: found.table} if found else {}
    plan = Plan(SweepRequest.parse(plain_values(request | {"spec": fields})), tables.get)
    running, workers = Sweep(plan), workers or os.cpu_count() or 1
    with ThreadPoolExecutor(workers) as threads, closing(running.run(executor or threads, workers)) as counts:
        for done in counts:
            if progress and progress(done, plan.size):
                break
    return SweepResults(running.summary(), plan, found.source if found else None)


def sweep_request(preset: str | None, vary: Any, seeds: int | None, axes: Any) -> dict[str, Any]:
    """A preset's request, or an empty one, with whatever was given in place of its own."""
    if preset is not None and preset not in PRESETS:
        raise InputError("preset", f"{unknown('preset', preset, PRESETS)} There are: {', '.join(PRESETS)}.")
    request = dict(PRESETS[preset].request) if preset else {"spec": {}, "vary": {}}
    if vary:
        request |= {"vary": vary, "axes": {}}
    return request | {name: value for name, value in (("seeds", seeds), ("axes", axes)) if value is not None}

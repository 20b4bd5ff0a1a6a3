"""Train one model from Python, with no server."""

import math
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_lab.data import plain_values, read_data, rows_to_predict, take_data
from descent_lab.engine.charts import loss_figure, map_figure
from descent_lab.engine.errors import InputError
from descent_lab.engine.kept import Kept
from descent_lab.engine.model import Predictions
from descent_lab.engine.palette import plotly_figure
from descent_lab.engine.plane import Plane
from descent_lab.engine.result import Result, Revealed, score_on_test_rows, seal_of
from descent_lab.engine.run_file import RunFile, write_run
from descent_lab.engine.scripted import RunRequest, Scripted
from descent_lab.engine.spec import Spec
from descent_lab.engine.weights import Weights

Progress = Callable[[int, int], bool | None]  # Told how much is done, of how much. Returns True to stop.
Where = str | os.PathLike[str]

SLICE_SECONDS = 0.1
_looks: Counter[str] = Counter()  # At each test set, since Python started.


class History(dict[str, list[Any]]):
    """`epoch`, `train_loss` and `validation_loss`, by key or by attribute. `pandas.DataFrame` takes it."""

    def __getattr__(self, name: str) -> list[Any]:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Run:
    """A trained model, with the same fields as a run over REST. In a notebook it shows its loss curves."""

    def __init__(self, kept: Kept, notes: Sequence[str] = (), *, imported: bool = False) -> None:
        self._kept, self._imported = kept, imported
        self.result = result = kept.result
        self.spec, self.changes, self.status = result.spec, result.changes, result.status
        self.epoch, self.best_epoch, self.history = result.epoch, result.best_epoch, History(result.history)
        self.train, self.validation, self.diagnosis = result.train, result.validation, result.diagnosis
        self.columns, self.classes = kept.model.encoder.columns, kept.model.target.classes
        self.notes = list(notes)  # What was decided in reading the data.

    def predictions(self, rows: Any) -> Predictions:
        """As REST gives them."""
        return self._kept.model.predict(rows_to_predict(self._kept.model, rows))

    def predict(self, rows: Any) -> NDArray[Any]:
        """A number or a class for each row of a data frame, an array, a list of dicts or a file."""
        return np.array(self.predictions(rows).predictions)

    def predict_proba(self, rows: Any) -> NDArray[np.float64]:
        """[row, class], in the order of `classes`."""
        if self.classes is None:
            raise InputError("task", "A regression predicts numbers, so it has no probabilities.")
        return np.array(self.predictions(rows).probabilities).reshape(-1, len(self.classes))

    def weights(self) -> Weights:
        return Weights.of(self._kept.model)

    def test(self) -> Revealed:
        """Break the seal and score the test rows. Looks are counted across runs on the same data."""
        kept, seal = self._kept, seal_of(self.spec)
        problem = kept.with_data(whole=True)
        scores = score_on_test_rows(kept.model, problem)
        _looks[seal] = max(_looks[seal], kept.test.reveals if kept.test else 0) + 1
        kept.test = Revealed.of(kept.model, problem, scores, _looks[seal])
        return kept.test

    def loss_figure(self) -> Any:
        """Training and validation loss by epoch, as a Plotly figure."""
        return plotly_figure(loss_figure(self.result))

    def map_figure(self, *axes: str, hold: Mapping[str, Any] | None = None) -> Any:
        """The prediction over one or two columns, with the others held still, as a Plotly figure."""
        problem = self._kept.with_data()
        return plotly_figure(map_figure(self._kept.model, problem, Plane.of(problem, axes, hold)))

    def save(self, path: Where) -> None:
        """Write a run file, for `load` or a server. It holds your test rows only after `test`."""
        kept = self._kept
        is_sealed = kept.problem and kept.problem.test_size and not (kept.test or _looks[seal_of(self.spec)])
        write_whole(path, write_run(kept, "seen" if is_sealed else "all"))

    def report(self, path: Where) -> None:
        """Write an HTML report that opens offline."""
        from descent_lab.app.report import render_report

        write_whole(path, render_report(self._kept, imported=self._imported))

    def __repr__(self) -> str:
        losses = f"training loss {self.train.loss:.4g}"
        losses += f", validation loss {self.validation.loss:.4g}" if self.validation else ""
        return f"<Run {self.status} at epoch {self.epoch:,}: {losses}. {self.diagnosis.title}.>"

    def _ipython_display_(self) -> None:
        print(f"{self.diagnosis.title}. {self.diagnosis.message}")
        self.loss_figure().show()


def train(
    spec: Spec | Mapping[str, Any] | None = None,
    *,
    data: Any = None,
    read: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **fields: Any,
) -> Run:
    """Train a model. Keywords are spec fields, `changes` and `batch`, laid over `spec` if there is one.

    `data` is a data frame, a dict of columns, an array, a pair (X, y) or a file's path, and `read` holds
    options for reading it. Bad input raises `InputError`, which names the field and the cause.
    """
    fields = merged(spec, fields, data)
    found = take_data(data, read, fields)
    table = found.table if found else None
    trainer = Scripted.start(RunRequest.parse(plain_values(fields)), lambda _: table)
    while trainer.status == "running":
        trainer.train_for(SLICE_SECONDS if progress else math.inf)
        if progress and progress(trainer.epoch, trainer.spec.epochs) and trainer.status == "running":
            trainer.halt = "cancelled"
    kept = Kept(Result.of(trainer), trainer.model, found.source if found else None, table, trainer.problem)
    return Run(kept, found.notes if found else ())


def load(path: Where, *, data: Any = None, read: Mapping[str, Any] | None = None) -> Run:
    """Open a run file. Give its `data` again to reach test rows that were sealed when it was saved."""
    file = RunFile.read(Path(path).read_bytes())
    chosen = {"target": file.run.spec.target, "task": file.run.spec.task, **(read or {})}
    return Run(file.open(None if data is None else read_data(data, chosen).table), imported=True)


def merged(spec: Spec | Mapping[str, Any] | None, fields: dict[str, Any], data: Any) -> dict[str, Any]:
    """Keywords win over `spec`, and so does data of one's own."""
    if spec is not None and not isinstance(spec, Spec | Mapping):
        raise InputError(
            "spec", 'This must be a dict of fields. Name a dataset or data: dataset="xor", data=frame.'
        )
    given = spec.model_dump(exclude_unset=True) if isinstance(spec, Spec) else dict(spec or {})
    return {name: value for name, value in given.items() if data is None or name != "dataset"} | fields


def write_whole(path: Where, text: str) -> None:
    """A full disk or a crash leaves any older file of that name as it was."""
    target = Path(path)
    if target.exists() and not target.is_file():  # Such as /dev/stdout.
        target.write_bytes(text.encode())
        return
    draft = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(text.encode())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

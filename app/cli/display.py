"""What the commands show on a terminal. In a pipe, standard output holds data and nothing else."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from descent_lab.engine.result import Result, Revealed
from descent_lab.engine.sweep import Summary
from descent_lab.engine.wording import figure_text

MOST_ROWS = 40


def printable(text: object) -> str:
    """A table's cells may hold codes that a terminal would obey."""
    return "".join(sign if sign.isprintable() or sign == "\n" else "�" for sign in str(text))


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], bool]]:
    """Gives a callback that moves the bar, and answers True after Ctrl-C. A second Ctrl-C ends at once."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, before)

    def update(done: int, total: int) -> bool:
        bar.update(task, completed=done, total=total)
        return interrupted

    columns = TextColumn(unit), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task(unit, total=None)
    before = signal.signal(signal.SIGINT, interrupt)
    try:
        with bar:
            yield update
    finally:
        signal.signal(signal.SIGINT, before)


def show_table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    def text(cell: Any) -> Text:
        if isinstance(cell, float):
            cell = figure_text(cell)
        return Text(printable("" if cell is None else cell))

    table = Table(box=None, header_style="bold")
    for index, name in enumerate(header):
        table.add_column(text(name), justify="right" if index else "left")
    for row in rows:
        table.add_row(*map(text, row))
    Console().print(table)


def show_run(run: Result, test: Revealed | None) -> None:
    ending = run.status.replace("_", " ").capitalize()
    print(f"{ending} at epoch {run.epoch:,}. The best epoch was {run.best_epoch:,}.\n")
    names = ["rows", "loss", *(["rmse", "r2"] if run.train.accuracy is None else ["accuracy"])]
    parts = {"Training": run.train, "Validation": run.validation, "Test": test}
    show_table(
        ["", *names], ([part, *(getattr(s, name) for name in names)] for part, s in parts.items() if s)
    )
    lines = [f"\n{run.diagnosis.title}. {run.diagnosis.message}"]
    lines += [f"  Try: {remedy.label}" for remedy in run.diagnosis.remedies]
    Console().print(Text(printable("\n".join([*lines, *([test.advice] if test else [])]))))


def show_sweep(sweep: Summary) -> None:
    print(f"{sweep.status.capitalize()}: {sweep.done:,} of {sweep.total:,} runs. Losses are medians.\n")
    rows = (
        [
            *sweep.labels_of(index),
            cell.train_loss.median,
            (spread := cell.validation_loss).median,
            None if spread.median is None else f"{spread.q1:.3g} to {spread.q3:.3g}",
            ", ".join(filter(None, ["best" if index == sweep.best else "", cell.mishaps])),
        ]
        for index, cell in enumerate(sweep.cells)
    )
    show_table([*(axis.label for axis in sweep.axes), "Training", "Validation", "Quartiles", ""], rows)


def show_rows(header: list[str], rows: list[list[Any]]) -> None:
    show_table(header, rows[:MOST_ROWS])
    if len(rows) > MOST_ROWS:
        print(f"… and {len(rows) - MOST_ROWS:,} more. Add --format csv for all of them.")

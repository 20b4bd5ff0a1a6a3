"""Which columns make sensible features, and which one to predict."""

import re
from dataclasses import replace

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.reading.dates import is_date_or_time
from descent_lab.engine.reading.options import ReadOptions
from descent_lab.engine.table import Column, Table, Task
from descent_lab.engine.wording import counted, listed, quoted

MOST_DEFAULT_CLASSES = 20

# Matched against a column's name, written as lower-case words.
_ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid|identifier)|id .*|index|idx|row|no|nr|#|unnamed 0|"
    r"(row|record|sample|serial|case|ticket|order|invoice|account|customer|passenger|patient|student|user|phone"
    r"|roll|s|sl|sr) ?(id|number|num|no|nr|code number)"
)
_FREE_TEXT_NAME = re.compile(r"(.* )?(name|surname|e ?mail|address|comments?|notes?|remarks?|description)")
_CLASS_NAME = re.compile(r"(.* )?(class|label|target|species|type|category|group|digit|id)|y|column \d+")

_EMPTY = "no values"
_CONSTANT = "the same value throughout"
_ROW_NUMBERS = "row numbers"


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _present(column: Column) -> Floats:
    return column.values[~np.isnan(column.values)]


def _counts_rows(values: Floats) -> bool:
    """Whole numbers one apart, each used once. Years look the same, and are real data."""
    low, long = values.min(), len(values) >= 20
    if values.max() != low + len(values) - 1 or len(values) < 3 or 1500 <= low <= 2100:
        return False
    return (long or low in (0, 1)) and bool((np.diff(np.sort(values) if long else values) == 1).all())


def _flaw(column: Column) -> str | None:
    """What the column holds that makes it no use as a feature."""
    values, name = _present(column), _words(column.name)
    if not len(values):
        return _EMPTY
    if values.min() == values.max():
        return _CONSTANT
    if column.categories is None and (values != np.round(values)).any():
        return None
    if _ID_NAME.fullmatch(name):
        distinct = len(np.unique(values))
        if distinct > min(50, len(values) / 3):  # A few ids that repeat a lot are groups.
            return "ids"
    if column.categories is None:
        return _ROW_NUMBERS if _counts_rows(values) else None
    distinct = len(column.categories)
    if _FREE_TEXT_NAME.fullmatch(name) and distinct > max(2, len(values) / 6):
        return "names or free text"
    if distinct > 2 and distinct >= len(values) * (0.5 if distinct > 20 else 0.9):
        return "a different value in most rows"
    if distinct > max(12, len(values) / 10) and is_date_or_time(column.categories[0]):
        return "dates with few rows each"
    return None


def _suits_as_target(column: Column, task: Task | None) -> bool:
    values = _present(column)
    if not column.usable or 2 * len(values) < len(column.values):
        return False
    if column.categories is None:
        return task != "classification" or len(np.unique(values)) <= MOST_DEFAULT_CLASSES
    is_few = len(column.categories) <= MOST_DEFAULT_CLASSES
    return task != "regression" and is_few and not is_date_or_time(column.categories[0])


def _default_target(columns: list[Column], flaws: dict[str, str | None], task: Task | None) -> Column:
    varied = [column for column in columns if flaws[column.name] not in (_EMPTY, _CONSTANT)]
    if not varied:
        raise InputError(
            "file", "Every column is empty or has one value throughout, so there is nothing to learn."
        )
    suitable = [column for column in varied if _suits_as_target(column, task)]
    return (suitable or [column for column in varied if column.usable] or varied)[-1]


def _default_task(target: Column) -> Task:
    if target.categories is not None:
        return "classification"
    values = _present(target)
    levels = np.unique(values)
    if (levels != np.round(levels)).any() or len(levels) == len(values):
        return "regression"
    # 0, 1, 2 could be counts as well as classes, so the name has to agree.
    are_codes = 2 < len(levels) <= 10 and levels[0] in (0, 1) and levels[-1] == levels[0] + len(levels) - 1
    is_class = len(levels) == 2 or (are_codes and _CLASS_NAME.fullmatch(_words(target.name)))
    return "classification" if is_class else "regression"


def assign_roles(columns: list[Column], options: ReadOptions) -> tuple[Table, list[str]]:
    """The table with its usable columns, target and task, and notes on each."""
    flaws = {column.name: _flaw(column) for column in columns}
    if sum(flaw is None for flaw in flaws.values()) < 2:  # In a table of just x and y, 1, 2, 3 is the data.
        flaws = {name: None if flaw == _ROW_NUMBERS else flaw for name, flaw in flaws.items()}
    columns = [replace(column, usable=flaws[column.name] is None) for column in columns]

    if options.target is None:
        target = _default_target(columns, flaws, options.task)
    else:
        target = Table(tuple(columns)).column(options.target, "target")
    if flaws[target.name] == _EMPTY:
        raise InputError("target", f"{quoted(target.name)} has no values to predict.")
    task = options.task or _default_task(target)
    if task == "regression" and target.categories is not None:
        raise InputError("task", f"Regression predicts numbers, and {quoted(target.name)} holds categories.")

    notes = []
    del flaws[target.name]
    for flaw in dict.fromkeys(filter(None, flaws.values())):
        names = [quoted(name) for name in flaws if flaws[name] == flaw]
        subject = "has {}, so it is not a feature" if len(names) == 1 else "have {}, so they are not features"
        notes.append(f"{listed(names)} {subject.format(flaw)} unless you ask.")
    if all(flaws.values()):
        notes.append("No column is a feature by default, so choose the features yourself.")
    if options.target is None:
        notes.append(
            f"The target is {quoted(target.name)}, the last column that suits, and the task is {task}."
        )
    if absent := len(target.values) - len(_present(target)):
        notes.append(f"Training leaves out {counted(absent, 'row')} with no {quoted(target.name)}.")
    if gappy := [
        quoted(c.name) for c in columns if c.usable and c is not target and np.isnan(c.values).any()
    ]:
        notes.append(f"Missing cells in {listed(gappy)} are filled from the training rows.")
    return Table(tuple(columns), target=target.name, task=task), notes

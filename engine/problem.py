"""From a spec to what training needs: rows, split three ways and encoded, with every default filled in."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from descent_lab.engine.arrays import Integers
from descent_lab.engine.encoder import Encoder, Target, check_cells
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.formulas import quote
from descent_lab.engine.generators import GENERATED, generate
from descent_lab.engine.kernels.layout import Rows
from descent_lab.engine.limits import MAX_CLASSES
from descent_lab.engine.records import read_column
from descent_lab.engine.spec import Spec
from descent_lab.engine.split import TEST, TRAIN, VALIDATION, deal
from descent_lab.engine.streams import Stream, generator
from descent_lab.engine.table import Column, Table, Task
from descent_lab.engine.tables import TABLES

DEFAULT_SAMPLES = 400
BLANK = "blank"  # Two inputs and no rows: a sheet to draw on.
BUILT_IN = (*GENERATED, *TABLES, BLANK)

# The fields that decide the rows and their split, and with them those that decide the encoding.
DATA_FIELDS = ("dataset", "target", "task", "samples", "noise", "split", "train_share", "drawn", "erased")
PROBLEM_FIELDS = {*DATA_FIELDS, "features", "wide", "standardize"}

Uploads = Callable[[str], Table | None]  # Finds a table that is not built in, by its id.


@dataclass(frozen=True, eq=False)
class Problem:
    """Shared between runs, so never changed. Test rows are reached only through `test_rows`."""

    defaults: dict[str, Any]  # Values for the fields that the spec may leave open.
    encoder: Encoder
    seen: Table  # Training rows, then validation rows.
    row_ids: Integers  # For each seen row, its position in the dataset; -1 - i for drawn row i.
    training: Rows
    validation: Rows
    _test: Table
    available: int | None  # Rows that a table has to draw from; None if they are generated.
    token: object = field(default_factory=object)  # A cache key that does not keep the rows in memory.

    @property
    def test_size(self) -> int:
        return len(self._test)

    def test_rows(self) -> Rows:
        return self.encoder.encode(self._test)

    def fill_in(self, spec: Spec) -> Spec:
        regression = self.defaults["task"] == "regression"
        if regression and spec.loss == "log":
            raise InputError("loss", "Log loss is for classes. For regression, choose mse or mae.")
        return spec.model_copy(
            update={**self.defaults, "loss": spec.loss or ("mse" if regression else "log")}
        )


def prepare(spec: Spec, uploads: Uploads | None = None) -> Problem:
    table = None
    if spec.dataset in TABLES:
        table = TABLES[spec.dataset]()
    elif spec.dataset not in BUILT_IN:
        table = uploads(spec.dataset) if uploads else None
        if table is None:
            raise InputError("dataset", unknown("dataset or upload", spec.dataset, BUILT_IN))
    return build(spec, table, spec.seed if spec.data_seed is None else spec.data_seed)


def fit_to_hand_out(table: Table, spec: Spec) -> Table:
    """Without the names, ids and free text that the run makes no use of. They are often about real people."""
    encoder = prepare(spec, lambda _: table).encoder
    used = {encoder.target.name, table.target, *(column.name for column in encoder.columns)}
    used.update(name for row in spec.drawn for name in row.values)
    return replace(table, columns=tuple(c for c in table.columns if c.usable or c.name in used))


def footprint(problem: Problem) -> int:
    columns = len(problem.seen.columns) + len(problem.encoder.features)
    slots = sum(feature.slots for feature in problem.encoder.features)
    return 50_000 + 8 * columns * (len(problem.seen) + problem.test_size) + 8 * slots


@cached(
    LRUCache(64_000_000, getsizeof=footprint),
    key=lambda spec, table, seed: (spec.model_dump_json(include=PROBLEM_FIELDS), table, seed),
    lock=threading.Lock(),
)
def build(spec: Spec, table: Table | None, seed: int) -> Problem:
    """`table` is None for generated data."""
    generated, noise = table is None, 0.0
    if spec.dataset == BLANK:
        table = generate("xor", 0, 0, seed)
    elif table is None:
        noise = GENERATED[spec.dataset].noise if spec.noise is None else spec.noise
        table = generate(spec.dataset, spec.samples or DEFAULT_SAMPLES, noise, seed)
    target = table.column(spec.target or table.target or table.columns[-1].name, "target")
    task = choose_task(spec, table, target)

    ids = np.flatnonzero(~np.isnan(target.values))
    available = None if generated else len(ids)
    if not generated:
        if (spec.samples or 0) > len(ids):
            raise InputError(
                "samples", f"This table has only {len(ids):,} rows with a value for '{target.name}'."
            )
        ids = ids[np.argsort(generator(seed, Stream.SPLIT).random(len(table))[ids])][: spec.samples]
    groups = np.zeros(len(ids), int)
    if task == "classification":
        groups = np.unique(target.values[ids], return_inverse=True)[1]
        if groups.max(initial=0) >= MAX_CLASSES:
            cause = f"'{target.name}' has {groups.max() + 1:,} classes, and the limit is {MAX_CLASSES}."
            raise InputError("target", cause)
    parts = deal(groups, spec.split, spec.train_share)
    parts[np.isin(ids, spec.erased) & (parts != TEST)] = -1

    own_target = target.name == (table.target or target.name)
    usable = (quote(column.name) for column in table.columns if column.usable and column is not target)
    deep = spec.features if spec.features is not None else (own_target and table.features) or tuple(usable)
    if not deep and not spec.wide:
        raise InputError("features", "Choose at least one feature.")
    check_cells(len(ids), len(deep) + len(spec.wide))

    seen, row_ids, size = gather_seen(spec, table, ids, parts, target.name)
    training, validation = seen.take(np.arange(size)), seen.take(np.arange(size, len(seen)))
    goal = Target.fit(
        (seen if task == "classification" else training).column(target.name), task, spec.standardize
    )
    if goal.classes is not None:
        goal = goal.model_copy(update={"classes": all_classes(goal, target, ids, spec.dataset)})
    encoder = Encoder.fit(training, goal, deep, spec.wide, spec.standardize)

    defaults = {"target": target.name, "task": task, "samples": len(ids) or 1, "noise": noise}
    defaults |= {"features": deep, "data_seed": seed}
    test = table.take(ids[parts == TEST])
    return Problem(
        defaults,
        encoder,
        seen,
        row_ids,
        encoder.encode(training),
        encoder.encode(validation),
        test,
        available,
    )


def choose_task(spec: Spec, table: Table, target: Column) -> Task:
    if target.categories is not None:
        if spec.task == "regression":
            raise InputError(
                "task", f"'{target.name}' holds categories, so it cannot be a regression target."
            )
        return "classification"
    if task := spec.task or (table.task if target.name == table.target else None):
        return task
    return "classification" if len(np.unique(target.values[~np.isnan(target.values)])) == 2 else "regression"


def gather_seen(
    spec: Spec, table: Table, ids: Integers, parts: Integers, target: str
) -> tuple[Table, Integers, int]:
    """The training rows and then the validation rows, drawn ones included; their ids; and how many train."""
    records = [row.values for row in spec.drawn]
    for index, record in enumerate(records):
        for name in record:
            table.column(name, f"drawn.{index}.values")
        if record.get(target) is None:
            raise InputError(f"drawn.{index}.values", f"A drawn row needs a value for '{target}'.")
    parts = np.concatenate([parts, [TRAIN if row.part == "train" else VALIDATION for row in spec.drawn]])
    training = np.flatnonzero(parts == TRAIN)
    if not len(training):
        raise InputError(
            "drawn" if spec.dataset == BLANK or spec.erased else "target", "There are no training rows."
        )
    order = np.concatenate([training, np.flatnonzero(parts == VALIDATION)])
    columns = []
    for column in table.columns:
        drawn = read_column(column, records, "drawn")
        columns.append(replace(drawn, values=np.concatenate([column.values[ids], drawn.values])[order]))
    row_ids = np.concatenate([ids, -1 - np.arange(len(records))])[order]
    return replace(table, columns=tuple(columns)), row_ids, len(training)


def all_classes(goal: Target, target: Column, ids: Integers, dataset: str) -> tuple[Any, ...]:
    """The classes among the seen rows, with any that erasing or a tiny sample left out of them."""
    rest = Target.fit(replace(target, values=target.values[ids]), "classification", False).classes or ()
    classes = {*(goal.classes or ()), *rest, *(() if dataset not in (*GENERATED, BLANK) else (0, 1))}
    if not 2 <= len(classes) <= MAX_CLASSES:
        cause = f"Classification needs 2 to {MAX_CLASSES} classes, and '{target.name}' has {len(classes)}."
        raise InputError("target", cause)
    return tuple(sorted(classes))

"""Stored runs joined with their data, for export, and run files taken in. Each call blocks."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import Field

from descent_lab.app.callers import ANONYMOUS, Caller, new_id
from descent_lab.app.errors import Refusal
from descent_lab.app.services import Services
from descent_lab.app.store.database import now
from descent_lab.app.store.runs import Imported, Run, StoredRun
from descent_lab.engine.errors import InputError
from descent_lab.engine.kept import Kept
from descent_lab.engine.packed_table import Holds, PackedTable, Source, fingerprint_of
from descent_lab.engine.problem import BUILT_IN
from descent_lab.engine.reading import Reading, ReadOptions
from descent_lab.engine.result import seal_of
from descent_lab.engine.run_file import RunFile
from descent_lab.engine.spreadsheet import table_csv
from descent_lab.engine.table import Table

SEEN_ONLY = (
    "The test rows of '{name}' were still sealed, so the file holds only the training and validation rows. "
    "The stored run and its predictions are exact, but training again splits those rows anew, so its curves "
    "will differ. To repeat it exactly, upload the original table and import this file again."
)
NO_ROWS = (
    "The file holds none of the rows of '{name}', so the run can predict but cannot be trained again. "
    "Upload that table and import this file again."
)
OTHER_ROWS = "The built-in data here is not what this run was trained on, so it can only predict."


class ImportedRun(Run):
    reopen: dict[str, Any] | None = Field(
        description="A body for POST /api/runs that trains it again here. Null if its data did not come."
    )
    notes: list[str] = Field(description="What is missing, if anything is.")


def keep(services: Services, caller: Caller, stored: StoredRun) -> Kept:
    run, find = stored.run, services.uploads.finder(caller)
    kept = Kept(run, stored.model(), run.imported.source if run.imported else None)
    if run.spec.dataset in BUILT_IN:
        with suppress(InputError):  # A later version may generate other rows.
            kept.attach(None)
    elif run.imported and run.imported.seen_rows:
        if (seen := find(run.imported.seen_rows)) is not None:
            kept.attach_seen(seen)
    elif (table := find(run.spec.dataset)) is not None:
        name = services.uploads.describe(caller, run.spec.dataset).name
        kept.source = Source(name=name, fingerprint=fingerprint_of(table))
        kept.attach(table)
    else:
        kept.source = kept.source or Source(name="a deleted table", fingerprint="")
    if kept.problem:
        kept.test = services.reveals.already_revealed(caller.owner, kept.model, kept.problem)
    return kept


def rows_allowed(services: Services, caller: Caller, kept: Kept) -> Holds:
    """Someone else's table gives no rows at all: with other seeds, its seen rows would add up to the whole."""
    run = kept.result
    if kept.source is None:
        return "seen"
    seen_rows = run.imported.seen_rows if isinstance(run, Run) and run.imported else None
    owner = services.uploads.owner_of(seen_rows or run.spec.dataset)
    if kept.problem is None or owner is None or not caller.may_change(owner):
        return "none"
    is_sealed = kept.problem.test_size and not services.reveals.count(caller.owner, seal_of(run.spec))
    return "seen" if is_sealed else "all"


def import_run(services: Services, caller: Caller, raw: bytes) -> ImportedRun:
    file = RunFile.read(raw)
    data = file.data
    dataset, table = same_table(services, caller, file.run.spec.dataset, data) if data else (None, None)
    kept = file.open(table)
    spec, changes, notes, seen_rows = file.run.spec, file.run.changes, [], None
    if data and kept.table is None and kept.problem:
        seen_rows = store_table(services, caller, f"{data.name[:80]} (no test rows)", kept.problem.seen, kept)
    elif data and dataset is None and kept.table is not None:
        dataset = store_table(services, caller, data.name, kept.table, kept)
    if data:  # Without its table it gets an id that is no upload's, so that it cannot meet other rows.
        spec = spec.but(dataset=dataset or new_id())
    again = spec
    if not data and not kept.problem:
        notes.append(OTHER_ROWS)
    if data and dataset is None:
        notes.append((SEEN_ONLY if seen_rows else NO_ROWS).format(name=data.name))
        again = spec.but(dataset=seen_rows or spec.dataset, samples=None, train_share=1, drawn=(), erased=())
        changes = [change for change in changes if not change.weights]

    imported = Imported(source=kept.source, seen_rows=seen_rows)
    fields = dict(kept.result) | {"spec": spec, "id": new_id(), "created_at": now()}
    run = Run(**fields, stop_batch=file.run.batch, imported=imported)
    try:
        caller.check(spec, run.changes)
        services.runs.add(StoredRun.of(caller.owner, run, kept.model))
    except Exception:
        if made := seen_rows or (dataset if table is None else None):
            services.uploads.delete(caller, made)
        raise
    reopen = run.model_copy(update={"spec": again, "changes": changes}).request() if kept.problem else None
    return ImportedRun(**dict(run), reopen=reopen, notes=notes)


def same_table(
    services: Services, caller: Caller, upload_id: str, data: PackedTable
) -> tuple[str, Table] | tuple[None, None]:
    """An upload with the very cells that the run learned from: the one it names, or one of the caller's own."""
    own = [] if caller.owner == ANONYMOUS else services.uploads.owned_by(caller.owner)
    find = services.uploads.finder(caller)
    for candidate in (upload_id, *(dataset.id for dataset in own)):
        if (table := find(candidate)) is not None and fingerprint_of(table) == data.fingerprint:
            return candidate, table
    return None, None


def store_table(services: Services, caller: Caller, name: str, table: Table, kept: Kept) -> str:
    spec = kept.result.spec
    reading = Reading(
        replace(table, target=spec.target, task=spec.task), ("This table came in a run file.",), ()
    )
    return services.uploads.add(caller.owner, name, table_csv(table).encode(), reading, ReadOptions()).id


def write_data(kept: Kept, allowed: Holds) -> str:
    if kept.problem and allowed == "none":
        raise Refusal(403, "dataset", "Only the person who uploaded a table can export its rows.")
    return "\ufeff" + kept.data_csv()  # Without the mark, Excel garbles all but ASCII.

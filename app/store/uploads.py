"""People's own tables. An id always means the same rows, so reading a file another way makes a new upload."""

import threading
import zlib
from datetime import datetime

import numpy as np
from cachetools import LRUCache
from pydantic import BaseModel, Field
from sqlalchemy import Column, ColumnElement, Engine, LargeBinary, Text, select

from descent_lab.app.callers import SHARED, Caller, new_id
from descent_lab.app.errors import Refusal
from descent_lab.app.store.database import now, owned_table
from descent_lab.app.store.quotas import Quotas
from descent_lab.engine import table as tables
from descent_lab.engine.problem import Uploads, fit_to_hand_out
from descent_lab.engine.reading import Reading, ReadOptions
from descent_lab.engine.spec import Spec
from descent_lab.engine.table import Kind, Table, Task

CACHE_BYTES = 300_000_000
uploads = owned_table(
    "uploads",
    Column("description", Text, nullable=False),
    Column("cells", LargeBinary, nullable=False),  # Little-endian float64, column by column, deflated.
    Column("file", LargeBinary, nullable=False),
)


class ColumnSummary(BaseModel):
    name: str
    kind: Kind
    missing: int = Field(description="How many cells are empty.")
    usable: bool = Field(
        description="False for ids, names and constants, which are features only on request."
    )
    unit: str = ""


class Dataset(BaseModel):
    id: str = Field(description="Give this as a spec's `dataset`.")
    name: str
    created_at: datetime
    rows: int
    columns: list[ColumnSummary]
    target: str | None
    task: Task | None
    notes: list[str] = Field(description="What was decided in reading the file.")
    preview: list[list[str]] = Field(description="The first rows, for the uploader alone.")
    header_row: int
    sheets: list[str]
    sheet: str | None
    options: ReadOptions


class Description(BaseModel):
    dataset: Dataset
    categories: list[tuple[str, ...] | None]
    features: tuple[str, ...] | None
    axes: tuple[str, ...] | None

    def table(self, cells: bytes) -> Table:
        dataset = self.dataset
        values = np.frombuffer(zlib.decompress(cells), "<f8").reshape(len(dataset.columns), dataset.rows)
        columns = (
            tables.Column(column.name, numbers, categories, column.usable, column.unit)
            for column, numbers, categories in zip(dataset.columns, values, self.categories, strict=True)
        )
        return Table(tuple(columns), dataset.target, dataset.task, self.features, self.axes)


def summarise(name: str, reading: Reading, options: ReadOptions) -> Description:
    table = reading.table
    columns = [
        ColumnSummary(
            name=c.name, kind=c.kind, missing=np.isnan(c.values).sum(), usable=c.usable, unit=c.unit
        )
        for c in table.columns
    ]
    dataset = Dataset(
        id=new_id(),
        name=name,
        created_at=now(),
        rows=len(table),
        columns=columns,
        target=table.target,
        task=table.task,
        notes=reading.notes,
        preview=reading.preview,
        header_row=reading.header_row,
        sheets=reading.sheets,
        sheet=reading.sheet,
        options=options,
    )
    categories = [column.categories for column in table.columns]
    return Description(dataset=dataset, categories=categories, features=table.features, axes=table.axes)


def missing() -> Refusal:
    return Refusal(404, "id", "There is no upload with this id. It may have been deleted.")


class UploadStore:
    def __init__(self, database: Engine, quotas: Quotas) -> None:
        self.database, self.quotas = database, quotas
        self._tables: LRUCache[str, Table] = LRUCache(
            CACHE_BYTES, lambda table: min(CACHE_BYTES, 10_000 + 8 * len(table) * len(table.columns))
        )
        self._lock = threading.Lock()

    def add(
        self, owner: str, name: str, file: bytes, reading: Reading, options: ReadOptions, payer: str = ""
    ) -> Dataset:
        description = summarise(name, reading, options)
        dataset = description.dataset
        cells = b"".join(column.values.astype("<f8").tobytes() for column in reading.table.columns)
        row = {"id": dataset.id, "owner": owner, "created_at": dataset.created_at}
        text, cells = description.model_dump_json(), zlib.compress(cells, 1)
        self.quotas.claim(payer or owner, len(text) + len(cells) + len(file))
        row |= {"description": text, "cells": cells, "file": file}
        with self.database.begin() as connection:
            connection.execute(uploads.insert(), row)
        with self._lock:
            self._tables[dataset.id] = reading.table
        return dataset

    def copy(self, caller: Caller, spec: Spec, owner: str) -> str:
        """The spec's table under a new id and owner, to outlive the original. The file stays behind."""
        self._check_owner(caller, spec.dataset)
        if (table := self.table(spec.dataset)) is None:
            raise missing()
        reading = Reading(fit_to_hand_out(table, spec), (), ())
        name = self.describe(caller, spec.dataset).name
        payer = caller.owner if owner.startswith(SHARED) else owner
        return self.add(owner, name, b"", reading, ReadOptions(), payer).id

    def finder(self, caller: Caller) -> Uploads:
        def find(upload_id: str) -> Table | None:
            owner = self.owner_of(upload_id)
            return self.table(upload_id) if owner is not None and caller.may_read(owner) else None

        return find

    def owner_of(self, upload_id: str) -> str | None:
        if not upload_id.isascii() or not upload_id.isalnum():
            return None
        with self.database.connect() as connection:
            owner: str | None = connection.scalar(select(uploads.c.owner).where(uploads.c.id == upload_id))
        return owner

    def table(self, upload_id: str) -> Table | None:
        """Whoever owns it. The same object each time, since prepared problems are cached by it."""
        with self._lock:
            if upload_id in self._tables:
                return self._tables[upload_id]
        query = select(uploads.c.description, uploads.c.cells).where(uploads.c.id == upload_id)
        with self.database.connect() as connection:
            row = connection.execute(query).first()
        if row is None:
            return None
        table = Description.model_validate_json(row.description).table(row.cells)
        with self._lock:
            return self._tables.setdefault(upload_id, table)

    def describe(self, caller: Caller, upload_id: str) -> Dataset:
        owner = self._owner_if_readable(caller, upload_id)
        dataset = next(iter(self._datasets(uploads.c.id == upload_id)), None)
        if dataset is None:
            raise missing()
        # The first rows, and the cells that the notes quote, may be test rows.
        return (
            dataset if caller.may_change(owner) else dataset.model_copy(update={"preview": [], "notes": []})
        )

    def owned_by(self, owner: str) -> list[Dataset]:
        return self._datasets(uploads.c.owner == owner)

    def file(self, caller: Caller, upload_id: str) -> bytes:
        self._check_owner(caller, upload_id)
        with self.database.connect() as connection:
            file: bytes | None = connection.scalar(select(uploads.c.file).where(uploads.c.id == upload_id))
        if file is None:
            raise missing()
        return file

    def delete(self, caller: Caller, upload_id: str) -> None:
        self._check_owner(caller, upload_id)
        with self.database.begin() as connection:
            connection.execute(uploads.delete().where(uploads.c.id == upload_id))
        with self._lock:
            self._tables.pop(upload_id, None)

    def forget(self) -> None:
        """Drop every table from memory, since some have been erased from the database."""
        with self._lock:
            self._tables.clear()

    def _owner_if_readable(self, caller: Caller, upload_id: str) -> str:
        owner = self.owner_of(upload_id)
        if owner is None or not caller.may_read(owner):
            raise missing()
        return owner

    def _check_owner(self, caller: Caller, upload_id: str) -> None:
        if not caller.may_change(self._owner_if_readable(caller, upload_id)):
            raise Refusal(403, "id", "Only the person who uploaded a table can change, share or delete it.")

    def _datasets(self, condition: ColumnElement[bool]) -> list[Dataset]:
        query = select(uploads.c.description).where(condition).order_by(uploads.c.created_at.desc())
        with self.database.connect() as connection:
            return [Description.model_validate_json(text).dataset for text in connection.scalars(query)]

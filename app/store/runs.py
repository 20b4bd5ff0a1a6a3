"""Stored runs. Each keeps its fitted encoder and parameters, so it predicts the same without its dataset."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import Column, Engine, LargeBinary, Text, func, select

from descent_lab.app.store.database import owned_table
from descent_lab.engine.diagnosis import Diagnosis
from descent_lab.engine.encoder import Encoder
from descent_lab.engine.model import Model, Scores
from descent_lab.engine.network import Network
from descent_lab.engine.packed_table import Source
from descent_lab.engine.result import Result
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Status

runs = owned_table(
    "runs",
    Column("result", Text, nullable=False),
    Column("encoder", Text, nullable=False),
    Column("parameters", LargeBinary, nullable=False),
)


class Imported(BaseModel):
    source: Source | None = Field(description="The table that it was trained on; null for built-in data.")
    seen_rows: str | None = Field(
        description="An upload of its training and validation rows, if no more came."
    )


class Run(Result):
    id: str
    created_at: datetime
    stop_batch: int = Field(default=0, description="The `batch` that was asked for.")
    imported: Imported | None = Field(default=None, description="Set if its figures came from a run file.")


class RunSummary(BaseModel):
    id: str
    created_at: datetime
    spec: Spec
    status: Status
    epoch: int
    train: Scores
    validation: Scores | None
    diagnosis: Diagnosis


@dataclass(frozen=True)
class StoredRun:
    owner: str
    run: Run
    encoder: Encoder
    parameters: bytes  # Little-endian float32.

    @classmethod
    def of(cls, owner: str, run: Run, model: Model) -> Self:
        return cls(owner, run, model.encoder, model.parameter_bytes())

    def model(self) -> Model:
        return Model(
            Network(self.run.spec, self.encoder), np.frombuffer(self.parameters, "<f4").astype(np.float32)
        )


class RunStore:
    def __init__(self, database: Engine) -> None:
        self.database = database

    def add(self, stored: StoredRun) -> None:
        row = {"id": stored.run.id, "owner": stored.owner, "created_at": stored.run.created_at}
        row |= {"result": stored.run.model_dump_json(), "encoder": stored.encoder.model_dump_json()}
        with self.database.begin() as connection:
            connection.execute(runs.insert(), row | {"parameters": stored.parameters})

    def update(self, stored: StoredRun) -> None:
        """A run that was deleted meanwhile stays deleted."""
        statement = runs.update().where(runs.c.id == stored.run.id)
        with self.database.begin() as connection:
            connection.execute(
                statement.values(result=stored.run.model_dump_json(), parameters=stored.parameters)
            )

    def get(self, run_id: str) -> StoredRun | None:
        if not run_id.isascii() or not run_id.isalnum():
            return None
        with self.database.connect() as connection:
            row = connection.execute(runs.select().where(runs.c.id == run_id)).first()
        if row is None:
            return None
        run, encoder = Run.model_validate_json(row.result), Encoder.model_validate_json(row.encoder)
        return StoredRun(row.owner, run, encoder, row.parameters)

    def owned_by(self, owner: str, offset: int, limit: int) -> tuple[list[RunSummary], int]:
        """One page, newest first, and how many there are in all."""
        query = select(runs.c.result).where(runs.c.owner == owner).order_by(runs.c.created_at.desc())
        with self.database.connect() as connection:
            page = [
                *map(RunSummary.model_validate_json, connection.scalars(query.offset(offset).limit(limit)))
            ]
            return page, connection.execute(select(func.count()).where(runs.c.owner == owner)).scalar_one()

    def delete(self, run_id: str) -> None:
        with self.database.begin() as connection:
            connection.execute(runs.delete().where(runs.c.id == run_id))

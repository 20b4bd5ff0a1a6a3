"""How often each person has looked at each test set, and with which models."""

import hashlib

from sqlalchemy import Column, Engine, Integer, String, Table, select

from descent_lab.app.store.database import metadata, upsert
from descent_lab.engine.model import Model
from descent_lab.engine.problem import Problem
from descent_lab.engine.result import Revealed, score_on_test_rows, seal_of

reveals = Table(
    "reveals",
    metadata,
    Column("owner", String(64), primary_key=True),
    Column("seal", String(64), primary_key=True),  # Of a test set, or of one model's score on it.
    Column("count", Integer, nullable=False),
)


def seal_of_score(model: Model) -> str:
    """The same for a run on the page and for its stored copy, whose weights are the same."""
    spec = model.network.spec
    shape = seal_of(spec), spec.hidden, spec.activation, spec.loss, model.encoder.model_dump_json()
    return hashlib.sha256(repr(shape).encode() + model.parameter_bytes()).hexdigest()


class RevealStore:
    def __init__(self, database: Engine) -> None:
        self.database = database

    def reveal(self, owner: str, model: Model, problem: Problem) -> Revealed:
        scores = score_on_test_rows(model, problem)
        look = upsert(self.database, reveals, {"count": reveals.c["count"] + 1})
        statement = look.values(owner=owner, count=1).returning(reveals.c["count"])
        with self.database.begin() as connection:
            count = connection.execute(statement, {"seal": seal_of(model.network.spec)}).scalar_one()
            connection.execute(statement, {"seal": seal_of_score(model)}).close()
        return Revealed.of(model, problem, scores, count)

    def already_revealed(self, owner: str, model: Model, problem: Problem) -> Revealed | None:
        """This very model's test score, if they have seen it. Another model's would be an uncounted look."""
        if not (problem.test_size and self.count(owner, seal_of_score(model))):
            return None
        count = self.count(owner, seal_of(model.network.spec))
        return Revealed.of(model, problem, score_on_test_rows(model, problem), count)

    def count(self, owner: str, seal: str) -> int:
        query = select(reveals.c["count"]).where(reveals.c.owner == owner, reveals.c.seal == seal)
        with self.database.connect() as connection:
            return connection.scalar(query) or 0

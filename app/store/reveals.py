"""How often each person has looked at each test set."""

from pydantic import Field
from sqlalchemy import Column, Engine, Integer, String, Table, select
from sqlalchemy.dialects import postgresql, sqlite

from descent_lab.app.store.database import metadata
from descent_lab.engine.model import Model, Scores
from descent_lab.engine.problem import Problem
from descent_lab.engine.result import score_on_test_rows, seal_of

reveals = Table(
    "reveals",
    metadata,
    Column("owner", String(64), primary_key=True),
    Column("seal", String(64), primary_key=True),
    Column("count", Integer, nullable=False),
)

FIRST_LOOK = (
    "Report the test figure. The model learned from the training rows and you tuned it on the validation rows, "
    "so both flatter it. The test rows played no part."
)
LATER_LOOK = (
    "This is look number {count} at these test rows. Any choice made since the first look was guided by them, "
    "so this figure now flatters the model, as validation does. Report it with the number of looks, or use new data."
)


class Revealed(Scores):
    """The test scores, with training and validation beside them."""

    reveals: int = Field(
        description="How often this person has asked to see these test rows, this time included."
    )
    advice: str
    train: Scores
    validation: Scores | None


class RevealStore:
    def __init__(self, database: Engine) -> None:
        self.database = database

    def reveal(self, owner: str, model: Model, problem: Problem) -> Revealed:
        scores = score_on_test_rows(model, problem)
        insert = postgresql.insert if self.database.dialect.name == "postgresql" else sqlite.insert
        statement = insert(reveals).values(owner=owner, seal=seal_of(model.network.spec), count=1)
        statement = statement.on_conflict_do_update(
            index_elements=["owner", "seal"], set_={"count": reveals.c["count"] + 1}
        )
        with self.database.begin() as connection:
            count = connection.execute(statement.returning(reveals.c["count"])).scalar_one()
        return Revealed(
            **scores.model_dump(),
            reveals=count,
            advice=FIRST_LOOK if count == 1 else LATER_LOOK.format(count=count),
            train=model.scores(problem.training),
            validation=model.scores(problem.validation),
        )

    def count(self, owner: str, seal: str) -> int:
        query = select(reveals.c["count"]).where(reveals.c.owner == owner, reveals.c.seal == seal)
        with self.database.connect() as connection:
            return connection.scalar(query) or 0

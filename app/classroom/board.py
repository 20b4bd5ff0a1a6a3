"""A challenge's board. No test figure leaves here until the challenge has closed."""

from pydantic import BaseModel, Field

from descent_lab.app.classroom.state import Challenge
from descent_lab.app.store.classes import BestEntry, Student
from descent_lab.engine.model import Scores


class EntryScores(BaseModel):
    hidden: tuple[int, ...]
    features: int
    parameters: int
    epoch: int
    train: Scores
    validation: Scores
    test: Scores | None = Field(description="Null while the challenge is open, or if too large to compute.")


class Standing(EntryScores):
    """A student's entry with the lowest validation loss."""

    id: str
    name: str
    entries: int
    rank: int = Field(description="By validation loss while the challenge is open, and then by test loss.")
    validation_rank: int


def standings(challenge: Challenge, best: list[BestEntry], students: dict[str, Student]) -> list[Standing]:
    board: list[Standing] = []
    for entry in best:
        if student := students.get(entry.owner):
            scores = dict(EntryScores.model_validate_json(entry.scores))
            scores |= {"rank": len(board) + 1, "validation_rank": len(board) + 1, "entries": entry.entries}
            scores |= {} if challenge.closed else {"test": None}
            board.append(Standing(id=student.id, name=student.name, **scores))
    if challenge.closed:
        board.sort(key=lambda standing: standing.test.loss if standing.test else float("inf"))
        for rank, standing in enumerate(board, 1):
            standing.rank = rank
    return board

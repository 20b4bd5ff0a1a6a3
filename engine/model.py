"""A trained network put to use: predictions and scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

from descent_lab.engine.arrays import Floats, Integers, Singles
from descent_lab.engine.encoder import Label
from descent_lab.engine.errors import InputError
from descent_lab.engine.kernels.layout import Rows
from descent_lab.engine.network import Network
from descent_lab.engine.records import Record, read_column
from descent_lab.engine.spec import Sparse
from descent_lab.engine.table import Column, Table


class Scores(Sparse):
    loss: float = Field(description="In the target's own units, with no dropout and no penalty.")
    rows: int
    accuracy: float | None = Field(None, description="For classes: the share predicted correctly.")
    r2: float | None = Field(
        None, description="For regression: the share of variance explained, if there is any."
    )
    rmse: float | None = Field(None, description="For regression: the root of the mean squared error.")


class Predictions(Sparse):
    predictions: list[Label] = Field(description="One number, or one class label, per row.")
    probabilities: list[list[float]] | None = Field(None, description="For classes: [row][class].")
    classes: list[Label] | None = Field(None, description="The order of each row of probabilities.")


def winners(outputs: Singles) -> Integers:
    """The position of each example's most likely class."""
    positions: Integers = outputs.argmax(axis=0) if len(outputs) > 1 else (outputs[0] > 0).astype(np.int64)
    return positions


def logits_of(outputs: Singles) -> Singles:
    """[class, example]. A sigmoid is a softmax whose first class has the logit 0."""
    return outputs if len(outputs) > 1 else np.vstack([np.zeros_like(outputs), outputs])


def probabilities(outputs: Singles) -> Floats:
    """[class, example]"""
    logits = logits_of(outputs).astype(float)
    odds: Floats = np.exp(logits - logits.max(axis=0))
    shares: Floats = odds / odds.sum(axis=0)
    return shares


class Model:
    """A network with its parameters."""

    def __init__(self, network: Network, parameters: Singles) -> None:
        self.network, self.parameters = network, parameters
        self.encoder, self.target = network.encoder, network.encoder.target

    def parameter_bytes(self) -> bytes:
        """Little-endian float32, as the database and run files hold them."""
        return self.parameters.astype("<f4").tobytes()

    def outputs(self, rows: Rows) -> Singles:
        return self.network.outputs(self.parameters, rows)

    def numbers(self, rows: Rows) -> Floats:
        """A regression's predictions, in the target's own units."""
        numbers: Floats = self.outputs(rows)[0].astype(float) * self.target.scale + self.target.centre
        return numbers

    def scores(self, rows: Rows) -> Scores | None:
        if not rows.size:
            return None
        loss, outputs = self.network.loss(self.parameters, rows), self.outputs(rows)
        targets = rows.targets[0, : rows.size]
        if self.target.classes is not None:
            return Scores(
                loss=loss, rows=rows.size, accuracy=np.count_nonzero(winners(outputs) == targets) / rows.size
            )
        error, variance = np.mean((outputs[0].astype(float) - targets) ** 2), targets.var(dtype=float)
        r2 = 1 - error / variance if variance else None
        return Scores(loss=loss, rows=rows.size, r2=r2, rmse=np.sqrt(error) * self.target.scale)

    def table_of(self, records: Sequence[Record]) -> Table:
        """A null cell is filled as in training, but a column left out is more likely a mistake."""
        columns = []
        for column in self.encoder.columns:
            for row, record in enumerate(records):
                if column.name not in record:
                    has = ", ".join(map(str, record))[:200] or "nothing"
                    hint = f"The row needs '{column.name}', and has {has}."
                    raise InputError(f"rows.{row}.{column.name}", f"{hint} Send null for a missing value.")
            columns.append(read_column(Column(column.name, np.empty(0), column.categories), records, "rows"))
        return Table(tuple(columns))

    def predict(self, table: Table) -> Predictions:
        rows = self.encoder.encode(table, labelled=False)
        classes = self.target.classes
        outputs: Any = self.numbers(rows)[None] if classes is None else self.outputs(rows)
        if (broken := ~np.isfinite(outputs).all(axis=0)).any():
            raise InputError(f"rows.{broken.argmax()}", "This row's numbers are too large to predict from.")
        if classes is None:
            return Predictions.model_construct(predictions=outputs[0].tolist())
        return Predictions.model_construct(
            predictions=[classes[index] for index in winners(outputs).tolist()],
            probabilities=probabilities(outputs).T.tolist(),
            classes=list(classes),
        )

"""The loss curves. Every epoch is kept up to 2,000; after that, 250 each time the count doubles."""

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats

WHOLE = 2000
PER_DOUBLING = 250


class Curves(BaseModel):
    """Lists of equal length, from epoch 0 to the last."""

    epoch: list[int]
    train_loss: list[float]
    validation_loss: list[float | None] = Field(description="Nulls when there are no validation rows.")


def is_kept(epochs: Floats) -> np.typing.NDArray[np.bool_]:
    """Depends on the epoch alone, so a history never loses a point that it once had."""
    spacing = WHOLE // PER_DOUBLING * 2 ** np.floor(np.log2(np.maximum(epochs, WHOLE) / WHOLE))
    kept: np.typing.NDArray[np.bool_] = (epochs <= WHOLE) | (epochs % spacing == 0)
    return kept


class History:
    """Rows of (epoch, training loss, validation loss), where a missing validation loss is NaN."""

    def __init__(self) -> None:
        self.points: Floats = np.empty((0, 3))
        self.last: Floats = np.empty((0, 3))

    def record(self, first_epoch: int, losses: Floats) -> None:
        """Add consecutive epochs, in place of any from `first_epoch` on. The arrays are never changed in place."""
        rows = np.empty((len(losses), 3))
        rows[:, 0], rows[:, 1:] = np.arange(first_epoch, first_epoch + len(losses)), losses
        self.last = rows[-1:].copy()
        earlier = self.before(first_epoch)
        self.points = np.concatenate(
            [earlier, rows if self.last[0, 0] <= WHOLE else rows[is_kept(rows[:, 0])]]
        )

    def before(self, epoch: int) -> Floats:
        if len(self.points) and self.points[-1, 0] < epoch:
            return self.points
        return self.points[: self.points[:, 0].searchsorted(epoch)]

    def rows(self) -> Floats:
        """The kept points, and the latest epoch whether it is kept or not."""
        return (
            self.points if self.points[-1, 0] == self.last[0, 0] else np.concatenate([self.points, self.last])
        )

    def curves(self) -> Curves:
        epochs, training, validation = self.rows().T
        return Curves.model_construct(
            epoch=epochs.astype(int).tolist(),
            train_loss=training.tolist(),
            validation_loss=[None] * len(epochs) if np.isnan(validation[0]) else validation.tolist(),
        )

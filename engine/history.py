"""The loss curves. Every epoch is kept up to 2,000; after that, 250 each time the count doubles."""

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats

WHOLE = 2000
PER_DOUBLING = 250
SPARE_ROWS = 200


class Curves(BaseModel):
    """Lists of equal length, from epoch 0 to the last."""

    epoch: list[int]
    train_loss: list[float]
    validation_loss: list[float | None] = Field(description="Nulls when there are no validation rows.")


def kept(rows: Floats, first_epoch: int) -> Floats:
    """Of rows for consecutive epochs. It depends on the epoch alone, so a history never loses a point."""
    doubling = WHOLE << (first_epoch // WHOLE).bit_length()  # The next epoch at which the spacing widens.
    spacing = 1 if first_epoch < WHOLE else doubling // (2 * PER_DOUBLING)
    before = doubling - first_epoch
    these = rows[-first_epoch % spacing : before : spacing]
    return these if len(rows) <= before else np.concatenate([these, kept(rows[before:], doubling)])


class History:
    """Rows of (epoch, training loss, validation loss), where a missing validation loss is NaN.

    A row that has been handed out never changes, so copies and other threads can share the arrays.
    """

    def __init__(self) -> None:
        self.points: Floats = np.empty((0, 3))
        self.last: Floats = np.empty((0, 3))
        self._room = self._filled = np.empty((0, 3))  # While `points` is `_filled`, it can grow into `_room`.

    def __copy__(self) -> "History":
        twin = History()
        twin.points, twin.last = self.points, self.last
        return twin

    def record(self, first_epoch: int, rows: Floats) -> None:
        """Add consecutive epochs, in place of any from `first_epoch` on."""
        self.last = rows[-1:].copy()
        earlier, new = self.before(first_epoch), kept(rows, first_epoch)
        size = len(earlier) + len(new)
        if earlier is not self._filled or size > len(self._room):
            self._room = np.concatenate([earlier, np.empty((len(new) + SPARE_ROWS, 3))])
        self._room[len(earlier) : size] = new
        self.points = self._filled = self._room[:size]

    def before(self, epoch: int) -> Floats:
        if len(self.points) and self.points.item(-1, 0) < epoch:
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

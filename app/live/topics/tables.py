"""Questions about crosses, slots and predictions. They read training and validation rows, never test rows."""

from typing import Any

from pydantic import Field

from descent_lab.app.live.topics import Context, Question
from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_FEATURES, MAX_UNITS
from descent_lab.engine.predictions import confusion, drivers, predicted_and_actual
from descent_lab.engine.slots import occupancy, slot_weights
from descent_lab.engine.spec import Cell, Name


class Cross(Question):
    """The slots that a formula would make, before it is added."""

    topic = "cross"
    formula: Name

    def answer(self, context: Context) -> dict[str, Any]:
        return occupancy(context.trainer.problem, self.formula)


class Slots(Question):
    """The weights of a one-hot feature. Null if the run has no such feature, as when it was just replaced."""

    topic = "slots"
    formula: Name
    unit: int = Field(0, ge=0, lt=MAX_UNITS)

    def answer(self, context: Context) -> dict[str, Any] | None:
        trainer = context.trainer
        for index, feature in enumerate(trainer.problem.encoder.features):
            if feature.formula == self.formula and feature.one_hot:
                return slot_weights(trainer.model, trainer.problem, index, self.unit)
        return None


class Errors(Question):
    """Predicted against actual values, or a confusion matrix."""

    topic = "errors"

    def answer(self, context: Context) -> dict[str, Any]:
        model = context.trainer.model
        compare = confusion if model.target.classes else predicted_and_actual
        return compare(model, context.trainer.problem)


class Drivers(Question):
    """The class predicted for one row, and the features behind it."""

    topic = "drivers"
    row: dict[Name, Cell] = Field(max_length=MAX_FEATURES)

    def answer(self, context: Context) -> dict[str, Any]:
        if not context.trainer.model.target.classes:
            raise InputError("topic", "Only a prediction of a class has drivers.")
        return drivers(context.trainer.model, self.row)

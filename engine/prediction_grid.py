"""The prediction map as numbers."""

from typing import Any

from pydantic import Field

from descent_lab.engine.encoder import Label
from descent_lab.engine.model import Model
from descent_lab.engine.plane import Plane
from descent_lab.engine.problem import Problem
from descent_lab.engine.spec import Sparse


class PredictionGrid(Sparse):
    plane: Plane = Field(description="The columns that vary, and the values at which the others are held.")
    x: list[float] = Field(description="Cell centres, left to right.")
    y: list[float] | None = Field(description="Cell centres, bottom to top. Null with one axis, and one row.")
    predictions: list[list[Label]] = Field(description="[row of y][column of x]")
    probabilities: list[list[list[float]]] | None = Field(
        None, description="For classes: [row][column][class]."
    )
    classes: list[Label] | None = None

    @classmethod
    def of(cls, model: Model, problem: Problem, plane: Plane, cells: int) -> "PredictionGrid":
        flat = model.predict(plane.grid(cells, problem.seen))
        x, *y = (span.centres(cells).tolist() for span in plane.axes)

        def in_rows(values: list[Any]) -> list[list[Any]]:
            return [values[start : start + cells] for start in range(0, len(values), cells)]

        fields: dict[str, Any] = {"plane": plane, "x": x, "y": y[0] if y else None}
        if flat.probabilities is not None:
            fields |= {"probabilities": in_rows(flat.probabilities), "classes": flat.classes}
        return cls.model_construct(predictions=in_rows(flat.predictions), **fields)

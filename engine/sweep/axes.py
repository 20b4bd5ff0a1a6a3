"""How a varied field is named and laid out on a chart."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field

from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import Input, Spec

Scale = Literal["linear", "log", "category"]
Words = Annotated[str, Field(max_length=100)]


class AxisStyle(Input):
    """Whatever is left out is chosen to suit the values."""

    label: Words | None = None
    scale: Scale | None = None
    labels: list[float | Words] | None = Field(
        None, description="What to show for each value, such as a degree for a list of features."
    )


class SweepAxis(BaseModel):
    field: str
    label: str
    scale: Scale
    labels: list[str] = Field(description="One for each value.")
    positions: list[float] = Field(description="Where each value sits; 0, 1, 2 and so on for categories.")

    @classmethod
    def of(cls, field: str, values: Sequence[Any], style: AxisStyle) -> Self:
        shown = values if style.labels is None else style.labels
        if len(shown) != len(values):
            raise InputError(f"axes.{field}.labels", f"Give one label for each of the {len(values)} values.")
        scale = "category" if style.scale == "category" else scale_for(shown, style.scale)
        return cls(
            field=field,
            label=style.label or Spec.model_fields[field].title or field,
            scale=scale,
            labels=[label_for(value) for value in shown],
            positions=list(range(len(shown)) if scale == "category" else shown),
        )


def scale_for(values: Sequence[Any], wanted: Scale | None) -> Scale:
    if not all(type(value) in (int, float) for value in values):
        return "category"
    positive = [value for value in values if value > 0]
    is_wide = bool(positive) and max(positive) >= 20 * min(positive)
    if wanted == "log" or (wanted is None and is_wide):
        return "log" if len(positive) == len(values) else "category"  # Zero has no place on a log scale.
    return "linear"


def label_for(value: Any) -> str:
    if value is None or value == []:
        return "none"
    if isinstance(value, list):
        text = ("-" if all(type(part) is int for part in value) else ", ").join(map(label_for, value))
    elif isinstance(value, float):
        text = f"{value:g}"
    else:
        text = value if isinstance(value, str) else json.dumps(value)
    return text if len(text) <= 60 else f"{text[:59]}…"

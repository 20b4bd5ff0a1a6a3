"""What the playground's template is built from: the spec's fields, and the datasets with their pictures."""

from functools import cache
from typing import Any

import numpy as np

from descent_lab.engine import limits
from descent_lab.engine.generators import EXTENT, GENERATED, generate
from descent_lab.engine.reading.limits import MAX_BYTES, MEGABYTE
from descent_lab.engine.spec import LIVE_FIELDS, Spec
from descent_lab.engine.tables import TABLES

FIRST_SHOWN = ("xor", "circle", "spiral", "blobs", "moons", "line", "wave")
PICTURE_SIZE = 48


def describe_field(schema: dict[str, Any]) -> dict[str, Any]:
    """A field's JSON schema, reduced to what a control and the address bar need."""
    kind = schema.get("anyOf", [schema])[0]
    items = kind.get("items") or kind.get("prefixItems", [{}])[0]
    hints = schema.get("x-page", {})
    choices = {name: hints.get("labels", {}).get(name, name.capitalize()) for name in kind.get("enum", ())}
    return {
        "title": schema["title"],
        "help": schema["description"],
        "default": schema["default"],
        "type": kind["type"],
        "items": items.get("type"),
        "stops": hints.get("stops"),
        "choices": choices,
    }


def picture(name: str) -> list[str]:
    """One SVG path of dots for each class, or for low and high values."""
    *inputs, target = (column.values for column in generate(name, 110, GENERATED[name].noise / 2, 1).columns)
    across, up = inputs if len(inputs) == 2 else (inputs[0], target)
    if GENERATED[name].task == "regression":
        target = ((target > 0) | (len(inputs) == 1)).astype(float)
    x, y = (PICTURE_SIZE * (0.5 + values / (2.1 * EXTENT)) for values in (across, -up))
    dots = np.array([f"M{a:.1f} {b:.1f}h0" for a, b in zip(x, y, strict=True)])
    return ["".join(dots[target == label]) for label in range(int(target.max()) + 1)]


@cache
def catalogue() -> dict[str, Any]:
    datasets = {
        name: {
            "title": entry.title,
            "description": entry.description,
            "inputs": len(generate(name, 0, 0, 0).columns) - 1,
        }
        for name, entry in GENERATED.items()
    }
    datasets |= {
        name: {"title": entry.title, "description": entry.description} for name, entry in TABLES.items()
    }
    fields = {name: describe_field(schema) for name, schema in Spec.model_json_schema()["properties"].items()}
    bounds = {"layers": limits.MAX_LAYERS, "units": limits.MAX_UNITS, "epochs": limits.MAX_EPOCHS}
    bounds |= {"drawn": limits.MAX_DRAWN, "megabytes": MAX_BYTES // MEGABYTE}
    return {
        "boot": {"fields": fields, "live": LIVE_FIELDS, "datasets": datasets, "limits": bounds},
        "pictures": {name: picture(name) for name in GENERATED},
        "first_shown": FIRST_SHOWN,
    }

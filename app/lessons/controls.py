"""The page's controls, by their `data-control`. A lesson names those that it needs, and the rest are hidden."""

from collections.abc import Iterable

from descent_lab.engine.spec import Spec

MODEL_TABS = ("network", "surface", "one-step", "slots", "compare")
PREDICTION_TABS = ("map", "errors", "board")
CONTROLS = (
    *Spec.model_fields,
    *MODEL_TABS,
    *PREDICTION_TABS,
    *("train", "step", "reset", "speed", "timeline", "pin", "test", "diagnosis", "remedies", "hard"),
    *("model", "chart", "weights", "layers", "tiles", "converged", "critical-rate"),
    *("fit-line", "line-equation", "line-handles", "line-squares", "line-best", "line-outlier", "line-loss"),
    *("surface-plane", "surface-view", "surface-parameters", "gradient-cloud", "race", "race-axis"),
    *("drop-starts", "step-stages", "step-example", "step-parameter"),
    *("cross-builder", "line-crosses", "draw", "upload", "columns", "axes", "held"),
)

# What a control cannot work without, and the fields that it changes.
BRINGS = {
    **dict.fromkeys(MODEL_TABS, ("model",)),
    **dict.fromkeys(("train", "step", "timeline", "race", "race-axis", "pin"), ("chart",)),
    "hidden": ("layers",),
    "network": ("model", "tiles"),
    "line-handles": ("weights",),
    "line-outlier": ("draw", "drawn", "erased"),
    "line-loss": ("loss",),
    "draw": ("drawn", "erased"),
    "cross-builder": ("features",),
    "line-crosses": ("features",),
    "wide": ("features",),
    "dataset": ("target", "task", "loss", "features", "wide", "samples", "noise"),
}


def with_needs(shown: Iterable[str]) -> set[str]:
    return set().union(*({name, *BRINGS.get(name, ())} for name in shown))

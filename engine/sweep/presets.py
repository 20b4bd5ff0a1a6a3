"""Ready-made sweeps. To add one, add an entry here."""

from typing import Any

from pydantic import BaseModel, Field


class Preset(BaseModel, frozen=True):
    id: str
    title: str
    lesson: str = Field(description="What to look for, in a sentence or two.")
    request: dict[str, Any] = Field(description="The body to send to POST /api/sweeps.")


def preset(
    name: str, title: str, lesson: str, spec: dict[str, Any], field: str, values: list[Any], **axis: Any
) -> Preset:
    request = {"spec": spec, "vary": {field: values}, "seeds": 15, "axes": {field: axis}}
    return Preset(id=name, title=title, lesson=lesson, request=request)


UNITS = [1, 2, 3, 4, 6, 8, 16, 32, 64]
DEGREES = list(range(1, 13))
ROWS = [20, 40, 80, 160, 320, 640, 1280]

# Few noisy rows to learn from, and plenty to judge by.
SCARCE = {"dataset": "xor", "samples": 500, "noise": 0.4, "split": [0.2, 0.6, 0.2]}
ROOMY = {"hidden": [16, 16], "activation": "relu", "optimizer": "adam", "learning_rate": 0.01}
OVERFITTING = SCARCE | ROOMY

PRESETS = {
    entry.id: entry
    for entry in (
        preset(
            "degree",
            "Polynomial degree",
            "Every extra power fits the training rows better. Validation loss falls only until the curve can "
            "follow the wave; after that, the extra freedom goes on following the noise.",
            {"dataset": "wave", "samples": 150, "noise": 0.35, "split": [0.1, 0.7, 0.2], "hidden": []}
            | {"optimizer": "adam", "learning_rate": 0.03, "batch_size": 100, "epochs": 10_000},
            "features",
            [["x1", *(f"x1^{power}" for power in range(2, degree + 1))] for degree in DEGREES],
            label="Polynomial degree",
            labels=DEGREES,
        ),
        preset(
            "units",
            "Hidden units",
            "Too few units cannot draw the boundary, and both losses are high. Too many memorise the noise: "
            "training loss keeps falling while validation loss turns back up.",
            SCARCE | {"optimizer": "adam", "learning_rate": 0.03, "epochs": 500},
            "hidden",
            [[units] for units in UNITS],
            label="Hidden units",
            labels=UNITS,
        ),
        preset(
            "rows",
            "Training rows",
            "A few rows are easy to memorise, so the two losses are far apart. More rows close the gap from "
            "both sides. The validation rows are the same at every point.",
            OVERFITTING | {"samples": 2000, "split": [0.64, 0.26, 0.1], "batch_size": 32, "epochs": 150},
            "train_share",
            [rows / ROWS[-1] for rows in ROWS],
            label="Training rows",
            labels=ROWS,
        ),
        preset(
            "l1",
            "L1 penalty",
            "A small charge on each weight's size removes the weights that only fit noise. "
            "A large one removes them all, and the model is left guessing.",
            OVERFITTING,
            "l1",
            [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1],
        ),
        preset(
            "l2",
            "L2 penalty",
            "Keeping weights small smooths the boundary: training loss rises, and validation loss falls to "
            "meet it. Too much flattens the pattern along with the noise.",
            OVERFITTING,
            "l2",
            [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1],
        ),
        preset(
            "dropout",
            "Dropout",
            "Silencing units at random stops them from conspiring to memorise single rows, and the gap "
            "narrows. Silence nearly all of them and there is too little left to learn with.",
            OVERFITTING,
            "dropout",
            [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
        ),
        preset(
            "learning_rate",
            "Learning rate",
            "Small steps get nowhere in the time allowed, and large ones overshoot until the run diverges. "
            "The best rate is not far below the edge.",
            {"dataset": "bumps", "hidden": [16, 16], "activation": "relu", "epochs": 100},
            "learning_rate",
            [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3],
        ),
        preset(
            "batch_size",
            "Batch size",
            "With the rate and the epochs fixed, tiny batches take noisy steps that never settle, "
            "and huge ones take too few steps to arrive.",
            {"dataset": "circle", "noise": 0.25, "samples": 600, "learning_rate": 0.2, "epochs": 60},
            "batch_size",
            [1, 2, 5, 10, 20, 50, 100, 300],
        ),
    )
}

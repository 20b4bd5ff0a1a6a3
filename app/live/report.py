"""The figures beside the chart. They are for reading, so they travel a few times a second, not in every frame."""

from typing import Any

import numpy as np

from descent_lab.engine.diagnosis import Diagnosis
from descent_lab.engine.trainer import Trainer

HISTOGRAM_BARS = 21


def penalties(trainer: Trainer) -> dict[str, Any]:
    """The penalty in the units of the reported loss, and the spread of the weights that it is charged on."""
    weights = np.delete(trainer.parameters, trainer.network.biases).astype(float)
    sizes = np.abs(weights)
    penalty = trainer.current.l1 * sizes.sum() + trainer.current.l2 * (sizes**2).sum()
    reach = float(f"{1.05 * sizes.max(initial=0.1):.2g}")
    counts, _ = np.histogram(weights[weights != 0], HISTOGRAM_BARS, (-reach, reach))
    return {
        "penalty": penalty * trainer.network.loss_scale,
        "weights": len(weights),
        "zeros": len(weights) - int(np.count_nonzero(weights)),
        "reach": reach,
        "histogram": counts.tolist(),
    }


def report(trainer: Trainer, diagnosis: Diagnosis) -> dict[str, Any]:
    model, problem = trainer.model, trainer.problem
    return {
        "type": "report",
        "epoch": trainer.epoch,
        "train": model.scores(problem.training),
        "validation": model.scores(problem.validation),
        "diagnosis": diagnosis,
        "penalties": penalties(trainer) if trainer.current.l1 or trainer.current.l2 else None,
    }

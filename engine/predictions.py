"""Set a model's predictions against the truth, and trace one prediction back to its features."""

from typing import Any

import numpy as np

from descent_lab.engine.kernels.layout import Rows
from descent_lab.engine.model import Model, logits_of, probabilities, winners
from descent_lab.engine.problem import Problem
from descent_lab.engine.records import Record

PAIRS_DRAWN = 600  # Of each part. The rows are in random order already.
CLASSES_SHOWN = 10


def predicted_and_actual(model: Model, problem: Problem) -> dict[str, Any]:
    actual, size = problem.seen.column(model.target.name).values, problem.training.size

    def pairs(first: int, count: int) -> dict[str, list[float]]:
        sample = first + np.arange(min(count, PAIRS_DRAWN))
        predicted = model.numbers(model.encoder.encode(problem.seen.take(sample))) if count else np.empty(0)
        return {
            "actual": actual[sample].tolist(),
            "predicted": [float(f"{value:.6g}") for value in predicted.tolist()],
        }

    return {"training": pairs(0, size), "validation": pairs(size, problem.validation.size)}


def confusion(model: Model, problem: Problem) -> dict[str, Any]:
    """Counts by [actual][predicted], for the commonest `classes`. Any others share one more row and column."""
    total = len(model.target.classes or ())

    def actual(rows: Rows) -> np.typing.NDArray[np.int64]:
        return rows.targets[0, : rows.size].astype(np.int64)

    tally = np.bincount(actual(problem.training), minlength=total)
    shown = np.sort(np.argsort(-tally, kind="stable")[:CLASSES_SHOWN])
    side = len(shown) + (total > len(shown))
    place = np.full(total, len(shown))
    place[shown] = np.arange(len(shown))

    def counts(rows: Rows) -> list[list[int]] | None:
        if not rows.size:
            return None
        cells = place[actual(rows)] * side + place[winners(model.outputs(rows))]
        matrix: list[list[int]] = np.bincount(cells, minlength=side**2).reshape(side, side).tolist()
        return matrix

    return {
        "classes": shown.tolist(),
        "training": counts(problem.training),
        "validation": counts(problem.validation),
    }


def drivers(model: Model, record: Record) -> dict[str, Any]:
    """One row's likeliest class, and how much of its lead over the next is lost without each feature.

    The lead is in logits, so for a linear model the effects and the biases add up to it exactly.
    """
    encoder = model.encoder
    rows = encoder.encode(model.table_of([record] * (len(encoder.features) + 1)), labelled=False)
    for row, index in enumerate(encoder.row_order):
        rows.values[row, index + 1] = 0
    outputs = model.outputs(rows)
    logits = logits_of(outputs)
    winner, rival = np.argsort(-logits[:, 0], kind="stable")[:2]
    leads = (logits[winner] - logits[rival]).astype(float)
    return {
        "probabilities": probabilities(outputs)[:, 0].tolist(),
        "winner": int(winner),
        "rival": int(rival),
        "drivers": [
            {"columns": encoder.formulas[index].columns, "effect": leads[0] - leads[index + 1]}
            for index in np.argsort(leads[1:], kind="stable")
        ],
    }

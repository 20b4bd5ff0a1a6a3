"""TensorFlow Playground's conventions, restated in NumPy, as a yardstick for converted links."""

from itertools import pairwise

import numpy as np

# Each with its slope, in terms of its own output.
BENDS = {
    "tanh": (np.tanh, lambda out: 1 - out**2),
    "relu": (lambda z: np.maximum(z, 0), lambda out: out > 0),
    "sigmoid": (lambda z: 1 / (1 + np.exp(-z)), lambda out: out * (1 - out)),
    "linear": (lambda z: z, np.ones_like),
}


def fit(inputs, targets, hidden, *, classes, epochs, rate, batch=10, activation="tanh", l2=0, weights=None):
    """Half the squared error, through a tanh for classes of -1 and 1, plus l2 w^2 / 2. Returns the predictor."""
    chance, sizes = np.random.default_rng(0), [inputs.shape[1], *hidden, 1]
    biases = [np.full(size, 0.0 if weights else 0.1) for size in sizes[1:]]
    weights = weights or [chance.random(shape) - 0.5 for shape in pairwise(sizes)]
    bends = [BENDS[activation]] * len(hidden) + [BENDS["tanh" if classes else "linear"]]

    def forward(rows):
        values = [rows]
        for weight, bias, (bend, _) in zip(weights, biases, bends, strict=True):
            values.append(bend(values[-1] @ weight + bias))
        return values

    for start in list(range(0, len(inputs), batch)) * epochs:
        values = forward(inputs[start : start + batch])
        error = values[-1] - targets[start : start + batch, None]
        for depth in reversed(range(len(weights))):
            slope = error * bends[depth][1](values[depth + 1])
            error = slope @ weights[depth].T
            weights[depth] -= rate * (values[depth].T @ slope / len(slope) + l2 * weights[depth])
            biases[depth] -= rate * slope.mean(axis=0)
    return lambda rows: forward(rows)[-1][:, 0]

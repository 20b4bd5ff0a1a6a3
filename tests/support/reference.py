"""A network written the textbook way in float64, sharing no arithmetic with the kernels."""

import numpy as np

ACTIVATIONS = {
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, 0.01 * z),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "sin": np.sin,
    "linear": lambda z: z,
}


def design_matrices(trainer, rows):
    """One dense [example, slot] matrix per feature."""
    encoder, matrices = trainer.problem.encoder, {}
    for row, index in enumerate(encoder.row_order):
        matrix = np.zeros((rows.size, len(encoder.features[index].filled)))
        slots = rows.slots[row, : rows.size] if encoder.features[index].one_hot else 0
        matrix[np.arange(rows.size), slots] = rows.values[row, : rows.size]
        matrices[index] = matrix
    return [matrices[index] for index in sorted(matrices)]


def outputs(trainer, parameters, rows, masks=None):
    network, matrices = trainer.network, design_matrices(trainer, rows)
    below = np.zeros((rows.size, 0))
    for depth, layer in enumerate(network.layers):
        weights = layer.weights(parameters)
        z = below @ weights[: below.shape[1]] + weights[-1]
        for entry, matrix in zip(network.entries, matrices, strict=True):
            if entry.layer == depth:
                z = z + matrix @ entry.weights(parameters)
        if layer is not network.layers[-1]:
            below = ACTIVATIONS[trainer.spec.activation](z) * (masks[depth] if masks else 1)
    return z


def loss(trainer, parameters, rows, masks=None):
    """On the network's own scale."""
    z, targets = outputs(trainer, parameters, rows, masks), rows.targets[0, : rows.size].astype(float)
    if trainer.spec.task == "regression":
        predicted, actual = z[:, 0], targets
    elif z.shape[1] == 1:
        predicted, actual = 1 / (1 + np.exp(-z[:, 0])), targets
        likelihood = np.where(targets == 1, predicted, 1 - predicted)
    else:
        predicted = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
        actual = np.eye(z.shape[1])[targets.astype(int)]
        likelihood = (predicted * actual).sum(axis=1)
    if trainer.spec.loss == "log":
        return -np.log(likelihood).mean()
    return np.mean(np.abs(predicted - actual) ** (2 if trainer.spec.loss == "mse" else 1))


def objective(trainer, parameters, rows, masks=None):
    weights = np.delete(parameters, trainer.network.biases)
    penalty = trainer.current.l1 * np.abs(weights).sum() + trainer.current.l2 * (weights**2).sum()
    return loss(trainer, parameters, rows, masks) + penalty


def finite_differences(function, point, step=1e-6):
    nudges = step * np.eye(len(point))
    return np.array([function(point + nudge) - function(point - nudge) for nudge in nudges]) / (2 * step)

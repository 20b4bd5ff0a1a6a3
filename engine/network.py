"""A network's shape: where each weight lives in the flat parameter vector, and how to run it forward."""

from typing import NamedTuple

import numpy as np

from descent_lab.engine.activations import ACTIVATIONS
from descent_lab.engine.arrays import Singles
from descent_lab.engine.encoder import Encoder
from descent_lab.engine.errors import InputError
from descent_lab.engine.kernels import layout, loop
from descent_lab.engine.kernels.compiler import unchecked
from descent_lab.engine.kernels.lanes import WIDTH
from descent_lab.engine.kernels.layout import Rows, Scratch, Wiring, aligned_zeros
from descent_lab.engine.limits import MAX_PARAMETERS
from descent_lab.engine.spec import Spec
from descent_lab.engine.streams import Stream, generator

LOSSES = {"mse": layout.MSE, "mae": layout.MAE, "log": layout.LOG}
NOWHERE = np.zeros((0, WIDTH), np.float32)

evaluate = unchecked(loop.evaluate)


class Layer(NamedTuple):
    """Rows are rows of the scratch arrays. `inputs` counts the constant 1 that the biases multiply."""

    first_input: int
    inputs: int
    first_unit: int
    units: int
    first_parameter: int

    def weights(self, parameters: Singles) -> Singles:
        """A view [input, unit], whose last row is the biases."""
        end = self.first_parameter + self.inputs * self.units
        return parameters[self.first_parameter : end].reshape(self.inputs, self.units)


class Entry(NamedTuple):
    """Where a feature enters the network. A number has one slot."""

    layer: int
    slots: int
    units: int
    first_parameter: int

    def weights(self, parameters: Singles) -> Singles:
        """A view [filled slot, unit]."""
        end = self.first_parameter + self.slots * self.units
        return parameters[self.first_parameter : end].reshape(self.slots, self.units)


class Network:
    """Holds no parameters. It has scratch space, so each thread needs its own.

    The parameter vector has each layer's [input, unit] matrix in turn, then each one-hot feature's table.
    A layer's inputs are the units below it (or the numeric features), any wide numbers, and the constant 1.
    """

    def __init__(self, spec: Spec, encoder: Encoder) -> None:
        self.spec, self.encoder = spec, encoder
        features, last = encoder.features, len(spec.hidden)
        feeds = [last if feature.wide else 0 for feature in features]
        self.layers: list[Layer] = []
        entries: dict[int, Entry] = {}
        number_rows: dict[int, int] = {}
        row = below = size = 0
        for depth, units in enumerate([*spec.hidden, encoder.target.outputs]):
            numbers = [i for i, feature in enumerate(features) if feeds[i] == depth and not feature.one_hot]
            for offset, index in enumerate(numbers, start=below):
                number_rows[index] = row + offset
                entries[index] = Entry(depth, 1, units, size + offset * units)
            inputs = below + len(numbers) + 1
            self.layers.append(Layer(row, inputs, row + inputs, units, size))
            row, below, size = row + inputs, units, size + inputs * units
        dense = size
        one_hot = [index for index, feature in enumerate(features) if feature.one_hot]
        for index in one_hot:
            entries[index] = Entry(
                feeds[index], len(features[index].filled), self.layers[feeds[index]].units, size
            )
            size += entries[index].slots * entries[index].units
        if size > MAX_PARAMETERS:
            raise InputError(
                "hidden", f"This model has {size:,} parameters, and the limit is {MAX_PARAMETERS:,}."
            )

        self.size = size
        self.entries = [entries[index] for index in range(len(features))]
        self.biases = np.concatenate(
            [
                np.arange(layer.units) + layer.first_parameter + (layer.inputs - 1) * layer.units
                for layer in self.layers
            ]
        )
        classes = encoder.target.classes
        self.loss_scale = encoder.target.scale ** (2 if spec.loss == "mse" else 1)
        self.wiring = Wiring(
            layers=np.array(self.layers, np.uint32),
            numbers=np.array([number_rows[index] for index in sorted(number_rows)], np.uint32),
            lookups=np.array([(feeds[i], entries[i].first_parameter) for i in one_hot], np.uint32).reshape(
                -1, 2
            ),
            dense=dense,
            activation=list(ACTIVATIONS).index(spec.activation),
            link=layout.IDENTITY
            if classes is None
            else layout.SIGMOID
            if len(classes) == 2
            else layout.SOFTMAX,
            loss=LOSSES[str(spec.loss)],
            loss_scale=float(self.loss_scale),
        )
        self.scratch = Scratch(*aligned_zeros(4 * (row + below), layout.CHUNK).reshape(4, -1, layout.CHUNK))
        self.scratch.value[[layer.first_unit - 1 for layer in self.layers]] = 1
        self._lookup_units = sum(entries[index].units for index in one_hot)

    def starting_parameters(self) -> Singles:
        """Slots wired to the output start at zero: a rare slot should not start with an opinion."""
        parameters = np.zeros(self.size, np.float32)
        if self.spec.init == "zeros":
            return parameters
        for depth, layer in enumerate(self.layers):
            hidden = depth < len(self.spec.hidden)
            tables = [
                entry.weights(parameters)
                for entry, feature in zip(self.entries, self.encoder.features, strict=True)
                if feature.one_hot and entry.layer == depth
            ]
            gain = ACTIVATIONS[self.spec.activation].gain if hidden else 1
            reach = np.sqrt(3 * gain / max(1, layer.inputs - 1 + len(tables)))
            chance = generator(self.spec.seed, Stream.WEIGHTS, depth)
            if self.spec.init == "uniform":  # As TensorFlow Playground starts.
                reach, layer.weights(parameters)[-1] = 0.5, 0.1
            reaches = [(layer.weights(parameters)[:-1], reach)]
            # A rare slot is seldom corrected, so the more slots there are, the smaller they start.
            reaches += [(table, reach * min(1, 2 / np.sqrt(len(table)))) for table in tables if hidden]
            for weights, most in reaches:
                weights[:] = most * (2 * chance.random(weights.shape) - 1)
        return parameters

    def loss(self, parameters: Singles, rows: Rows) -> float:
        """The mean loss in the target's own units, with no dropout and no penalty."""
        return self._evaluate(parameters, rows, 0, NOWHERE) * self.loss_scale

    def values(self, parameters: Singles, rows: Rows, first: int = 0, count: int | None = None) -> Singles:
        """[scratch row from `first` on, example]: the value of every input and unit."""
        out = np.empty((count or len(self.scratch.value) - first, rows.size), np.float32)
        self._evaluate(parameters, rows, first, out)
        return out

    def outputs(self, parameters: Singles, rows: Rows) -> Singles:
        """[output, example]: logits for classes, or a number on the network's own scale."""
        last = self.layers[-1]
        return self.values(parameters, rows, last.first_unit, last.units)

    def _evaluate(self, parameters: Singles, rows: Rows, first: int, out: Singles) -> float:
        state = np.ascontiguousarray(parameters, np.float32)[None]
        return evaluate(self.wiring, state, rows, self.scratch, first, out)

    def forward_work(self, examples: int) -> float:
        """Roughly the multiply-adds, or their equal in time, to run that many examples forward."""
        in_lanes = 0.4 * self.wiring.dense + 8 * len(self.scratch.value)  # Tiled multiply-adds come cheap.
        one_by_one = 4 * self._lookup_units + 50 * len(self.wiring.lookups)
        return (examples + -examples % WIDTH) * in_lanes + examples * one_by_one

    def batch_work(self, spec: Spec, examples: int) -> float:
        """Likewise for one step of training under `spec`'s optimizer and penalties."""
        moved = self.wiring.dense if spec.optimizer == "sgd" and spec.l1 == spec.l2 == 0 else self.size
        return 3 * self.forward_work(examples) + 8 * moved

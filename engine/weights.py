"""A model's parameters with names on them: all that is needed to compute its predictions elsewhere."""

from typing import Self

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.encoder import InputColumn, Target
from descent_lab.engine.features import Feature
from descent_lab.engine.model import Model


class LayerWeights(BaseModel):
    inputs: list[str] = Field(description="The units of the layer below, then the numeric features.")
    weights: list[list[float]] = Field(description="[input][unit]")
    biases: list[float]
    first_parameter: int = Field(
        description="Where weights[0][0] is in the parameter vector. The rest follow row by row, then the biases."
    )


class SlotWeights(BaseModel):
    """A bin, category or cross: each row adds the weights of its own slot to the layer."""

    feature: str
    layer: int
    slots: list[list[str]] = Field(
        description="For each slot that training rows fill, its option on each axis."
    )
    weights: list[list[float]] = Field(description="[slot][unit]")
    first_parameter: int


class Weights(BaseModel):
    """Features enter as (value - centre) / scale. A regression's output leaves as output * scale + centre."""

    activation: str
    layers: list[LayerWeights] = Field(description="The hidden layers, then the output.")
    one_hot: list[SlotWeights]
    columns: list[InputColumn]
    features: list[Feature]
    target: Target

    @classmethod
    def of(cls, model: Model) -> Self:
        network, encoder = model.network, model.encoder
        wired = list(zip(encoder.features, network.entries, strict=True))
        layers, below = [], list[str]()
        for depth, layer in enumerate(network.layers):
            numbers = [f.formula for f, entry in wired if entry.layer == depth and not f.one_hot]
            *weights, biases = layer.weights(model.parameters).tolist()
            layers.append(
                LayerWeights(
                    inputs=below + numbers,
                    weights=weights,
                    biases=biases,
                    first_parameter=layer.first_parameter,
                )
            )
            below = [f"layer {depth + 1} unit {unit + 1}" for unit in range(layer.units)]
        one_hot = [
            SlotWeights(
                feature=feature.formula,
                layer=entry.layer,
                slots=slot_names(feature),
                weights=entry.weights(model.parameters).tolist(),
                first_parameter=entry.first_parameter,
            )
            for feature, entry in wired
            if feature.one_hot
        ]
        return cls(
            activation=network.spec.activation,
            layers=layers,
            one_hot=one_hot,
            columns=list(encoder.columns),
            features=list(encoder.features),
            target=encoder.target,
        )


def slot_names(feature: Feature) -> list[list[str]]:
    places = np.unravel_index(feature.filled, [axis.size for axis in feature.axes])
    names = [np.array(axis.option_names(), object)[at] for axis, at in zip(feature.axes, places, strict=True)]
    return [list(slot) for slot in zip(*names, strict=True)]

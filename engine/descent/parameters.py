"""What each position in the parameter vector stands for."""

from typing import Annotated, NamedTuple

from pydantic import Field

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_PARAMETERS
from descent_lab.engine.network import Network

Position = Annotated[int, Field(ge=0, le=MAX_PARAMETERS)]


class Place(NamedTuple):
    """A parameter joins a source to `unit` of `layer`. `feature` is set if the source is one."""

    layer: int
    unit: int
    source: int  # Among the layer's inputs; or for a one-hot feature, its filled slot.
    feature: int | None


def locate(network: Network, position: int, field: str = "parameter") -> Place:
    if position >= network.size:
        raise InputError(field, f"There is no parameter {position}: this model has {network.size}, from 0.")
    for index, entry in enumerate(network.entries):
        slot, unit = divmod(position - entry.first_parameter, entry.units)
        if 0 <= slot < entry.slots:
            if not network.encoder.features[index].one_hot:
                slot = (position - network.layers[entry.layer].first_parameter) // entry.units
            return Place(entry.layer, unit, slot, index)
    depth = sum(layer.first_parameter <= position for layer in network.layers) - 1
    source, unit = divmod(position - network.layers[depth].first_parameter, network.layers[depth].units)
    return Place(depth, unit, source, None)


def name_of(network: Network, position: int) -> str:
    """Such as "x1 → layer 1 unit 2". The two of a two-parameter model are w and b."""
    depth, unit, source, index = locate(network, position)
    layer = network.layers[depth]
    if network.size == 2:
        return "b" if index is None else "w"
    to = f"layer {depth + 1} unit {unit + 1}"
    if layer is network.layers[-1]:
        to = "output" if layer.units == 1 else f"output {unit + 1}"
    if index is not None:
        feature = network.encoder.features[index]
        return f"{feature.formula}{f' slot {source + 1}' * feature.one_hot} → {to}"
    return f"bias of {to}" if source == layer.inputs - 1 else f"layer {depth} unit {source + 1} → {to}"


def rescaled(parameters: Floats, source: Network, result: Network) -> Floats:
    """Parameters that make `result` predict as `source` does, where the two differ only in standardizing."""
    moved = parameters.copy()

    def part(first: int, count: int) -> Floats:
        return moved[..., first : first + count]

    def biases(depth: int) -> Floats:
        layer = source.layers[depth]
        return part(layer.first_parameter + (layer.inputs - 1) * layer.units, layer.units)

    last, before, after = source.layers[-1], source.encoder.target, result.encoder.target
    output = [part(last.first_parameter, last.inputs * last.units)]
    for entry, old, new in zip(source.entries, source.encoder.features, result.encoder.features, strict=True):
        weights = part(entry.first_parameter, entry.slots * entry.units)
        if not old.one_hot:
            biases(entry.layer)[:] += weights * (new.centre - old.centre) / old.scale
        elif entry.layer == len(source.layers) - 1:
            output.append(weights)
        weights *= new.scale / old.scale
    for weights in output:
        weights *= before.scale / after.scale
    biases(-1)[:] += (before.centre - after.centre) / after.scale
    return moved

"""The next update in slow motion. Every figure is read from the trainer's own kernels as they take it."""

import math

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats, Singles
from descent_lab.engine.descent.curve import TOO_LARGE
from descent_lab.engine.descent.line import is_line
from descent_lab.engine.descent.parameters import Position, locate, name_of
from descent_lab.engine.descent.probe import NextBatch, take
from descent_lab.engine.errors import InputError
from descent_lab.engine.kernels import layout, losses
from descent_lab.engine.kernels.lanes import WIDTH, load
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.model import probabilities
from descent_lab.engine.optimizers import OPTIMIZERS, pace_at
from descent_lab.engine.spec import Input
from descent_lab.engine.trainer import Trainer

LISTED = 2000  # Rows of a batch, and parameters.


class StepRequest(Input):
    example: int = Field(0, ge=0, le=MAX_ROWS, description="Which of the batch to follow. It wraps round.")
    parameter: Position = Field(0, description="The one whose chain rule and update are written out.")
    listed: tuple[Position, ...] | None = Field(
        None,
        max_length=LISTED,
        description=f"Those in `before`, `gradient` and `after`. By default the first {LISTED}.",
    )


class LayerFlow(BaseModel):
    """The first three are for the example that is followed, unit by unit."""

    values: list[float] = Field(description="After activation and dropout. Outputs are weighted sums.")
    errors: list[float] = Field(description="d loss / d weighted sum.")
    dropped: list[int]
    gradient_size: float = Field(
        description="The root mean square of the batch's gradient, over its parameters."
    )


class Chain(BaseModel):
    """For the example: d loss / d parameter = source x error, and error = slope x the sum over `onward`."""

    name: str
    source: float = Field(description="What the parameter multiplies: 1 for a bias.")
    slope: float | None = Field(description="Of the unit's activation, dropout included. Null for an output.")
    onward: list[tuple[float, float]] = Field(
        description="Weight and error of each unit that this one feeds."
    )
    error: float
    product: float


class Move(BaseModel):
    """after = before - rate x direction - pull. For plain descent, direction = gradient + penalty."""

    before: float
    gradient: float = Field(description="The mean of the chain's product over the batch.")
    penalty: float = Field(description="L2's addition to the gradient.")
    direction: float
    pull: float = Field(description="L1's pull towards zero.")
    after: float


class Step(BaseModel):
    """On the trainer's scale: standardized, if the run is."""

    number: int = Field(description="Of this step in the run, from 1.")
    optimizer: str
    rate: float
    batch_size: int
    row_ids: list[int] = Field(description="The batch's first rows, by position in the dataset.")
    example: int
    row_id: int
    inputs: list[float] = Field(description="The example's value for each feature.")
    target: float = Field(description="A number, or the position of a class.")
    prediction: float = Field(description="A number, or the probability given to the right class.")
    loss: float
    batch_loss: float
    layers: list[LayerFlow]
    chain: Chain
    move: Move
    before: list[float]
    gradient: list[float]
    after: list[float]
    one_at_a_time: list[float] | None = Field(description="For a line: w and b, had w moved before b's turn.")


def one_step(trainer: Trainer, request: StepRequest) -> Step:
    for position in (request.parameter, max(request.listed or (0,))):
        locate(trainer.network, position)
    batch = NextBatch(trainer)
    trainer, network = batch.trainer, batch.trainer.network
    before, after = trainer.parameters, batch.taken()[layout.PARAMETERS, : network.size]
    gradient, batch_loss = batch.gradient(), mean_loss(batch)
    if not (np.isfinite(after).all() and np.isfinite(gradient).all() and math.isfinite(batch_loss)):
        raise InputError("learning_rate", TOO_LARGE)
    one_at_a_time = w_then_b(batch, after) if is_line(network) else None

    example = request.example % batch.size
    seen = Example(batch, example)
    outputs = seen.value[network.layers[-1].first_unit :][: network.layers[-1].units]
    target = float(batch.rows.targets[0, seen.column])
    if network.encoder.target.classes:
        outputs = probabilities(outputs.astype(np.float32)[:, None])[int(target)]
    listed = list(range(min(network.size, LISTED)) if request.listed is None else request.listed)
    row_ids = trainer.problem.row_ids[batch.positions]
    return Step(
        number=int(trainer.clock["step"]) + 1,
        optimizer=trainer.current.optimizer,
        rate=trainer.current.learning_rate,
        batch_size=batch.size,
        row_ids=row_ids[:LISTED].tolist(),
        example=example,
        row_id=row_ids[example],
        inputs=batch.rows.values[np.argsort(network.encoder.row_order), seen.column].tolist(),
        target=target,
        prediction=outputs[0],
        loss=seen.loss,
        batch_loss=batch_loss,
        layers=[seen.layer(depth, gradient) for depth in range(len(network.layers))],
        chain=seen.chain(request.parameter),
        move=move_of(trainer, request.parameter, gradient, after),
        before=before[listed].tolist(),
        gradient=gradient[listed].tolist(),
        after=after[listed].tolist(),
        one_at_a_time=one_at_a_time,
    )


def pass_chunk(batch: NextBatch, offset: int) -> Floats:
    """Send the chunk at `offset` forward and back. It stays in the scratch space; its losses are returned."""
    network, count = batch.trainer.network, min(layout.CHUNK, batch.size - offset)
    batch.gradient(offset, count)
    scratch = network.scratch._replace(error=network.scratch.error.copy())
    targets = take(batch.rows, batch.first + offset + np.arange(count)).targets
    with np.errstate(all="ignore"):  # Spare lanes hold leftovers.
        scores = [
            losses.score(network.wiring, scratch, lane, count, load(targets, 0, lane), 0.0)
            for lane in range(0, count, WIDTH)
        ]
    return np.concatenate(scores, dtype=float)[:count]


def mean_loss(batch: NextBatch) -> float:
    trainer, network = batch.trainer, batch.trainer.network
    if trainer.current.dropout and trainer.spec.hidden:
        return (
            sum(float(pass_chunk(batch, at).sum()) for at in range(0, batch.size, layout.CHUNK)) / batch.size
        )
    return (
        network.loss(trainer.parameters, take(trainer.problem.training, batch.positions)) / network.loss_scale
    )


class Example:
    """One example's column of the scratch space, after its passes forward and back."""

    def __init__(self, batch: NextBatch, example: int) -> None:
        self.batch, self.network, self.column = batch, batch.trainer.network, batch.first + example
        lane = example % layout.CHUNK
        scores = pass_chunk(batch, example - lane)
        self.loss = float(scores[lane])
        self.value, self.slope, self.error, self.keep = (
            array[:, lane].astype(float) for array in self.network.scratch
        )
        with np.errstate(invalid="ignore"):
            self.error *= len(scores)  # The kernels carry each example's share of the mean.

    def layer(self, depth: int, gradient: Singles) -> LayerFlow:
        network, layer = self.network, self.network.layers[depth]
        units = slice(layer.first_unit, layer.first_unit + layer.units)
        tables = [
            entry.weights(gradient)
            for entry, feature in zip(network.entries, network.encoder.features, strict=True)
            if feature.one_hot and entry.layer == depth
        ]
        dropping = self.batch.trainer.current.dropout and depth < len(network.layers) - 1
        return LayerFlow(
            values=self.value[units].tolist(),
            errors=self.error[units].tolist(),
            dropped=np.flatnonzero(self.keep[units] == 0).tolist() if dropping else [],
            gradient_size=np.sqrt(
                np.square(np.vstack([layer.weights(gradient), *tables]), dtype=float).mean()
            ),
        )

    def chain(self, position: int) -> Chain:
        network, rows = self.network, self.batch.rows
        depth, unit, source, feature = locate(network, position)
        layer = network.layers[depth]
        if feature is not None and network.encoder.features[feature].one_hot:
            row = network.encoder.row_order.index(feature)
            signal = float(rows.values[row, self.column]) * (rows.slots[row, self.column] == source)
        else:
            signal = self.value[layer.first_input + source]
        onward = []
        if hidden := depth < len(network.layers) - 1:
            above = network.layers[depth + 1]
            weights = above.weights(self.batch.trainer.parameters)[unit].tolist()
            onward = list(zip(weights, self.error[above.first_unit :].tolist(), strict=False))
        error = self.error[layer.first_unit + unit]
        return Chain(
            name=name_of(network, position),
            source=signal,
            slope=self.slope[layer.first_unit + unit] if hidden else None,
            onward=onward,
            error=error,
            product=signal * error,
        )


def move_of(trainer: Trainer, position: int, gradient: Singles, after: Singles) -> Move:
    """The optimizer's own function, asked again about one parameter, says what it made of the gradient."""
    spec, state = trainer.current, trainer.state[:, position, None].astype(float)
    before, is_weight = state[layout.PARAMETERS], state[layout.IS_WEIGHT]
    penalty = 2 * spec.l2 * is_weight * before
    pace = pace_at(int(trainer.clock["age"]) + 1, spec.learning_rate, spec.l1)
    optimizer = OPTIMIZERS[spec.optimizer].function
    move = optimizer(gradient[position] + penalty, state[layout.MEAN], state[layout.SQUARE], pace).move
    return Move(
        before=before[0],
        gradient=float(gradient[position]),
        penalty=penalty[0],
        direction=move[0] / spec.learning_rate,
        pull=(before - move - after[position])[0] if spec.l1 and is_weight[0] else 0.0,
        after=float(after[position]),
    )


def w_then_b(batch: NextBatch, after: Singles) -> list[float] | None:
    state = batch.trainer.state.copy()
    state[layout.PARAMETERS, 0] = after[0]
    b = float(batch.taken(state)[layout.PARAMETERS, 1])
    return [float(after[0]), b] if math.isfinite(b) else None

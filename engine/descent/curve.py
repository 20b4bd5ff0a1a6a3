"""The loss against a single parameter, with its tangent and the next step."""

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.descent.access import Access
from descent_lab.engine.descent.line import is_line
from descent_lab.engine.descent.parameters import Position, locate, name_of
from descent_lab.engine.descent.probe import NextBatch, full_gradient, losses_at
from descent_lab.engine.descent.slices import Slice, bowl_frame
from descent_lab.engine.descent.surface import View, cells_for, showable
from descent_lab.engine.errors import InputError
from descent_lab.engine.kernels import layout
from descent_lab.engine.spec import Input
from descent_lab.engine.trainer import Trainer

TOO_LARGE = "The next step is too large to compute. Lower the learning rate, or reset the run."


class CurveRequest(Input):
    parameter: Position = 0


class Curve(BaseModel):
    """Every other parameter is held where it is. Losses are training losses, as the run reports them."""

    label: str
    x: list[float]
    loss: list[float]
    here: tuple[float, float] = Field(description="The parameter, and the loss.")
    slope: float = Field(description="Of the tangent: the gradient over all the training rows.")
    next: tuple[float, float] = Field(
        description="Where the next batch moves it, and the curve's height there."
    )


def curve(trainer: Trainer, request: CurveRequest, access: Access | None = None) -> Curve:
    position = request.parameter
    locate(trainer.network, position)
    points = min(121, cells_for(trainer, View.parse({})) ** 2)
    batch = NextBatch(trainer)
    trainer, network = batch.trainer, batch.trainer.network
    now, then = float(trainer.parameters[position]), float(batch.taken()[layout.PARAMETERS, position])
    slope = full_gradient(trainer)[position] * network.loss_scale
    if not np.isfinite([then, slope]).all():
        raise InputError("learning_rate", TOO_LARGE)

    plane = Slice.of_parameters(network, trainer.parameters.astype(float), position, int(position == 0))
    centre, reach = float(network.starting_parameters()[position]), 2.0
    if is_line(network):
        centre, reach = (float(pair[0]) for pair in bowl_frame(trainer, plane))
    # The frame grows in jumps, so that it holds still while the point rolls along it.
    reach *= 1.5 ** np.ceil(
        np.log(max(1, 1.1 * max(abs(now - centre), abs(then - centre)) / reach)) / np.log(1.5)
    )
    x = np.linspace(centre - reach, centre + reach, points)
    origin = trainer.parameters * (1 - plane.basis[0])
    places = np.array([*x, now, then])[:, None]
    *losses, loss_now, loss_then = showable(
        losses_at(trainer, origin, plane.basis[:1], places, access or Access())
    ).tolist()
    return Curve(
        label=name_of(network, position),
        x=x.tolist(),
        loss=losses,
        here=(now, loss_now),
        slope=slope,
        next=(then, loss_then),
    )

"""What a client may send."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_EPOCHS, MAX_FEATURES
from descent_lab.engine.spec import Adjustment, Cell, Input, Name, RunMoment

Epoch = Annotated[int, Field(ge=0, le=MAX_EPOCHS)]
Count = Annotated[int, Field(ge=0, le=2**53)]


class Numbered(Input):
    id: Count = 0  # Comes back in an error, in an answer, and in the frames that show the command's effect.


class Open(RunMoment, Numbered):
    """Start a run in place of the present one, and replay it up to a moment."""

    type: Literal["open"]
    playing: bool = False
    axes: tuple[Name, ...] = Field((), max_length=2)


class Play(Numbered):
    type: Literal["play"]


class Pause(Numbered):
    type: Literal["pause"]


class Step(Numbered):
    type: Literal["step"]
    by: Literal["batch", "epoch"] = "epoch"


class Speed(Numbered):
    type: Literal["speed"]
    epochs_per_second: Annotated[float, Field(ge=0.01, le=1e7)] | None  # Null is as fast as possible.


class Adjust(Numbered):
    type: Literal["adjust"]
    change: Adjustment


class Seek(Numbered):
    type: Literal["seek"]
    epoch: Epoch


class View(Numbered):
    """Choose the map's axes, and the values at which other columns are held."""

    type: Literal["view"]
    axes: tuple[Name, ...] = Field((), max_length=2)
    held: dict[Name, Cell] = Field({}, max_length=MAX_FEATURES)


class Focus(Numbered):
    """Put a hidden unit on the map in place of the output."""

    type: Literal["focus"]
    unit: tuple[Count, Count] | None  # Hidden layer and unit, each from 0.


class Visible(Numbered):
    type: Literal["visible"]
    visible: bool


class Ask(Numbered):
    """A question about the moment on show. See topics/."""

    type: Literal["ask"]
    topic: str = Field(max_length=40)
    about: dict[str, Any] = Field({})


class Ack(Numbered):
    type: Literal["ack"]
    frame: Count


Command = Open | Play | Pause | Step | Speed | Adjust | Seek | View | Focus | Visible | Ask
INCOMING: TypeAdapter[Command | Ack] = TypeAdapter(Annotated[Command | Ack, Field(discriminator="type")])


class BadCommand(InputError):
    id = 0


def parse(text: str | None) -> Command | Ack:
    if text is None:
        raise BadCommand("", "Commands are JSON text, not binary messages.")
    try:
        return INCOMING.validate_json(text)
    except ValidationError as invalid:
        fault = InputError.from_pydantic(invalid.errors()[0], skip=1)
    error = BadCommand(fault.field.removeprefix("spec.").removeprefix("change."), fault.cause[:300])
    with suppress(ValidationError):
        error.id = Envelope.model_validate_json(text).id
    raise error


class Envelope(BaseModel):
    id: Count = 0

"""What is light enough to do on the event loop, where it is over sooner than a thread could be handed it."""

from descent_lab.app.live import commands
from descent_lab.app.live.commands import Command
from descent_lab.app.live.tiles import SUGGESTED
from descent_lab.engine.generators import GENERATED

QUICK_SECONDS = 0.0005
LIGHT_COMMANDS = (
    commands.Pause,
    commands.Speed,
    commands.Visible,
    commands.Focus,
    commands.Adjust,
    commands.Play,
)
USUAL = {formula for formulas in SUGGESTED.values() for formula in formulas}


def is_light_start(command: Command) -> bool:
    """A small network on a small pattern, from epoch 0: what most changes in a class come to."""
    if type(command) is not commands.Open or command.epoch or command.batch or command.changes:
        return False
    spec = command.spec
    small = (spec.samples or 0) <= 1000 and sum(spec.hidden) <= 48 and not (spec.drawn or spec.wide)
    return (
        small
        and spec.dataset in GENERATED
        and len(spec.features or ()) <= 7
        and set(spec.features or ()) <= USUAL
    )

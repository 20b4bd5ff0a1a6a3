"""The `descent-lab` command. Heavy imports wait inside each command, so that `--help` answers at once."""

import atexit
import gc
import sys

import typer

from descent_lab.app.cli.lessons import lessons
from descent_lab.app.cli.serve import serve

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
commands.command()(serve)
commands.add_typer(lessons, name="lessons")

# Their flags derive from the spec, which is slow to import, so each parses its own arguments when it is called.
SCRIPTING = {
    "train": "Train one model.",
    "sweep": "Vary one or two fields over several seeds.",
    "predict": "Predict new rows with a trained run.",
    "report": "Write a run's HTML report, which opens offline.",
}


def hand_over(context: typer.Context) -> None:
    from descent_lab.app.cli.scripting import call

    call(str(context.info_name), context.args)


for name, summary in SCRIPTING.items():
    passing_all = {"allow_extra_args": True, "ignore_unknown_options": True}
    commands.command(name, help=summary, add_help_option=False, context_settings=passing_all)(hand_over)


@commands.callback(invoke_without_command=True)
def bare(context: typer.Context) -> None:
    """Learn how models train by watching one train. With no command, serves on 127.0.0.1:8000."""
    if context.invoked_subcommand is None:
        serve()


def main() -> None:
    if SCRIPTING.keys() & sys.argv[1:2]:
        # Searching freshly imported libraries for garbage, again and again and then at exit, finds none.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    commands()

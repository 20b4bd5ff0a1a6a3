"""The `descent-lab` command. Heavy imports wait inside each command, so that `--help` answers at once."""

import typer

from descent_lab.app.cli.serve import serve

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
commands.command()(serve)


@commands.callback(invoke_without_command=True)
def bare(context: typer.Context) -> None:
    """Learn how models train by watching one train. With no command, serves on 127.0.0.1:8000."""
    if context.invoked_subcommand is None:
        serve()


def main() -> None:
    commands()

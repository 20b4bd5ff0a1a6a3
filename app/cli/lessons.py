"""`descent-lab lessons`."""

from pathlib import Path
from typing import Annotated

import typer

lessons = typer.Typer(help="Check the lessons, your own included.", no_args_is_help=True)


@lessons.command()
def check(
    places: Annotated[
        list[Path] | None,
        typer.Argument(help="Lesson files or folders.", show_default="every lesson that the server offers"),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List what passed too, with its figures.")
    ] = False,
) -> None:
    """Play every lesson without a browser, and exit with 1 if a goal or a claim fails."""
    import logging

    from descent_lab.app.errors import log
    from descent_lab.app.lessons.checking import check_lesson
    from descent_lab.app.lessons.library import library, library_of
    from descent_lab.app.settings import Settings

    log.setLevel(logging.ERROR)  # Broken files are listed below.
    found = library_of(*places) if places else library(Settings().lessons_dir)
    faults = found.faults or ([] if found.lessons else ["There are no lessons there: they end in .md."])
    for fault in faults:
        typer.echo(f"FAIL {fault}")
    failed = bool(faults)
    for name, lesson in found.lessons.items():
        findings = list(check_lesson(lesson))
        passed = all(finding.passed for finding in findings)
        goals, claims = (
            sum(len(getattr(step, part)) for step in lesson.steps) for part in ("goals", "claims")
        )
        typer.echo(
            f"{'ok  ' if passed else 'FAIL'} {name}: steps {len(lesson.steps)}, goals {goals}, claims {claims}"
        )
        for finding in findings:
            if verbose or not finding.passed:
                mark = "ok  " if finding.passed else "FAIL"
                typer.echo(f"     {mark} {found.files[name].name}, line {finding.line}: {finding.words}")
        failed |= not passed
    raise typer.Exit(int(failed))

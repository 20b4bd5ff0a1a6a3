"""`descent-lab train`, `sweep`, `predict` and `report`, here or against a server."""

import json
import sys
from collections.abc import Callable
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer

from descent_lab import runs, sweeps
from descent_lab.app.cli.display import progress_bar, say, show_rows, show_run, show_sweep
from descent_lab.app.cli.flags import (
    DataFile,
    RunName,
    ServerUrl,
    SpecFile,
    Token,
    read_spec_file,
    respelt,
    with_spec_flags,
)
from descent_lab.app.cli.remote import Remote, ServerError
from descent_lab.app.cli.values import read_change, read_pairs, read_vary
from descent_lab.data import rows_in_file
from descent_lab.engine.encoder import InputColumn
from descent_lab.engine.errors import InputError
from descent_lab.engine.model import Predictions
from descent_lab.engine.result import Result, Revealed
from descent_lab.engine.spreadsheet import cells_of, to_csv
from descent_lab.engine.sweep import PRESETS, Summary, SweepRequest

BYTES_PER_REQUEST = 4_000_000  # Judged from the first row, so kept well under the server's limit.


class Exit(IntEnum):
    FAILED = 1
    BAD_INPUT = 2
    DIVERGED = 3
    INTERRUPTED = 130


class Format(StrEnum):
    SUMMARY = "summary"
    JSON = "json"
    CSV = "csv"


FormatFlag = Annotated[
    Format | None, typer.Option("--format", help="By default, a summary on a terminal and data in a pipe.")
]
ENDINGS = {"diverged": Exit.DIVERGED, "cancelled": Exit.INTERRUPTED, "failed": Exit.FAILED}


def write(
    form: Format | None, piped: Format, summary: Callable[[], None], content: Any, csv: Callable[[], str]
) -> None:
    form = form or (Format.SUMMARY if sys.stdout.isatty() else piped)
    if form is Format.SUMMARY:
        summary()
    else:
        sys.stdout.buffer.write((csv() if form is Format.CSV else json.dumps(content) + "\n").encode())
    sys.stdout.flush()


def check_folder(out: Path | None) -> None:
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise InputError("--out", f"{out} must name a file in a folder that exists.")


def check_one_source(data: Path | None, fields: dict[str, Any]) -> None:
    if data and "dataset" in fields:
        raise InputError("--data", "Give either --dataset or --data, not both.")


def with_upload(remote: Remote, data: Path | None, spec: dict[str, Any]) -> dict[str, Any]:
    if data is None:
        return spec
    upload = remote.upload(data, spec)
    for note in upload["notes"]:
        say(note)
    return spec | {"dataset": upload["id"]}


def train(
    fields: dict[str, Any],
    spec_file: SpecFile = None,
    data: DataFile = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="EPOCH:NAME=VALUE", help="A change on the way. Repeat for more."),
    ] = None,
    batch: Annotated[
        int | None, typer.Option(metavar="N", help="Batches to take after the last epoch.")
    ] = None,
    test: Annotated[bool, typer.Option("--test", help="Reveal the test score.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the run, for predict and report.")
    ] = None,
    form: FormatFlag = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Train one model. Ctrl-C stops it and keeps what it has learned."""
    check_folder(out)
    check_one_source(data, fields)
    request = read_spec_file(spec_file) | fields
    if change:
        request["changes"] = [*map(read_change, change)]
    if batch is not None:
        request["batch"] = batch
    revealed: Revealed | None = None
    if server:
        remote = Remote(server, token)
        request = with_upload(remote, data, request)
        with progress_bar("Epoch") as update:
            content = remote.follow("runs", request, lambda run: update(run["epoch"], run["spec"]["epochs"]))
        result, address = Result.model_validate(content), f"runs/{content['id']}"
        say(f"Stored on the server as run {content['id']}.")
        if test and result.status != "cancelled":
            revealed = Revealed.model_validate(remote.ask("POST", f"{address}/test").json())
        if out:
            runs.write_whole(out, remote.ask("GET", f"{address}/export").text)
    else:
        with progress_bar("Epoch") as update:
            run = runs.train(request, data=data, progress=update)
        for note in run.notes:
            say(note)
        result, content = run.result, run.result.model_dump(mode="json")
        try:
            revealed = run.test() if test and run.status != "cancelled" else None
        finally:
            if out:
                run.save(out)
    content |= {"test": revealed.model_dump()} if revealed else {}
    write(form, Format.JSON, lambda: show_run(result, revealed), content, result.history_csv)
    raise typer.Exit(ENDINGS.get(result.status, 0))


def sweep(
    fields: dict[str, Any],
    spec_file: SpecFile = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="A field and the values to try. Once or twice."),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", help="Runs for each cell.", show_default="5")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Start from a ready-made sweep: {', '.join(PRESETS)}.")
    ] = None,
    data: DataFile = None,
    form: FormatFlag = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Vary one or two fields over several seeds. Ctrl-C stops it and keeps the runs that are done."""
    check_one_source(data, fields)
    filed = read_spec_file(spec_file)
    filed = filed if "vary" in filed else {"spec": filed}
    if extra := filed.keys() - SweepRequest.model_fields.keys():
        raise InputError(str(extra.pop()), "A sweep file holds spec, vary, seeds and axes.")
    if vary:
        filed |= {"vary": dict(map(read_vary, vary)), "axes": None}
    seeds = filed.get("seeds") if seeds is None else seeds
    request = sweeps.sweep_request(preset, filed.get("vary"), seeds, filed.get("axes"))
    request["spec"] = request["spec"] | runs.merged(filed.get("spec"), fields, data)
    if server:
        remote = Remote(server, token)
        request["spec"] = with_upload(remote, data, request["spec"])
        with progress_bar("Run") as update:
            content = remote.follow("sweeps", request, lambda state: update(state["done"], state["total"]))
        summary = Summary.model_validate(content)
    else:
        with progress_bar("Run") as update:
            summary = sweeps.sweep(**request, data=data, progress=update).summary
        content = summary.model_dump(mode="json")
    write(form, Format.JSON, lambda: show_sweep(summary), content, summary.to_csv)
    if summary.error:
        say(summary.error)
    raise typer.Exit(ENDINGS.get(summary.status, 0))


def predict(
    run: RunName,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of rows; - reads standard input.")
    ] = None,
    row: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE,…", help="One row. Repeat for more.")
    ] = None,
    form: FormatFlag = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Predict new rows with a trained run."""
    if bool(data) == bool(row):
        raise InputError("--data", "Give the rows to predict, with either --data FILE or --row x1=1,x2=2.")
    records = [{name: cell or None for name, cell in read_pairs("--row", text).items()} for text in row or ()]
    raw = b"" if data is None else sys.stdin.buffer.read() if str(data) == "-" else data.read_bytes()
    if server:
        found = predict_remotely(Remote(server, token), f"runs/{quote(run, safe='')}", records, raw)
    else:
        loaded = runs.load(run)
        found = loaded.predictions(records or rows_in_file(raw, loaded.columns))
    header = ["prediction", *(f"probability of {label}" for label in found.classes or ())]
    chances = found.probabilities or [[]] * len(found.predictions)
    rows = [[label, *shares] for label, shares in zip(found.predictions, chances, strict=True)]
    write(form, Format.CSV, lambda: show_rows(header, rows), found.model_dump(), lambda: to_csv(header, rows))


def predict_remotely(remote: Remote, address: str, records: list[dict[str, Any]], raw: bytes) -> Predictions:
    if not records:
        wanted = [
            InputColumn(**column) for column in remote.ask("GET", f"{address}/weights").json()["columns"]
        ]
        columns = {column.name: cells_of(column) for column in rows_in_file(raw, wanted).columns}
        records = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    step = max(1, BYTES_PER_REQUEST // len(json.dumps(records[0])))
    whole, *rest = (
        remote.ask("POST", f"{address}/predict", json={"rows": records[start : start + step]}).json()
        for start in range(0, len(records), step)
    )
    for part in rest:
        for name in part.keys() - {"classes"}:
            whole[name] += part[name]
    return Predictions.model_construct(**whole)


def report(
    run: RunName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")] = Path("report.html"),
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Write a run's HTML report, which opens offline."""
    check_folder(out)
    if server:
        runs.write_whole(out, Remote(server, token).ask("GET", f"runs/{quote(run, safe='')}/report").text)
    else:
        runs.load(run).report(out)
    say(f"Wrote {out}.")


def call(name: str, arguments: list[str]) -> None:
    commands: dict[str, Callable[..., None]] = {
        "train": train,
        "sweep": sweep,
        "predict": predict,
        "report": report,
    }
    program = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    takes_spec = name in ("train", "sweep")
    program.command(name)(with_spec_flags(commands[name]) if takes_spec else commands[name])
    try:
        program([*map(respelt, arguments)] if takes_spec else arguments, prog_name=f"descent-lab {name}")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(Exit.BAD_INPUT)
    except OSError as error:
        say(f"Error: {error.filename or 'Cannot write the output'}: {error.strerror}.")
        sys.exit(Exit.BAD_INPUT if isinstance(error, FileNotFoundError) else Exit.FAILED)
    except ServerError as error:
        say(f"Error: {error}")
        sys.exit(Exit.FAILED)

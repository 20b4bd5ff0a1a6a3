"""A run as files to keep, and back again."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response

from descent_lab.app.callers import Asking, Caller
from descent_lab.app.downloads import download, gives
from descent_lab.app.keeping import ImportedRun, import_run, keep, rows_allowed, write_data
from descent_lab.app.report import render_report
from descent_lab.app.services import Services, Using
from descent_lab.engine.kept import Kept
from descent_lab.engine.packed_table import Holds
from descent_lab.engine.run_file import RunFile, write_run

router = APIRouter(prefix="/api", tags=["runs"])

# The body is read as bytes, so that a damaged file gets a message about the file.
RUN_FILE: dict[str, Any] = {"application/json": {"schema": {"$ref": "#/components/schemas/RunFile"}}}


async def written(
    services: Services, caller: Caller, run_id: str, write: Callable[[Kept, Holds], str]
) -> bytes:
    stored = await services.jobs.find(caller, run_id)

    def work() -> bytes:
        kept = keep(services, caller, stored)
        return write(kept, rows_allowed(services, caller, kept)).encode()

    return await services.workers.slow(caller.owner, work)


@router.get("/runs/{run_id}/history.csv", **gives("text/csv"))
async def read_history_csv(run_id: str, services: Using, caller: Asking) -> Response:
    """The loss curves."""
    run = (await services.jobs.find(caller, run_id)).run
    text = await services.workers.slow(caller.owner, run.history_csv)
    return download(text, f"history-{run.id[:8]}.csv", "text/csv")


@router.get("/runs/{run_id}/data.csv", **gives("text/csv"))
async def read_data_csv(run_id: str, services: Using, caller: Asking) -> Response:
    """The training and validation rows, with a column that says which is which. Never a test row."""
    return download(await written(services, caller, run_id, write_data), f"data-{run_id[:8]}.csv", "text/csv")


@router.get("/runs/{run_id}/export", response_model=RunFile)
async def export_run(run_id: str, services: Using, caller: Asking) -> Response:
    """The run as one file. Rows of your own upload go with it, but its test rows only after a reveal."""
    content = await written(services, caller, run_id, write_run)
    return download(content, f"run-{run_id[:8]}.json", "application/json")


@router.get("/runs/{run_id}/report", **gives("text/html"))
async def read_report(run_id: str, services: Using, caller: Asking) -> Response:
    """One page that opens offline: spec, curves, map, diagnosis, and the test figure if you revealed it."""

    def write(kept: Kept, allowed: Holds) -> str:
        imported = getattr(kept.result, "imported", None) is not None
        return render_report(kept, points=allowed != "none", imported=imported)

    return download(await written(services, caller, run_id, write), f"report-{run_id[:8]}.html", "text/html")


@router.post(
    "/import/run", status_code=201, openapi_extra={"requestBody": {"required": True, "content": RUN_FILE}}
)
async def import_run_file(http: Request, services: Using, caller: Asking) -> ImportedRun:
    """Store an exported run as a run of your own. Send the file as the body."""
    raw = await http.body()
    return await services.workers.slow(caller.owner, lambda: import_run(services, caller, raw))

"""Vary one or two fields over several seeds."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel

from descent_lab.app.callers import Asking
from descent_lab.app.downloads import download, gives
from descent_lab.app.services import Using
from descent_lab.app.sweeps import SweepReply
from descent_lab.engine.sweep import PRESETS, Preset, SweepRequest, sweep_figure

router = APIRouter(prefix="/api/sweeps", tags=["sweeps"])

EXAMPLES: Any = {
    "one field": {"value": {"spec": {"noise": 0.4, "samples": 200}, "vary": {"l2": [0, 0.01]}, "seeds": 10}},
    "two fields": {"value": {"vary": {"learning_rate": [0.01, 0.1], "hidden": [[2], [4, 4]]}, "seeds": 3}},
}


class PlotlyFigure(BaseModel):
    """Ready for `Plotly.react`. The `customdata` of a point is its cell's position in `cells`."""

    data: list[dict[str, Any]]
    layout: dict[str, Any]


@router.post(
    "", status_code=201, responses={202: {"model": SweepReply, "description": "Started; poll it by its id."}}
)
async def create_sweep(
    http: Request,
    response: Response,
    services: Using,
    caller: Asking,
    request: Annotated[SweepRequest, Body(openapi_examples=EXAMPLES)],
    wait: Annotated[bool, Query(description="False answers at once, with a sweep to poll.")] = True,
) -> SweepReply:
    """Train every combination of the values, once for each seed."""
    job = await services.sweeps.start(caller, request)
    response.headers["location"] = f"sweeps/{job.id}"
    if not wait:
        response.status_code = 202
    while wait and not (await asyncio.wait([job.task], timeout=0.5))[0]:
        job.sweep.cancelled |= await http.is_disconnected()
    return await services.workers.slow(caller.owner, job.reply)


@router.get("/presets")
async def list_presets() -> list[Preset]:
    """Ready-made sweeps, each with a request to send as it is."""
    return list(PRESETS.values())


@router.get("/{sweep_id}")
async def read_sweep(sweep_id: str, services: Using, caller: Asking) -> SweepReply:
    """The sweep as it stands now. Cells fill in seed by seed."""
    return await services.workers.slow(caller.owner, services.sweeps.find(caller, sweep_id).reply)


@router.post("/{sweep_id}/cancel")
async def cancel_sweep(sweep_id: str, services: Using, caller: Asking) -> SweepReply:
    """Stop a sweep in progress, keeping the runs that are done."""
    return await services.workers.slow(caller.owner, services.sweeps.cancel(caller, sweep_id).reply)


@router.get("/{sweep_id}/figure")
async def read_figure(sweep_id: str, services: Using, caller: Asking) -> PlotlyFigure:
    """Medians and quartiles against one field, or a heatmap for two."""
    sweep = services.sweeps.find(caller, sweep_id).sweep
    return await services.workers.slow(caller.owner, lambda: PlotlyFigure(**sweep_figure(sweep.summary())))


@router.get("/{sweep_id}/runs.csv", **gives("text/csv"))
async def read_sweep_csv(sweep_id: str, services: Using, caller: Asking) -> Response:
    """One row for each run."""
    job = services.sweeps.find(caller, sweep_id)
    text = await services.workers.slow(caller.owner, lambda: job.sweep.summary().to_csv())
    return download(text, f"sweep-{job.id[:8]}.csv", "text/csv")

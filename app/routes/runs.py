"""Train from a script: create, list, read, cancel, delete, predict and test."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field

from descent_lab.app.callers import ANONYMOUS, Asking
from descent_lab.app.errors import Refusal
from descent_lab.app.keeping import keep
from descent_lab.app.services import Using
from descent_lab.app.store.runs import Run, RunSummary
from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.model import Predictions
from descent_lab.engine.plane import Plane
from descent_lab.engine.prediction_grid import PredictionGrid
from descent_lab.engine.result import Revealed
from descent_lab.engine.scripted import RunRequest
from descent_lab.engine.spec import Input
from descent_lab.engine.weights import Weights

router = APIRouter(prefix="/api/runs", tags=["runs"])

EXAMPLES: Any = {
    "A linear model with a cross": {"value": {"hidden": [], "features": ["x1", "x2", "x1*x2"]}},
    "A change on the way": {
        "value": {"dataset": "circle", "changes": [{"epoch": 100, "learning_rate": 0.003}]}
    },
    "House prices, stopping early": {"value": {"dataset": "sacramento", "optimizer": "adam", "patience": 20}},
}


class PredictRequest(Input):
    rows: list[dict[str, Any]] = Field(max_length=MAX_ROWS, examples=[[{"x1": 1, "x2": 2}]])


class RunPage(BaseModel):
    runs: list[RunSummary]
    total: int
    next_offset: int | None = Field(description="The `offset` of the next page; null on the last.")


@router.post(
    "", status_code=201, responses={202: {"model": Run, "description": "Started; poll it by its id."}}
)
async def create_run(
    http: Request,
    response: Response,
    services: Using,
    caller: Asking,
    request: Annotated[RunRequest | None, Body(openapi_examples=EXAMPLES)] = None,
    wait: Annotated[bool, Query(description="False answers at once, with a run to poll.")] = True,
) -> Run:
    """Train a model and store the run."""
    job = await services.jobs.start(caller, request or RunRequest.parse({}), store_first=not wait)
    response.headers["location"] = f"runs/{job.id}"
    if not wait:
        response.status_code = 202
        return (await services.workers.slow(caller.owner, job.snapshot)).run
    while not (await asyncio.wait([job.task], timeout=0.5))[0]:
        job.cancelled |= await http.is_disconnected()
    return job.task.result().run


@router.get("")
async def list_runs(
    services: Using,
    caller: Asking,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> RunPage:
    """Your own runs, newest first, without their histories. Nothing is listed for a script with no token."""
    if caller.owner == ANONYMOUS:
        return RunPage(runs=[], total=0, next_offset=None)
    runs, total = await services.workers.slow(
        caller.owner, lambda: services.runs.owned_by(caller.owner, offset, limit)
    )
    for index, run in enumerate(runs):
        if run.status == "running":  # The store has only its start.
            runs[index] = RunSummary(**dict((await services.jobs.find(caller, run.id)).run))
    return RunPage(runs=runs, total=total, next_offset=offset + limit if offset + limit < total else None)


@router.get("/{run_id}")
async def read_run(run_id: str, services: Using, caller: Asking) -> Run:
    """The run as it stands now."""
    return (await services.jobs.find(caller, run_id)).run


@router.delete("/{run_id}", status_code=204)
async def delete_run(run_id: str, services: Using, caller: Asking) -> None:
    """Remove a run for good, stopping it if it is in progress."""
    await services.jobs.delete(caller, run_id)


@router.post("/{run_id}/cancel")
async def cancel_run(run_id: str, services: Using, caller: Asking) -> Run:
    """Stop a run in progress, keeping what it has learned so far."""
    return (await services.jobs.cancel(caller, run_id)).run


@router.post("/{run_id}/predict")
async def predict(run_id: str, request: PredictRequest, services: Using, caller: Asking) -> Predictions:
    """Predict new rows. Each needs every column that the features use; null stands for a missing cell."""
    stored = await services.jobs.find(caller, run_id)

    def work() -> Predictions:
        model = stored.model()
        return model.predict(model.table_of(request.rows))

    return await services.workers.slow(caller.owner, work)


@router.get("/{run_id}/weights")
async def read_weights(run_id: str, services: Using, caller: Asking) -> Weights:
    """Every weight and bias by name, with the scaling that goes before and after them."""
    stored = await services.jobs.find(caller, run_id)
    return await services.workers.slow(caller.owner, lambda: Weights.of(stored.model()))


@router.get("/{run_id}/grid")
async def read_grid(
    run_id: str,
    services: Using,
    caller: Asking,
    cells: Annotated[int, Query(ge=2, le=200, description="Along each side.")] = 50,
    axes: Annotated[tuple[str, ...], Query(max_length=2, description="The columns across and up.")] = (),
    hold: Annotated[
        tuple[str, ...],
        Query(description="Values for other columns, as `beds=3`; by default the usual ones."),
    ] = (),
) -> PredictionGrid:
    """The prediction map as numbers."""
    stored = await services.jobs.find(caller, run_id)

    def work() -> PredictionGrid:
        kept = keep(services, caller, stored)
        problem = kept.with_data()
        held = {}
        for name, _, value in (text.partition("=") for text in hold):
            if not value:
                raise InputError("hold", "Write column=value, such as beds=3.")
            held[problem.seen.column(name, "hold").name] = value
        return PredictionGrid.of(kept.model, problem, Plane.of(problem, axes, held), cells)

    return await services.workers.slow(caller.owner, work)


@router.post("/{run_id}/test")
async def reveal_test(run_id: str, services: Using, caller: Asking) -> Revealed:
    """Break the seal and score the test rows. Each look is counted, across all your runs on the same data."""
    stored = await services.jobs.find(caller, run_id)
    if not caller.may_change(stored.owner):
        raise Refusal(403, "id", "Only the person who started a run can reveal its test score.")

    def work() -> Revealed:
        kept = keep(services, caller, stored)
        return services.reveals.reveal(caller.owner, kept.model, kept.with_data(whole=True))

    return await services.workers.slow(caller.owner, work)

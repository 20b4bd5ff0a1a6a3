"""Train from a script: create, read, cancel, predict and test."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import Field

from descent_lab.app.callers import Asking
from descent_lab.app.errors import Refusal
from descent_lab.app.services import Using
from descent_lab.app.store.reveals import Revealed
from descent_lab.app.store.runs import Run
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.model import Predictions
from descent_lab.engine.problem import prepare
from descent_lab.engine.spec import Changes, Input, Spec

router = APIRouter(prefix="/api/runs", tags=["runs"])


class RunRequest(Spec):
    """A spec, and any changes to make along the way."""

    changes: Changes = ()

    @property
    def spec(self) -> Spec:
        return Spec.parse(self.model_dump(exclude={"changes"}, exclude_unset=True))


class PredictRequest(Input):
    rows: list[dict[str, Any]] = Field(max_length=MAX_ROWS, examples=[[{"x1": 1, "x2": 2}]])


@router.post(
    "", status_code=201, responses={202: {"model": Run, "description": "Started; poll it by its id."}}
)
async def create_run(
    http: Request,
    response: Response,
    services: Using,
    caller: Asking,
    request: Annotated[
        RunRequest | None, Body(examples=[{"hidden": [], "features": ["x1", "x2", "x1*x2"]}])
    ] = None,
    wait: Annotated[bool, Query(description="False answers at once, with a run to poll.")] = True,
) -> Run:
    """Train a model and store the run."""
    request = request or RunRequest()
    job = await services.jobs.start(caller, request.spec, request.changes, store_first=not wait)
    response.headers["location"] = f"runs/{job.id}"
    if not wait:
        response.status_code = 202
        return (await services.workers.slow(caller.owner, job.snapshot)).run
    while not (await asyncio.wait([job.task], timeout=0.5))[0]:
        job.cancelled = await http.is_disconnected()
    return job.task.result().run


@router.get("/{run_id}")
async def read_run(run_id: str, services: Using, caller: Asking) -> Run:
    """The run as it stands now."""
    return (await services.jobs.find(caller, run_id)).run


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


@router.post("/{run_id}/test")
async def reveal_test(run_id: str, services: Using, caller: Asking) -> Revealed:
    """Break the seal and score the test rows. Each look is counted, across all your runs on the same data."""
    stored = await services.jobs.find(caller, run_id)
    if not caller.may_change(stored.owner):
        raise Refusal(403, "id", "Only the person who started a run can reveal its test score.")

    def work() -> Revealed:
        problem = prepare(stored.run.spec, services.uploads.finder(caller))
        return services.reveals.reveal(caller.owner, stored.model(), problem)

    return await services.workers.slow(caller.owner, work)

"""A stored run's loss surface."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request

from descent_lab.app.callers import Asking
from descent_lab.app.errors import Refusal
from descent_lab.app.keeping import keep
from descent_lab.app.services import Using
from descent_lab.engine.descent import Access, Surface, SurfaceRequest, Unwanted, surface, timeline_ending
from descent_lab.engine.descent.access import SECOND

router = APIRouter(prefix="/api/runs", tags=["runs"])

REPLAY_WORK = 2 * SECOND  # A stored run has no checkpoints, so it gets a longer replay than a live one.
EXAMPLES: Any = {
    "The usual plane": {"value": {}},
    "Two parameters": {"value": {"parameters": [0, 1], "cells": 30}},
    "Through three seeds": {"value": {"plane": "seeds"}},
}


@router.post("/{run_id}/surface")
async def read_surface(
    run_id: str,
    http: Request,
    services: Using,
    caller: Asking,
    request: Annotated[SurfaceRequest | None, Body(openapi_examples=EXAMPLES)] = None,
) -> Surface:
    """The training loss over a plane of parameters, and the run's path across it."""
    stored = await services.jobs.find(caller, run_id)
    access = Access(services.uploads.finder(caller), caller.check)

    def work() -> Surface:
        kept = keep(services, caller, stored)
        kept.with_data(whole=True)
        timeline = timeline_ending(stored.run, kept.model.parameters, access)
        return surface(timeline, request or SurfaceRequest.parse({}), access, REPLAY_WORK)

    job = asyncio.ensure_future(services.workers.slow(caller.owner, work))
    try:
        while not (await asyncio.wait([job], timeout=0.1))[0]:
            if await http.is_disconnected():
                access.unwanted.set()
        return job.result()
    except Unwanted:
        raise Refusal(408, "", "The connection closed before the surface was ready.") from None
    finally:
        access.unwanted.set()

"""The run on screen, as code."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Request

from descent_lab.app.callers import Asking
from descent_lab.app.services import Using
from descent_lab.app.snippets import Snippets, needed_fields, snippets
from descent_lab.engine.problem import BUILT_IN
from descent_lab.engine.scripted import RunRequest

router = APIRouter(tags=["runs"])


@router.post("/api/snippets")
async def write_snippets(
    http: Request,
    services: Using,
    caller: Asking,
    request: Annotated[RunRequest, Body(examples=[{"dataset": "circle", "hidden": [8, 8]}])],
    server: Annotated[
        str | None,
        Query(
            pattern=r"^https?://", max_length=500, description="This server's address, as its users see it."
        ),
    ] = None,
) -> Snippets:
    """The curl, command-line and Python forms of a run, with only the fields that are not at their default."""

    def work() -> Snippets:
        fields = needed_fields(request, services.uploads.finder(caller))
        upload = None if request.dataset in BUILT_IN else services.uploads.describe(caller, request.dataset)
        return snippets(fields, (server or str(http.base_url)).rstrip("/"), upload)

    return await services.workers.slow(caller.owner, work)

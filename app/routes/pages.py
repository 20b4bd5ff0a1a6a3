"""The playground, the API's own page, and Plotly."""

import gzip
from functools import cache

from fastapi import APIRouter, Request, Response

from descent_lab.app.assets import FOREVER, PLOTLY, page
from descent_lab.app.catalogue import catalogue

router = APIRouter(include_in_schema=False)


@router.get("/")
async def playground(request: Request) -> Response:
    return page(request, "playground.html", **catalogue())


@router.get("/docs")
async def api_docs(request: Request) -> Response:
    return page(request, "api.html")


@cache
def packed_plotly() -> bytes:
    return gzip.compress(PLOTLY.read_bytes(), 5)


@router.get("/plotly/{digest}.js")
def plotly(request: Request) -> Response:
    """Compressed once, since a whole class may ask for its five megabytes at the same moment."""
    headers = {"cache-control": FOREVER, "vary": "accept-encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(PLOTLY.read_bytes(), headers=headers, media_type="text/javascript")
    return Response(
        packed_plotly(), headers=headers | {"content-encoding": "gzip"}, media_type="text/javascript"
    )

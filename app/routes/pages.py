"""The playground, the API's own page, the page for a wrong address, and the files that pages load."""

from fastapi import APIRouter, Request, Response

from descent_lab.app.assets import ASSETS, PLOTLY, STATIC, asset, page
from descent_lab.app.callers import Asking
from descent_lab.app.catalogue import catalogue
from descent_lab.app.errors import Refusal, reply_to
from descent_lab.app.services import Using

router = APIRouter(include_in_schema=False)


@router.get("/")
async def playground(request: Request, services: Using, caller: Asking) -> Response:
    if not services.crowd.has_room_for(caller):
        return page(request, "full.html", 503)
    return page(request, "playground.html", **catalogue())


@router.get("/docs")
async def api_docs(request: Request) -> Response:
    return page(request, "api.html")


@router.get("/static/{digest}/{name:path}")
async def static_file(request: Request, name: str) -> Response:
    """Any digest is served, so that a page left open across an upgrade can still load its other parts."""
    if name not in ASSETS:
        raise Refusal(404, "", "There is no such file.")
    return asset(request, ASSETS[name])


@router.get("/plotly/{digest}.js")
def plotly(request: Request) -> Response:
    """In a thread, as its five megabytes take a moment to compress."""
    return asset(request, PLOTLY)


async def not_found(request: Request, _: Exception) -> Response:
    """A page for a person in a browser. Scripts, and everything under /api, get the usual JSON."""
    # The path as it was sent, since a browser does not count %2F as a step down.
    first, *deeper = request.scope["raw_path"].split(b"/")[1:]
    if request.method != "GET" or first == b"api" or "text/html" not in request.headers.get("accept", ""):
        return reply_to(Refusal(404, "", "There is nothing at this address. The routes are listed at /docs."))
    root = "../" * len(deeper) or "./"
    return page(request, "missing.html", 404, root=root, static=root + STATIC)

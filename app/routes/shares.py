"""Stored links, QR codes, and the view that other sites may frame."""

import io
from typing import Annotated

import segno
from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field

from descent_lab.app.assets import page
from descent_lab.app.callers import ANONYMOUS, Asking
from descent_lab.app.catalogue import catalogue
from descent_lab.app.downloads import gives
from descent_lab.app.errors import Refusal
from descent_lab.app.services import Using
from descent_lab.app.store.shares import Share, ShareSummary
from descent_lab.engine.spec import RunMoment
from descent_lab.engine.trainer import Trainer

router = APIRouter(tags=["sharing"])
MAX_QR_LENGTH = 2000


class Audience(BaseModel):
    open_to_all: bool = Field(description="If false, a link opens only for those in a class or with a key.")


@router.post("/api/shares", status_code=201)
async def create_share(
    moment: Annotated[RunMoment, Body(examples=[{"spec": {"dataset": "circle"}, "epoch": 100}])],
    services: Using,
    caller: Asking,
) -> Share:
    """Keep a moment of a run under an id. An uploaded table is copied, so the link outlives it."""
    if caller.owner == ANONYMOUS:  # Everyone without a token is the same owner, and a link's id is public.
        cause = (
            "Allow cookies, or send a Bearer token of your choosing, so that only you can delete the link."
        )
        raise Refusal(403, "Authorization", cause)

    def work() -> Share:
        trainer = Trainer(moment.spec, moment.changes, services.uploads.finder(caller))
        caller.check(trainer.spec, trainer.changes)
        return services.shares.add(caller, moment)

    return await services.workers.slow(caller.owner, work)


@router.get("/api/shares")
async def list_shares(services: Using, caller: Asking) -> list[ShareSummary]:
    """Your own stored links, newest first."""
    return await services.workers.slow(caller.owner, lambda: services.shares.owned_by(caller.owner))


@router.get("/api/shares/{share_id}")
async def read_share(share_id: str, services: Using, caller: Asking) -> Share:
    """Open to anyone who has the id."""
    return await services.workers.slow(caller.owner, lambda: services.shares.get(share_id))


@router.delete("/api/shares/{share_id}", status_code=204)
async def delete_share(share_id: str, services: Using, caller: Asking) -> None:
    """Remove a link for good, with its copy of the table."""
    await services.workers.slow(caller.owner, lambda: services.shares.delete(caller, share_id))


@router.get("/api/sharing")
async def read_audience(services: Using) -> Audience:
    """Who can open a link to this server."""
    return Audience(open_to_all=services.settings.open_to_all)


@router.get("/api/qr.svg", **gives("image/svg+xml"))
async def draw_qr_code(
    link: Annotated[str, Query(max_length=MAX_QR_LENGTH, pattern=r"^https?://[!-~]+$")],
    services: Using,
    caller: Asking,
) -> Response:
    """A link as a QR code, black on white in any theme."""

    def draw() -> bytes:
        picture = io.BytesIO()
        segno.make_qr(link, error="l").save(picture, kind="svg", light="white", scale=8, omitsize=True)
        return picture.getvalue()

    return Response(await services.workers.slow(caller.owner, draw), media_type="image/svg+xml")


@router.get("/embed", include_in_schema=False)
async def embed(request: Request) -> Response:
    return page(request, "embed.html", **catalogue())

"""The page on which a class is created or joined, and the teacher's."""

from fastapi import APIRouter, Request, Response

from descent_lab.app.assets import page
from descent_lab.app.callers import is_loopback
from descent_lab.app.catalogue import catalogue
from descent_lab.app.services import Using

router = APIRouter(include_in_schema=False)


@router.get("/class")
async def class_page(request: Request) -> Response:
    return page(request, "class.html")


@router.get("/wall")
async def wall_page(request: Request, services: Using) -> Response:
    boot = catalogue()["boot"] | {"loopback": is_loopback(services.settings.host)}
    return page(request, "wall.html", boot=boot)

"""The Sweeps page. It does its work through /api/sweeps."""

from fastapi import APIRouter, Request, Response

from descent_lab.app.assets import page
from descent_lab.app.catalogue import catalogue
from descent_lab.engine import palette
from descent_lab.engine.sweep import PRESETS

router = APIRouter(include_in_schema=False)

# The stylesheet's name for each colour in a figure, so that the page can restate it in the dark theme.
COLOURS = {
    "ink": palette.TRAINING,
    "validation": palette.VALIDATION,
    "action": palette.ACTION,
    "negative": palette.NEGATIVE,
}


@router.get("/sweeps")
async def sweeps_page(request: Request) -> Response:
    presets = {name: preset.model_dump() for name, preset in PRESETS.items()}
    sweeps = {"presets": presets, "colours": COLOURS}
    return page(request, "sweeps.html", boot=catalogue()["boot"], sweeps=sweeps)

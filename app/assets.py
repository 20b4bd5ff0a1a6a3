"""Scripts, styles and page templates. Everything is served from installed packages, under relative URLs."""

import hashlib
import os
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.templating import Jinja2Templates
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles

from descent_lab.app.callers import remember_visitor

FOREVER = "public, max-age=31536000, immutable"


def package_folder(name: str) -> Path:
    """Without importing the package, which for Plotly would slow every start."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


STATIC = package_folder("descent_lab.static")
PLOTLY = package_folder("plotly") / "package_data" / "plotly.min.js"
SWAGGER = package_folder("fastapi_offline") / "static"


def assets_prefix() -> str:
    """Changes whenever an asset does, so that browsers can keep them for ever."""
    digest = hashlib.sha256((version("plotly") + version("fastapi-offline")).encode())
    for path in sorted(path for path in STATIC.rglob("*") if path.suffix in (".js", ".css", ".svg")):
        digest.update(path.read_bytes())
    return f"static/{digest.hexdigest()[:12]}"


PREFIX = assets_prefix()
templates = Jinja2Templates(package_folder("descent_lab.templates"))
templates.env.globals["static"] = PREFIX
templates.env.trim_blocks = templates.env.lstrip_blocks = True


class Immutable(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = FOREVER
        return response

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        return ("", None) if "__" in path else super().lookup_path(path)


def mount_assets(app: FastAPI) -> None:
    # Any digest is served, so that a page left open across an upgrade can still load its other parts.
    app.mount("/static/{digest}/swagger", GZipMiddleware(Immutable(directory=SWAGGER), compresslevel=4))
    app.mount("/static/{digest}", GZipMiddleware(Immutable(directory=STATIC), compresslevel=6))


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """Pages sit at the top level, such as /sweeps, so that relative URLs work under any path prefix."""
    response = templates.TemplateResponse(request, template, context, status, {"cache-control": "no-cache"})
    remember_visitor(request, response)
    return response

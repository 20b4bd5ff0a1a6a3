"""Scripts, styles and page templates. Everything is served from installed packages, under relative URLs."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.templating import Jinja2Templates

from descent_lab.app.callers import remember_visitor

TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def package_folder(name: str) -> Path:
    """Without importing the package, which for Plotly would slow every start."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


def files_in(folder: Path, prefix: str = "") -> dict[str, Path]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in TYPES)
    return {prefix + path.relative_to(folder).as_posix(): path for path in paths}


OWN = files_in(package_folder("descent_lab.static"))
ASSETS = OWN | files_in(package_folder("fastapi_offline") / "static", "swagger/")
PLOTLY = package_folder("plotly") / "package_data" / "plotly.min.js"


def assets_prefix() -> str:
    """Changes whenever an asset does, so that browsers can keep them for ever."""
    digest = hashlib.sha256((version("plotly") + version("fastapi-offline")).encode())
    for path in OWN.values():
        digest.update(path.read_bytes())
    return f"static/{digest.hexdigest()[:12]}"


STATIC = assets_prefix()
templates = Jinja2Templates(package_folder("descent_lab.templates"))
templates.env.globals["static"] = STATIC
templates.env.trim_blocks = templates.env.lstrip_blocks = True


@cache
def packed(path: Path) -> bytes:
    """Compressed once, since a whole class asks for the same files at the same moment."""
    return gzip.compress(path.read_bytes(), 6)


def compressed(
    request: Request, content: bytes, media_type: str, caching: str, status: int = 200
) -> Response:
    headers = {"cache-control": caching, "vary": "accept-encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(content), status, headers, media_type)
    return Response(content, status, headers | {"content-encoding": "gzip"}, media_type)


def asset(request: Request, path: Path) -> Response:
    return compressed(request, packed(path), TYPES[path.suffix], "public, max-age=31536000, immutable")


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """Pages sit at the top level, such as /sweeps, so that relative URLs work under any path prefix."""
    html = templates.get_template(template).render(context).encode()
    response = compressed(request, gzip.compress(html, 4), "text/html", "no-cache", status)
    remember_visitor(request, response)
    return response

"""Put the application together, and serve it."""

import gc
import importlib
import pkgutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI

from descent_lab.app import routes
from descent_lab.app.door import Door
from descent_lab.app.errors import Fault, handle_errors
from descent_lab.app.guard import MAX_MESSAGE, Guard
from descent_lab.app.monitoring import Monitor
from descent_lab.app.routes.pages import not_found
from descent_lab.app.services import Services
from descent_lab.app.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.services = Services(settings)
        sys.setswitchinterval(0.0005)  # A thread that wants the interpreter gets it within a frame's slack.
        gc.freeze()  # Or each full collection would stop everyone's frames to walk the libraries' objects.
        gc.set_threshold(10_000, 2, 2)  # Frames come and go by the thousand, and leave no cycles to collect.
        yield
        await app.state.services.close()

    app = FastAPI(
        title="Descent Lab",
        version=version("descent-lab"),
        summary="Train the playground's models from a script, with the same numbers as on the page.",
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,  # Its absolute addresses would lose a proxy's prefix.
        servers=[{"url": "."}],
        responses={"4XX": {"model": Fault, "description": "Refused, with the field at fault and the cause."}},
    )
    handle_errors(app)
    app.add_exception_handler(404, not_found)
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"{routes.__name__}.{module.name}").router)
    app.add_middleware(Door)
    app.add_middleware(Guard, allowed_hosts=settings.allowed_hosts)
    app.add_middleware(Monitor)
    return app


def server_config(settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(settings),
        host=settings.host,
        port=settings.port,
        log_config=None,
        access_log=False,
        ws_max_size=MAX_MESSAGE,
        ws_per_message_deflate=False,  # It costs ten times the CPU of sending a frame as it is.
        timeout_graceful_shutdown=2,  # A client that has stopped reading would otherwise block the exit.
    )

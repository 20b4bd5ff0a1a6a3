"""Start the server from a terminal, saying what is happening and why it cannot start if it cannot."""

import os
import signal
import socket
import sys
import webbrowser
from typing import Any, NoReturn

import uvicorn
from alembic.util import CommandError
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError

from descent_lab.app.callers import is_private
from descent_lab.app.monitoring import log_as_json
from descent_lab.app.server import server_config
from descent_lab.app.settings import Settings
from descent_lab.app.store.classes import make_teacher_key
from descent_lab.app.store.database import open_database
from descent_lab.engine.errors import InputError
from descent_lab.engine.warmup import is_compiled, warm_up

COMPILING = "Compiling the training kernels for this processor. This happens once, and takes some seconds."


class AnnouncingServer(uvicorn.Server):
    url = first_page = ""
    open_page = False
    for_teachers = ""

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            print(f"Descent Lab is ready at {self.url} (Ctrl-C stops it){self.for_teachers}", flush=True)
            if self.open_page:
                webbrowser.open(self.first_page)


def introduce_teacher_key(server: AnnouncingServer, settings: Settings) -> None:
    """Only the key's fingerprint is stored, so a key that is made here can be shown only once."""
    database = open_database(settings)
    key = None if settings.teacher_key else make_teacher_key(database)
    database.dispose()
    if key:
        server.first_page = f"{server.url}class#key={key}"
        advice = "Keep this link: it is shown only once."
        server.for_teachers = f"\nTeachers sign in at {server.first_page}\n{advice}"
    else:
        renewal = "DESCENT_LAB_TEACHER_KEY sets a new one."
        server.for_teachers = f"\nTeachers sign in at {server.url}class with the teacher key. {renewal}"


def check_database(settings: Settings) -> None:
    place, remedy = str(settings.data_dir), "Choose another --data-dir."
    if settings.database_url:
        place, remedy = "PostgreSQL", "Check DESCENT_LAB_DATABASE_URL."
    try:
        open_database(settings).dispose()
    except CommandError:
        sys.exit(f"The data in {place} is from a newer Descent Lab. Upgrade to open it.")
    except ImportError:
        sys.exit("PostgreSQL needs its driver. Install Descent Lab with the extra [postgresql].")
    except (OSError, DBAPIError, ArgumentError) as error:
        sys.exit(f"Cannot keep data in {place}: {getattr(error, 'orig', error)}. {remedy}")


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        sys.exit(
            f"Cannot listen on {settings.host} port {settings.port}: {error.strerror}. Try another --port."
        )


def leave(*_: object) -> NoReturn:
    """Without waiting for worker threads, which cannot be interrupted. Whatever they had stored is on the disk."""
    os._exit(0)


def launch(options: dict[str, Any], open_page: bool) -> None:
    # While it serves, uvicorn takes these signals, shuts the server down, and only then passes them on.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, leave)
    try:
        settings = Settings(**options)
    except ValidationError as error:
        sys.exit(f"Bad setting. {InputError.from_pydantic(error.errors()[0])}")
    log_as_json(settings.log_level or ("warning" if is_private(settings) else "info"))
    check_database(settings)
    with listen(settings) as listener:
        if not is_compiled():
            print(COMPILING, flush=True)
        warm_up()
        server = AnnouncingServer(server_config(settings))
        name = {"0.0.0.0": "localhost", "::": "localhost"}.get(settings.host, settings.host)
        server.url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        server.first_page, server.open_page = server.url, open_page
        if not is_private(settings):
            introduce_teacher_key(server, settings)
        server.run([listener])
    sys.exit(0 if server.started else 1)

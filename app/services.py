"""The long-lived parts of one server, which routes and sockets share."""

import importlib
import pkgutil
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from descent_lab.app import store
from descent_lab.app.callers import fingerprint
from descent_lab.app.classroom.guesses import Guesses
from descent_lab.app.classroom.room import Rooms
from descent_lab.app.jobs import Jobs
from descent_lab.app.live.crowd import Crowd
from descent_lab.app.settings import Settings
from descent_lab.app.store.classes import ClassStore
from descent_lab.app.store.database import open_database
from descent_lab.app.store.quotas import Quotas
from descent_lab.app.store.reveals import RevealStore
from descent_lab.app.store.runs import RunStore
from descent_lab.app.store.uploads import UploadStore
from descent_lab.app.sweeps import Sweeps
from descent_lab.app.workers import Workers


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        for module in pkgutil.iter_modules(store.__path__):  # Quotas and erasing need every table declared.
            importlib.import_module(f"{store.__name__}.{module.name}")
        self.database = open_database(settings)
        self.runs = RunStore(self.database)
        self.quotas = Quotas(self.database, settings)
        self.uploads = UploadStore(self.database, self.quotas)
        self.reveals = RevealStore(self.database)
        self.workers = Workers()
        self.jobs = Jobs(self.runs, self.workers, self.uploads.finder)
        self.crowd = Crowd(settings.capacity)
        self.sweeps = Sweeps(settings, self.workers, self.uploads.finder, self.crowd)
        self.rooms = Rooms(ClassStore(self.database))
        self.guesses = Guesses()
        # Fingerprints, as keys are never kept in the clear.
        key = settings.teacher_key
        self.teacher_key = fingerprint(key.get_secret_value()) if key else self.rooms.store.teacher_key()
        self.api_keys = frozenset(map(fingerprint, settings.api_keys))

    async def close(self) -> None:
        await self.rooms.close()
        await self.jobs.close()
        await self.sweeps.close()
        self.workers.close()
        self.database.dispose()


async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Using = Annotated[Services, Depends(services_of)]

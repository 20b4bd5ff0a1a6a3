"""The long-lived parts of one server, which routes and sockets share."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from descent_lab.app.callers import fingerprint
from descent_lab.app.classroom.guesses import Guesses
from descent_lab.app.classroom.room import Rooms
from descent_lab.app.jobs import Jobs
from descent_lab.app.live.crowd import Crowd
from descent_lab.app.live.metronome import Metronome
from descent_lab.app.settings import Settings
from descent_lab.app.store.classes import ClassStore
from descent_lab.app.store.database import open_database
from descent_lab.app.store.progress import ProgressStore
from descent_lab.app.store.quotas import Quotas
from descent_lab.app.store.reveals import RevealStore
from descent_lab.app.store.runs import RunStore
from descent_lab.app.store.shares import ShareStore
from descent_lab.app.store.uploads import UploadStore
from descent_lab.app.sweeps import Sweeps
from descent_lab.app.workers import Workers


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = open_database(settings)
        self.runs = RunStore(self.database)
        self.quotas = Quotas(self.database, settings)
        self.uploads = UploadStore(self.database, self.quotas)
        self.reveals = RevealStore(self.database)
        self.shares = ShareStore(self.database, self.uploads)
        self.progress = ProgressStore(self.database)
        self.workers = Workers()
        self.jobs = Jobs(self.runs, self.workers, self.uploads.finder)
        self.crowd = Crowd(settings.capacity)
        self.metronome = Metronome(self.crowd)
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

"""The long-lived parts of one server, which routes and sockets share."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from descent_lab.app.jobs import Jobs
from descent_lab.app.live.crowd import Crowd
from descent_lab.app.settings import Settings
from descent_lab.app.store.database import open_database
from descent_lab.app.store.reveals import RevealStore
from descent_lab.app.store.runs import RunStore
from descent_lab.app.store.uploads import UploadStore
from descent_lab.app.sweeps import Sweeps
from descent_lab.app.workers import Workers


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = open_database(settings.data_dir)
        self.runs = RunStore(self.database)
        self.uploads = UploadStore(self.database)
        self.reveals = RevealStore(self.database)
        self.workers = Workers()
        self.jobs = Jobs(self.runs, self.workers, self.uploads.finder)
        self.crowd = Crowd()
        self.sweeps = Sweeps(settings, self.workers, self.uploads.finder, self.crowd)

    async def close(self) -> None:
        await self.jobs.close()
        await self.sweeps.close()
        self.workers.close()
        self.database.dispose()


async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Using = Annotated[Services, Depends(services_of)]

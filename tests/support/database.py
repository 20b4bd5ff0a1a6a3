"""A look behind a server, at its own file."""

import sqlite3
from contextlib import closing

from descent_lab.app.store.database import FILE_NAME


def database_of(server):
    return closing(sqlite3.connect(server.folder / "data" / FILE_NAME))

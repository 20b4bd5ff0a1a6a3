"""A link and a stored share from version 0.1.0, which every later version must open."""

import json
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

from descent_lab.app.store.database import FILE_NAME

FIXTURE = json.loads((Path(__file__).parents[1] / "fixtures" / "sharing-0.1.0.json").read_text())


def plant(server, content):
    """Put a share in a server's database as another version left it, and give its id."""
    share_id = secrets.token_hex(16)
    with closing(sqlite3.connect(server.folder / "data" / FILE_NAME)) as database, database:
        database.execute(
            "INSERT INTO shares (id, owner, created_at, content) VALUES (?, 'author', '2027-01-04 12:00:00', ?)",
            (share_id, content),
        )
    return share_id

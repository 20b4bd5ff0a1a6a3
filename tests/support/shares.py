"""A link and a stored share from version 0.1.0, which every later version must open."""

import json
import secrets
from pathlib import Path

from support.database import database_of

FIXTURE = json.loads((Path(__file__).parents[1] / "fixtures" / "sharing-0.1.0.json").read_text())


def plant(server, content):
    """Put a share in a server's database as another version left it, and give its id."""
    share_id = secrets.token_hex(16)
    with database_of(server) as database, database:
        database.execute(
            "INSERT INTO shares (id, owner, created_at, content) VALUES (?, 'author', '2027-01-04 12:00:00', ?)",
            (share_id, content),
        )
    return share_id

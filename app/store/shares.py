"""Runs that are too large for a link, or that need a table, kept under an id. docs/sharing.md has the format."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Column, Engine, Row, Text

from descent_lab.app.callers import SHARED, Caller, new_id
from descent_lab.app.errors import Refusal
from descent_lab.app.store.database import now, owned_table
from descent_lab.app.store.uploads import UploadStore
from descent_lab.engine.problem import BUILT_IN
from descent_lab.engine.spec import RunMoment

VERSION = 1
shares = owned_table("shares", Column("content", Text, nullable=False))


class Heading(BaseModel):
    """What every version of the stored form has."""

    version: int
    title: str = Field(description="The name of its dataset.")


class Content(Heading):
    run: dict[str, Any]


class ShareSummary(BaseModel):
    id: str = Field(description="The page opens it at /?share=ID.")
    created_at: datetime
    title: str


class Share(ShareSummary):
    run: dict[str, Any] = Field(description="Its `spec`, `changes`, `epoch` and `batch`.")


def summary_of(row: Row[Any]) -> ShareSummary:
    try:
        title = Heading.model_validate_json(row.content).title
    except ValidationError:
        title = "Damaged"
    return ShareSummary(id=row.id, created_at=row.created_at, title=title)


class ShareStore:
    def __init__(self, database: Engine, uploads: UploadStore) -> None:
        self.database, self.uploads = database, uploads

    def add(self, caller: Caller, moment: RunMoment) -> Share:
        share_id, title = new_id(), moment.spec.dataset
        # Defaults are written out, since a later version may have others. A page's run has no end unless given one.
        endless = "epochs" not in moment.spec.model_fields_set
        run = moment.model_dump(mode="json", exclude={"spec": {"epochs"}} if endless else None)
        if (dataset := moment.spec.dataset) not in BUILT_IN:
            title = self.uploads.describe(caller, dataset).name
            # A table that came by someone's link is not copied again: deleting their link must withdraw it.
            if not (self.uploads.owner_of(dataset) or "").startswith(SHARED):
                run["spec"]["dataset"] = self.uploads.copy(caller, moment.spec, SHARED + share_id)
        content = Content(version=VERSION, title=title, run=run).model_dump_json()
        row = {"id": share_id, "owner": caller.owner, "created_at": now(), "content": content}
        try:
            with self.database.begin() as connection:
                connection.execute(shares.insert(), row)
        except Exception:
            self._drop_table(share_id)
            raise
        return self.get(share_id)

    def get(self, share_id: str) -> Share:
        row = self._row(share_id)
        try:
            if (version := Heading.model_validate_json(row.content).version) > VERSION:
                cause = f"It was made by a newer Descent Lab: its format is {version}, and this one reads"
                raise Refusal(422, "share", f"{cause} up to {VERSION}. Upgrade to open it.")
            content = Content.model_validate_json(row.content)
        except ValidationError:
            raise Refusal(422, "share", "Its stored copy is damaged. Ask for a new link.") from None
        dataset = content.run["spec"]["dataset"]
        if dataset not in BUILT_IN and self.uploads.owner_of(dataset) is None:
            raise Refusal(410, "share", "Its table came from another link, which its author has deleted.")
        return Share(**dict(summary_of(row)), run=content.run)

    def owned_by(self, owner: str) -> list[ShareSummary]:
        query = shares.select().where(shares.c.owner == owner).order_by(shares.c.created_at.desc())
        with self.database.connect() as connection:
            return [summary_of(row) for row in connection.execute(query)]

    def delete(self, caller: Caller, share_id: str) -> None:
        if not caller.may_change(self._row(share_id).owner):
            raise Refusal(403, "share", "Only the person who made a link can delete it.")
        self._drop_table(share_id)  # First, so that a failure leaves a link that can be deleted again.
        with self.database.begin() as connection:
            connection.execute(shares.delete().where(shares.c.id == share_id))

    def _drop_table(self, share_id: str) -> None:
        holder = Caller(SHARED + share_id)
        for dataset in self.uploads.owned_by(holder.owner):
            self.uploads.delete(holder, dataset.id)

    def _row(self, share_id: str) -> Row[Any]:
        if len(share_id) != len(new_id()) or not (share_id.isascii() and share_id.isalnum()):
            raise Refusal(404, "share", "Its id is damaged, or has been cut short. Copy the whole link.")
        with self.database.connect() as connection:
            row = connection.execute(shares.select().where(shares.c.id == share_id)).first()
        if row is None:
            raise Refusal(404, "share", "There is no such link here. Its author may have deleted it.")
        return row

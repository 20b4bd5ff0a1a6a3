"""Classes, their students and their challenge entries. Tokens are stored only as fingerprints."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Double,
    Engine,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    bindparam,
    func,
    select,
)
from sqlalchemy.exc import IntegrityError

from descent_lab.app.callers import class_prefix, fingerprint, new_id, new_token
from descent_lab.app.classroom.state import ClassState
from descent_lab.app.errors import Refusal
from descent_lab.app.store.database import belongings, metadata, now, owned_table, upsert

CODE_LETTERS = "23456789ACDEFGHJKMNPQRTUVWXY"  # None that look alike on a projector.
CODE_LENGTH = 6
MAX_CLASSES = 10_000

classes = owned_table(
    "classes",
    Column("code", String(16), nullable=False, unique=True),
    Column("token", String(64), nullable=False),
    Column("version", Integer, nullable=False),  # Rises with each change, which is how other replicas notice.
    Column("state", Text, nullable=False),
)
students = owned_table(
    "students",
    Column("class_id", String(32), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("token", String(64), nullable=False),
    Column("place", Text, nullable=False),
    Column("kept", Text, nullable=False),
)
# Apart from the students' rows, which are rewritten far more often.
bookmarks = Table(
    "bookmarks",
    metadata,
    Column("student_id", String(32), ForeignKey("students.id", ondelete="CASCADE"), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)
entries = owned_table(
    "entries",
    Column("class_id", String(32), nullable=False, index=True),
    Column("challenge", Integer, nullable=False),
    Column("validation_loss", Double, nullable=False),
    Column("scores", Text, nullable=False),
    Column("request", Text, nullable=False),
)
keys = Table(
    "server_keys",
    metadata,
    Column("name", String(32), primary_key=True),
    Column("token", String(64), nullable=False),
)


@dataclass(frozen=True)
class Student:
    id: str
    owner: str
    name: str
    token: str  # Its fingerprint.
    joined_at: datetime


@dataclass(frozen=True)
class BestEntry:
    owner: str
    scores: str
    entries: int


@dataclass(frozen=True)
class Record:
    """All that a replica needs to know of a class, as of one version."""

    id: str
    code: str
    token: str
    version: int
    state: ClassState
    students: dict[str, Student]  # By owner, in order of joining.
    best: list[BestEntry]  # Of the latest challenge.


def gone() -> Refusal:
    return Refusal(404, "code", "There is no class with this code. Check it, or ask your teacher.")


def no_student() -> Refusal:
    return Refusal(404, "id", "This class has no such student.")


def erase(connection: Connection, prefix: str) -> None:
    for table, theirs in belongings(prefix):
        connection.execute(table.delete().where(theirs))


def make_teacher_key(database: Engine) -> str | None:
    """A new key, unless one has been made before."""
    key = new_id()
    try:
        with database.begin() as connection:
            connection.execute(keys.insert(), {"name": "teacher", "token": fingerprint(key)})
    except IntegrityError:
        return None
    return key


class ClassStore:
    def __init__(self, database: Engine) -> None:
        self.database = database

    def teacher_key(self) -> str | None:
        with self.database.connect() as connection:
            token: str | None = connection.scalar(select(keys.c.token).where(keys.c.name == "teacher"))
        return token

    def create(self, state: ClassState) -> tuple[str, str]:
        """The code, and the teacher's token."""
        while True:
            code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            class_id, token = secrets.token_hex(6), new_token(code)
            row = {"id": class_id, "owner": class_prefix(class_id), "created_at": now(), "code": code}
            row |= {"token": fingerprint(token), "version": 1, "state": state.model_dump_json()}
            try:
                with self.database.begin() as connection:
                    connection.execute(classes.insert(), row)
                    count = connection.execute(select(func.count()).select_from(classes)).scalar_one()
                    if count > MAX_CLASSES:
                        raise Refusal(507, "", f"This server has {MAX_CLASSES:,} classes. Delete an old one.")
            except IntegrityError:  # The code is taken.
                continue
            return code, token

    def versions(self, codes: Sequence[str]) -> dict[str, int]:
        with self.database.connect() as connection:
            rows = connection.execute(
                select(classes.c.code, classes.c.version).where(classes.c.code.in_(codes))
            )
            return {row.code: row.version for row in rows}

    def read(self, code: str) -> Record | None:
        with self.database.connect() as connection:
            if (row := connection.execute(classes.select().where(classes.c.code == code)).first()) is None:
                return None
            columns = students.c["id", "owner", "name", "token", "created_at"]
            query = select(*columns).where(students.c.class_id == row.id).order_by(students.c.created_at)
            roster = {student[1]: Student(*student) for student in connection.execute(query)}
        state = ClassState.model_validate_json(row.state)
        best = self.best_entries(row.id, state.challenge.number) if state.challenge else []
        return Record(row.id, code, row.token, row.version, state, roster, best)

    def best_entries(self, class_id: str, challenge: int) -> list[BestEntry]:
        """Each student's lowest validation loss, lowest first. The earlier entry wins a tie."""
        order = entries.c.validation_loss, entries.c.created_at
        rank = func.row_number().over(partition_by=entries.c.owner, order_by=order).label("place")
        tries = func.count().over(partition_by=entries.c.owner).label("tries")
        ranked = (
            select(entries.c.owner, entries.c.scores, tries, rank, *order)
            .where(entries.c.class_id == class_id, entries.c.challenge == challenge)
            .subquery()
        )
        query = (
            select(ranked).where(ranked.c.place == 1).order_by(ranked.c.validation_loss, ranked.c.created_at)
        )
        with self.database.connect() as connection:
            return [BestEntry(row.owner, row.scores, row.tries) for row in connection.execute(query)]

    @contextmanager
    def changing(self, class_id: str) -> Iterator[tuple[Connection, ClassState]]:
        """A transaction that holds the class's row, so that changes to one class take turns on every replica."""
        bump = classes.update().where(classes.c.id == class_id).values(version=classes.c.version + 1)
        with self.database.begin() as connection:
            if (state := connection.scalar(bump.returning(classes.c.state))) is None:
                raise gone()
            yield connection, ClassState.model_validate_json(state)

    def edit(self, class_id: str, edited: Callable[[ClassState], ClassState]) -> None:
        with self.changing(class_id) as (connection, state):
            text = edited(state).model_dump_json()
            connection.execute(classes.update().where(classes.c.id == class_id).values(state=text))

    def replace_token(self, class_id: str, code: str) -> str:
        token = new_token(code)
        with self.changing(class_id) as (connection, _):
            connection.execute(
                classes.update().where(classes.c.id == class_id).values(token=fingerprint(token))
            )
        return token

    def delete(self, class_id: str) -> None:
        with self.changing(class_id) as (connection, _):
            erase(connection, class_prefix(class_id))

    def join(self, class_id: str, code: str, name: str, most: int) -> tuple[Student, str]:
        """The student and their token. A name that is taken gets a number."""
        token, student_id = new_token(code), secrets.token_hex(6)
        with self.changing(class_id) as (connection, state):
            if not state.joining:
                raise Refusal(403, "code", "This class is closed to newcomers. Ask your teacher to open it.")
            names = list(connection.scalars(select(students.c.name).where(students.c.class_id == class_id)))
            if len(names) >= most:
                raise Refusal(409, "code", f"This class is full: it has {most:,} students.")
            taken, given, number = set(names), name, 1
            while name in taken:
                name = f"{given} ({(number := number + 1)})"
            student = Student(
                student_id, class_prefix(class_id) + student_id, name, fingerprint(token), now()
            )
            row = {"id": student_id, "owner": student.owner, "created_at": student.joined_at, "name": name}
            row |= {"class_id": class_id, "token": student.token, "place": "{}", "kept": "[]"}
            connection.execute(students.insert(), row)
        return student, token

    def rename(self, class_id: str, student: Student, name: str) -> None:
        with self.changing(class_id) as (connection, _):
            connection.execute(students.update().where(students.c.id == student.id).values(name=name))

    def remove(self, class_id: str, student: Student) -> None:
        with self.changing(class_id) as (connection, _):
            erase(connection, student.owner)

    def enter(
        self, class_id: str, owner: str, challenge: int, loss: float, scores: str, request: str
    ) -> None:
        with self.changing(class_id) as (connection, state):
            if state.challenge is None or state.challenge.number != challenge or state.challenge.closed:
                raise Refusal(409, "", "The challenge closed before this entry had been trained.")
            if connection.scalar(select(students.c.id).where(students.c.owner == owner)) is None:
                raise no_student()
            row = {"id": new_id(), "owner": owner, "created_at": now(), "class_id": class_id}
            row |= {"challenge": challenge, "validation_loss": loss, "scores": scores, "request": request}
            connection.execute(entries.insert(), row)

    def work_of(self, owner: str) -> tuple[str, str, bytes | None] | None:
        """A student's place, their kept work and their bookmark."""
        query = select(*students.c["place", "kept"], bookmarks.c.content).outerjoin_from(students, bookmarks)
        with self.database.connect() as connection:
            row = connection.execute(query.where(students.c.owner == owner)).first()
        return (row.place, row.kept, row.content) if row else None

    def places(self, class_id: str) -> dict[str, str]:
        query = select(*students.c["owner", "place"]).where(students.c.class_id == class_id)
        with self.database.connect() as connection:
            return {row.owner: row.place for row in connection.execute(query)}

    def save_work(self, rows: Sequence[dict[str, Any]]) -> None:
        """Each has `student`, `new_place` and `new_kept`, which is None to leave that as it is."""
        kept = func.coalesce(bindparam("new_kept", type_=Text), students.c.kept)
        statement = students.update().where(students.c.id == bindparam("student"))
        with self.database.begin() as connection:
            connection.execute(statement.values(place=bindparam("new_place"), kept=kept), rows)

    def save_bookmarks(self, by_student: dict[str, bytes]) -> None:
        """Those of students who have just been removed are dropped."""
        with self.database.begin() as connection:
            present = connection.scalars(select(students.c.id).where(students.c.id.in_(by_student)))
            for student in present.all():
                cells = {"content": by_student[student]}
                connection.execute(upsert(self.database, bookmarks, cells), {"student_id": student, **cells})

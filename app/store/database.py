"""Open the database, and bring its schema up to date."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    DateTime,
    Engine,
    Index,
    MetaData,
    String,
    Table,
    create_engine,
    event,
    select,
)

from descent_lab.app.callers import SHARED

FILE_NAME = "descent-lab.sqlite3"
metadata = MetaData()


def now() -> datetime:
    """UTC, without a zone, as SQLite stores it."""
    return datetime.now(UTC).replace(tzinfo=None)


def open_database(data_dir: Path) -> Engine:
    data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    url = URL.create("sqlite", database=str(data_dir / FILE_NAME))
    database = create_engine(url, connect_args={"timeout": 15}, hide_parameters=True, max_overflow=64)

    @event.listens_for(database, "connect")
    def configure(connection: Any, _: Any) -> None:
        # FULL: a write that was acknowledged is on the disk.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    migrate(database)
    return database


def migrate(database: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with database.begin() as connection:
        if database.dialect.name == "sqlite":  # Its driver would otherwise commit each table on its own.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def belongings(prefix: str) -> list[tuple[Table, ColumnElement[bool]]]:
    """In every table with an `owner` column, the rows of owners that start so, and what their links carry."""
    shares = metadata.tables["shares"]
    carried = select(SHARED + shares.c.id).where(shares.c.owner.startswith(prefix)).correlate(None)
    owned = [table for table in reversed(metadata.sorted_tables) if "owner" in table.c]
    owned.sort(key=lambda table: table is shares)  # Last, for those who delete in this order.
    return [(table, table.c.owner.startswith(prefix) | table.c.owner.in_(carried)) for table in owned]


def owned_table(name: str, *columns: Column[Any]) -> Table:
    """A table of things that have an unguessable id, an owner and a time of making."""
    return Table(
        name,
        metadata,
        Column("id", String(32), primary_key=True),
        Column("owner", String(64), nullable=False),
        Column("created_at", DateTime, nullable=False),
        *columns,
        Index(f"{name}_by_owner", "owner", "created_at"),
    )

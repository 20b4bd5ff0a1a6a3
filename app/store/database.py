"""Open the database and bring its schema up to date, and what its tables have in common."""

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
    Dialect,
    Engine,
    Index,
    MetaData,
    String,
    Table,
    TypeDecorator,
    create_engine,
    event,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from descent_lab.app.callers import SHARED
from descent_lab.app.settings import Settings

FILE_NAME = "descent-lab.sqlite3"
metadata = MetaData()


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """Stored without its zone, since SQLite has none."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def open_database(settings: Settings) -> Engine:
    url = settings.database_url
    database = postgresql_at(url.get_secret_value()) if url else sqlite_in(settings.data_dir)
    migrate(database)
    return database


def postgresql_at(address: str) -> Engine:
    url = make_url(address)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise ArgumentError("its address must start with postgresql://")
    # Few connections, since every replica draws on the same hundred. The ping outlives a database restart.
    pool = {"pool_size": 10, "max_overflow": 5, "pool_pre_ping": True, "connect_args": {"connect_timeout": 5}}
    return create_engine(url.set(drivername="postgresql+psycopg"), hide_parameters=True, **pool)


def sqlite_in(data_dir: Path) -> Engine:
    data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    url = URL.create("sqlite", database=str(data_dir / FILE_NAME))
    database = create_engine(url, connect_args={"timeout": 15}, hide_parameters=True, max_overflow=64)

    @event.listens_for(database, "connect")
    def configure(connection: Any, _: Any) -> None:
        # FULL: a write that was acknowledged is on the disk.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return database


def migrate(database: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with database.begin() as connection:
        if database.dialect.name == "sqlite":  # Its driver would otherwise commit each table on its own.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:  # Replicas that start together take turns.
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def upsert(database: Engine, table: Table, again: dict[str, Any]) -> postgresql.Insert | sqlite.Insert:
    """An insert that sets the cells in `again` instead, if a row already has that primary key."""
    insert = postgresql.insert if database.dialect.name == "postgresql" else sqlite.insert
    return insert(table).on_conflict_do_update(index_elements=table.primary_key, set_=again)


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
        Column("created_at", UtcTime, nullable=False),
        *columns,
        Index(f"{name}_by_owner", "owner", "created_at"),
    )

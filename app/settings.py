"""What an operator can set, each as an environment variable named DESCENT_LAB_ and the field in capitals."""

from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def split_at_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


CommaList = Annotated[list[str], NoDecode, BeforeValidator(split_at_commas)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DESCENT_LAB_", env_ignore_empty=True)

    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="The port to listen on.")
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("descent-lab"),
        description="The folder that holds the database.",
    )
    database_url: SecretStr | None = Field(
        None, description="Use PostgreSQL in place of that folder, as postgresql://user:password@host/name."
    )
    allowed_hosts: CommaList = Field(
        [], description="Host names that the server answers to, besides localhost and IP addresses."
    )
    teacher_key: SecretStr | None = Field(
        None,
        min_length=12,
        description="Lets its holder create classes. By default one is made at first start.",
    )
    api_keys: CommaList = Field(
        [], repr=False, description="Keys that let scripts train and upload without being in a class."
    )
    metrics_key: SecretStr | None = Field(None, min_length=12, description="Lets its holder read /metrics.")
    log_level: Literal["info", "warning", "error"] | None = Field(
        None, description="`info` logs each request, and is the default on a server that others can reach."
    )
    open_to_all: bool = Field(False, description="Let anyone train and upload, with no class and no key.")
    capacity: int = Field(400, ge=1, description="The most people who can have the playground open at once.")
    max_students: int = Field(1000, ge=1, description="The most students that one class can have.")
    quota_person_mb: float = Field(200, gt=0, description="Megabytes that one person may store.")
    quota_class_mb: float = Field(2000, gt=0, description="Megabytes that one class may store.")
    quota_total_mb: float = Field(20_000, gt=0, description="Megabytes that everyone together may store.")
    lessons_dir: Path | None = Field(
        None, description="A folder of your own lessons, offered after the built-in ones."
    )
    dask_scheduler: str | None = Field(
        None, description="The address of a Dask scheduler, such as tcp://10.0.0.5:8786, for large sweeps."
    )
    dask_from_seconds: float = Field(
        20, ge=0, description="A sweep is large if it would keep one core busy for this many seconds."
    )

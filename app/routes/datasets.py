"""Upload a table, read it another way, list one's own, and delete."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import ValidationError

from descent_lab.app.callers import ANONYMOUS, Asking
from descent_lab.app.services import Using
from descent_lab.app.store.uploads import Dataset
from descent_lab.engine.errors import InputError
from descent_lab.engine.reading import ReadOptions, read_table

router = APIRouter(prefix="/api/datasets", tags=["datasets"])


@router.post("", status_code=201)
async def upload(
    file: UploadFile,
    services: Using,
    caller: Asking,
    options: Annotated[str, Form(description='How to read it, as JSON, such as {"target": "price"}.')] = "{}",
) -> Dataset:
    """Store a CSV, TSV, text in columns or a workbook. What had to be decided is listed in `notes`."""
    try:
        chosen = ReadOptions.model_validate_json(options)
    except ValidationError as error:
        fault = InputError.from_pydantic(error.errors()[0])
        raise InputError(f"options.{fault.field}".rstrip("."), fault.cause) from None
    raw, name = await file.read(), (file.filename or "Table")[:100]
    return await services.workers.slow(
        caller.owner, lambda: services.uploads.add(caller.owner, name, raw, read_table(raw, chosen), chosen)
    )


@router.get("")
async def list_uploads(services: Using, caller: Asking) -> list[Dataset]:
    """Your own uploads, newest first."""
    if caller.owner == ANONYMOUS:
        return []
    return await services.workers.slow(caller.owner, lambda: services.uploads.owned_by(caller.owner))


@router.get("/{upload_id}")
async def read_upload(upload_id: str, services: Using, caller: Asking) -> Dataset:
    """An upload's columns and notes."""
    return await services.workers.slow(caller.owner, lambda: services.uploads.describe(caller, upload_id))


@router.post("/{upload_id}/reread", status_code=201)
async def reread(upload_id: str, options: ReadOptions, services: Using, caller: Asking) -> Dataset:
    """Read the same file with other options, as a new upload. The old one stays until you delete it."""

    def work() -> Dataset:
        raw = services.uploads.file(caller, upload_id)
        name = services.uploads.describe(caller, upload_id).name
        return services.uploads.add(caller.owner, name, raw, read_table(raw, options), options)

    return await services.workers.slow(caller.owner, work)


@router.delete("/{upload_id}", status_code=204)
async def delete_upload(upload_id: str, services: Using, caller: Asking) -> None:
    """Remove the table and its file. Stored runs on it still predict."""
    await services.workers.slow(caller.owner, lambda: services.uploads.delete(caller, upload_id))

"""Every refusal has one JSON shape: the field at fault, and the cause."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import Field
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import Sparse

log = logging.getLogger("descent_lab")


class Fault(Sparse):
    field: str = Field(description="The field at fault, with dots for nesting; empty if no one field is.")
    cause: str = Field(description="What is wrong, in plain words.")
    position: int | None = Field(None, description="In a formula, the offending character, counted from 0.")

    @classmethod
    def of(cls, error: InputError) -> "Fault":
        # A lone surrogate is legal in JSON input, and could not be sent back.
        field, cause = (text.encode(errors="replace").decode() for text in (error.field, error.cause))
        if error.position is None:
            return cls(field=field, cause=cause)
        return cls(field=field, cause=cause, position=error.position)


class Refusal(InputError):
    """An InputError that calls for some other status than 422."""

    def __init__(self, status: int, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.status = status


def reply_to(error: InputError) -> JSONResponse:
    return JSONResponse(Fault.of(error).model_dump(), error.status if isinstance(error, Refusal) else 422)


def storage_refusal(error: OperationalError) -> Refusal:
    log.error("The database refused a request: %s", error.orig)
    if "full" in str(error.orig) or "disk" in str(error.orig):
        return Refusal(
            507, "", "The server's disk is full or failing, so this was not saved. Nothing older is lost."
        )
    return Refusal(503, "", "The server cannot reach its database just now. Try again in a moment.")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def input_error(_: Request, error: InputError) -> JSONResponse:
        return reply_to(error)

    @app.exception_handler(RequestValidationError)
    async def invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            return reply_to(InputError("", f"The body is not valid JSON, at character {fault['loc'][-1]}."))
        if isinstance(fault.get("input"), bytes):
            return reply_to(
                InputError("", "Send the body as JSON, with the header Content-Type: application/json.")
            )
        return reply_to(InputError.from_pydantic(fault, skip=1))

    @app.exception_handler(HTTPException)
    async def http_error(_: Request, error: HTTPException) -> JSONResponse:
        response = reply_to(Refusal(error.status_code, "", error.detail))
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(OperationalError)
    async def storage_error(_: Request, error: OperationalError) -> JSONResponse:
        return reply_to(storage_refusal(error))

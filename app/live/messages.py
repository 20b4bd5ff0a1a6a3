"""The socket's text messages."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from descent_lab.app.errors import Fault
from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import LIVE_FIELDS, Change, Spec

Message = str | bytes


def text(message: dict[str, Any]) -> str:
    return to_json(message, inf_nan_mode="null").decode()


def error_message(command_id: int, error: InputError) -> str:
    return text({"type": "error", "id": command_id, **Fault.of(error).model_dump()})


def changes_message(spec: Spec, changes: Sequence[Change], current: Spec) -> str:
    live = {name: getattr(current, name) for name in LIVE_FIELDS}
    return text({"type": "changes", "spec": spec, "changes": changes, "current": live})

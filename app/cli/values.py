"""Spec fields as they are typed on a command line, in both directions."""

import json
import re
from contextlib import suppress
from typing import Any

from descent_lab.engine.errors import InputError

TEXT_FIELDS = ("dataset", "target")
LIST_FIELDS = ("split", "drawn", "erased", "features", "wide", "hidden")


def split_list(text: str) -> list[str]:
    """At commas, except those in brackets or quotes, as in bin(latitude,10)."""
    parts, depth = [""], 0
    for piece in re.findall(r'`[^`]*`|"[^"]*"|.', text, re.DOTALL):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def read_scalar(text: str) -> Any:
    """Anything that is not a finite number or other JSON stays text, for the spec to accept or refuse."""
    with suppress(ValueError, RecursionError):
        value = json.loads(re.sub(r"^\.(?=\d)", "0.", text))
        json.dumps(value, allow_nan=False)
        return value
    return None if text.lower() == "none" else text


def read_value(field: str, text: str) -> Any:
    if field in TEXT_FIELDS:
        return text
    value = read_scalar(text)
    if field not in LIST_FIELDS or isinstance(value, list):
        return value
    if value in (None, ""):
        return []
    if field in ("features", "wide"):
        return split_list(text)
    return [
        read_scalar(part) for part in (re.split(r"[,-]", text) if field == "hidden" else split_list(text))
    ]


def write_value(field: str, value: Any) -> str:
    """The plainest text that reads back as `value`."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        text = ",".join(map(str, value)) or "none"
        if read_value(field, text) == value:
            return text
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def read_pairs(flag: str, text: str) -> dict[str, str]:
    pairs = [part.partition("=") for part in split_list(text)]
    if not all(name and sign for name, sign, _ in pairs):
        raise InputError(flag, f"Write name=value, with commas between several, not '{text[:60]}'.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def read_change(text: str) -> Any:
    """`100:learning_rate=0.01,l2=0.001`, or a change as JSON."""
    if isinstance(change := read_scalar(text), dict):
        return change
    epoch, colon, settings = text.partition(":")
    if not colon:
        raise InputError("--change", f"Write EPOCH:name=value, such as 100:l2=0.01, not '{text[:60]}'.")
    pairs = read_pairs("--change", settings).items()
    return {"epoch": read_scalar(epoch)} | {
        name.replace("-", "_"): read_scalar(value) for name, value in pairs
    }


def write_change(change: dict[str, Any]) -> str:
    settings = {name: value for name, value in change.items() if name != "epoch"}
    if "weights" in settings or not settings:
        return json.dumps(change, separators=(",", ":"))
    return f"{change['epoch']}:" + ",".join(f"{name}={write_value(name, v)}" for name, v in settings.items())


def read_vary(text: str) -> tuple[str, list[Any]]:
    """`l2=0,0.01`, `hidden=2,8,8-8`, or with the values as a JSON list."""
    name, sign, values = text.partition("=")
    if not sign:
        raise InputError("--vary", f"Write name=values, such as l2=0,0.01, not '{text[:60]}'.")
    name = name.replace("-", "_")
    if isinstance(listed := read_scalar(values), list):
        return name, listed
    return name, [read_value(name, part) for part in split_list(values)]

"""A run as the curl command, the command line and the Python that repeat it."""

import json
import shlex
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from descent_lab.app.cli.values import write_change, write_value
from descent_lab.app.store.uploads import Dataset
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import Uploads, prepare
from descent_lab.engine.scripted import RunRequest
from descent_lab.engine.spec import Spec

LINE = 88


class Snippets(BaseModel):
    """The two commands are quoted for a POSIX shell."""

    curl: str
    cli: str
    python: str


def needed_fields(request: RunRequest, uploads: Uploads) -> dict[str, Any]:
    """Those that are not at their default, be that the spec's own or one that the dataset supplies."""

    def filled(fields: dict[str, Any]) -> Spec:
        spec = Spec.parse(fields)
        return prepare(spec, uploads).fill_in(spec)

    fields = request.spec.model_dump(mode="json", exclude_defaults=True)
    goal = filled(fields)
    for name in [name for name in fields if Spec.model_fields[name].default is None and name != "patience"]:
        fewer = {other: value for other, value in fields.items() if other != name}
        with suppress(InputError):
            fields = fewer if filled(fewer) == goal else fields
    changes = [
        {"epoch": change.epoch}
        | {k: v for k, v in change.model_dump(mode="json").items() if v or k != "batch"}
        for change in request.changes
    ]
    return (
        fields
        | ({"changes": changes} if changes else {})
        | ({"batch": request.batch} if request.batch else {})
    )


def snippets(fields: dict[str, Any], server: str, upload: Dataset | None) -> Snippets:
    body = json.dumps(fields, ensure_ascii=False)
    curl = [f"curl {shlex.quote(f'{server}/api/runs')}", "-H 'Content-Type: application/json'"]
    flags = [f"--server {shlex.quote(server)}"] if upload else []
    for name, value in fields.items():
        if name == "changes":
            flags += [f"--change {shlex.quote(write_change(change))}" for change in value]
        elif name == "standardize":
            flags.append("--no-standardize")
        else:
            flags.append(f"--{name.replace('_', '-')} {shlex.quote(write_value(name, value))}")

    if upload:  # Python trains with no server, so it reads the file itself.
        options = upload.options.model_dump(exclude_defaults=True)
        fields = {"data": upload.name} | ({"read": options} if options else {}) | fields
        del fields["dataset"]
    arguments = [f"{name}={python_literal(value)}" for name, value in fields.items()]
    call = ", ".join(arguments)
    if len(call) > LINE - 25:
        call = "".join(f"\n    {argument}," for argument in arguments) + "\n"
    return Snippets(
        curl=command([*curl, f"-d {shlex.quote(body)}"]),
        cli=command(["descent-lab train", *flags]),
        python=f"import descent_lab\n\nrun = descent_lab.train({call})\nprint(run)",
    )


def command(parts: list[str]) -> str:
    line = " ".join(parts)
    return line if len(line) <= LINE else " \\\n  ".join(parts)


def python_literal(value: Any) -> str:
    """As `repr`, with the double quotes that the docs use."""
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{python_literal(k)}: {python_literal(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)

"""A flag for every field of the spec, and the options that several commands share."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from descent_lab.app.cli.values import read_value, write_value
from descent_lab.engine.errors import EVERYDAY_NAMES, InputError
from descent_lab.engine.spec import Spec

SpecFile = Annotated[
    Path | None, typer.Argument(metavar="SPEC_FILE", help="The request as JSON or YAML. Flags win over it.")
]
DataFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table of your own: CSV, TSV or a workbook.")
]
ServerUrl = Annotated[str | None, typer.Option(metavar="URL", help="Work on this server instead of here.")]
Token = Annotated[
    str | None,
    typer.Option(metavar="TEXT", envvar="DESCENT_LAB_TOKEN", help="Sent to the server as a Bearer token."),
]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run file or, with --server, a run's id.")]
METAVARS = {"boolean": "", "array": "A,B", "string": "TEXT"}


def spec_flag(name: str, schema: dict[str, Any]) -> inspect.Parameter:
    form = schema.get("anyOf", [schema])[0]
    flag, choices = name.replace("_", "-"), form.get("enum")
    is_switch = form["type"] == "boolean"
    option = typer.Option(
        f"--{flag}/--no-{flag}" if is_switch else f"--{flag}",
        help=schema["description"] + (f" One of: {', '.join(choices)}." if choices else ""),
        metavar=METAVARS.get(form["type"], "N"),
        show_default=schema["default"] not in (None, []) and write_value(name, schema["default"]),
        rich_help_panel="Spec",
    )
    annotation = Annotated[bool | None, option] if is_switch else Annotated[str | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def with_spec_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets the flags that were given as `fields`."""

    def flagged(**given: Any) -> None:
        texts = {name: given.pop(name) for name in Spec.model_fields}
        fields = {
            name: text if isinstance(text, bool) else read_value(name, text)
            for name, text in texts.items()
            if text is not None
        }
        command(fields, **given)

    _, *own = inspect.signature(command).parameters.values()
    flags = [spec_flag(name, schema) for name, schema in Spec.model_json_schema()["properties"].items()]
    flagged.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *flags)}
    flagged.__doc__ = command.__doc__
    return flagged


def respelt(argument: str) -> str:
    """A flag may be spelt as its field is in JSON. An everyday name, such as --lr, is told the real one."""
    flag, sign, value = argument.partition("=")
    name = flag[2:].replace("-", "_") if flag.startswith("--") else ""
    if name in EVERYDAY_NAMES:
        raise InputError(flag, f"There is no such flag. Use --{EVERYDAY_NAMES[name].replace('_', '-')}.")
    return flag.replace("_", "-") + sign + value if name in Spec.model_fields else argument


def read_spec_file(path: Path | None) -> dict[str, Any]:
    if path is None:
        return {}
    import yaml

    try:
        raw = path.read_bytes()
        content = yaml.safe_load(raw) if path.suffix in (".yaml", ".yml") else json.loads(raw)
        json.dumps(content, allow_nan=False)
    except (ValueError, TypeError, RecursionError, yaml.YAMLError) as error:
        raise InputError(str(path), f"This cannot be read as a spec: {error}") from None
    if not isinstance(content, dict):
        raise InputError(str(path), 'A spec file holds fields and their values, such as {"dataset": "xor"}.')
    return content

"""The language of features: parse a formula into its factors, and work out the numeric ones."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from typing import Any

import numpy as np
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.limits import MAX_NESTING, MAX_SLOTS

PLAIN_NAME = r"[^\W\d][\w.]*"
GRAMMAR = rf"""
    ?sum: product (ADD product)*
    ?product: signed (MULTIPLY signed)*
    ?signed: power | ADD power
    ?power: atom (("^" | "**") exponent)?
    exponent: ADD? NUMBER
    ?atom: NUMBER -> number
         | (NAME | QUOTED) -> column
         | NAME "(" sum ("," sum)* ")" -> call
         | "(" sum ")"
    ADD: "+" | "-"
    MULTIPLY: /\*(?!\*)/ | "×" | "/"
    NAME: /{PLAIN_NAME}/
    QUOTED: /`([^`]|``)+`/ | /"([^"]|"")+"/ | /'([^']|'')+'/
    %import common.NUMBER
    %ignore /\s+/
"""
FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "sin": np.sin,
    "cos": np.cos,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log": np.log,
}
OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "×": np.multiply, "/": np.divide}

Node = Tree[Any]


@dataclass(frozen=True)
class Choice:
    """A factor that picks one slot of many: a category column, or a number cut into `bins`."""

    node: Node
    label: str
    bins: int | None = None
    by_quantile: bool = False


@dataclass(frozen=True)
class Formula:
    """A product of numbers and choices. With no choices it is a plain number."""

    numbers: tuple[Node, ...]
    choices: tuple[Choice, ...]
    columns: tuple[str, ...]


def quote(column: str) -> str:
    """The column's name as a formula would spell it."""
    return column if re.fullmatch(PLAIN_NAME, column) else "`" + column.replace("`", "``") + "`"


def name_of(column: Node) -> str:
    token: Token = column.children[0]  # type: ignore[assignment]
    return token[1:-1].replace(2 * token[0], token[0]) if token.type == "QUOTED" else str(token)


def fault(cause: str, node: Node) -> InputError:
    return InputError("features", cause, node.meta.start_pos)


@cache
def parser() -> Lark:
    return Lark(GRAMMAR, start="sum", parser="lalr", propagate_positions=True)


@lru_cache(maxsize=2048)
def syntax_tree(text: str) -> Node:
    depth = 0
    for mark in re.finditer(r"`[^`]*`|\"[^\"]*\"|'[^']*'|[()]", text):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if depth > MAX_NESTING:
            raise InputError("features", f"Brackets may be nested {MAX_NESTING} deep at most.", mark.start())
    try:
        return parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            missing = (
                "a closing bracket" if depth > 0 and "RPAR" in error.expected else "a column or a number"
            )
            raise InputError(
                "features", f"The formula ends where {missing} should come.", len(text)
            ) from None
        position = error.pos_in_stream or 0
        cause = f"Did not expect '{text[position]}' here. Join columns with *, and quote `a spaced name`."
        raise InputError("features", cause, position) from None


def parse(text: str, columns: Collection[str], categories: Collection[str]) -> Formula:
    """Read a formula over `columns`, of which `categories` hold labels rather than numbers."""
    text = quote(text) if text in columns else text
    tree = syntax_tree(text)
    numbers: list[Node] = []
    choices: list[Choice] = []
    used: dict[str, None] = {}

    def check(node: Node) -> None:
        if node.data == "column":
            name = name_of(node)
            if name not in columns:
                raise fault(unknown("input column", name, columns), node)
            if name in categories:
                raise fault(
                    f"'{name}' holds categories, so it can only be multiplied with other factors.", node
                )
            used[name] = None
        elif node.data == "call":
            function = str(node.children[0])
            if function == "bin":
                raise fault("Bins can only be multiplied with other factors.", node)
            if function not in FUNCTIONS:
                raise fault(unknown("function", function, [*FUNCTIONS, "bin"]), node)
            if len(node.children) != 2:
                raise fault(f"{function} takes one argument.", node)
        for child in node.children:
            if isinstance(child, Tree):
                check(child)

    for factor in factors(tree):
        if factor.data == "column" and name_of(factor) in categories:
            used[name_of(factor)] = None
            choices.append(Choice(factor, name_of(factor)))
        elif factor.data == "call" and factor.children[0] == "bin":
            choices.append(binning(factor, text))
            check(choices[-1].node)
        else:
            check(factor)
            numbers.append(factor)
    if not used:
        raise fault("A feature needs at least one column.", tree)
    return Formula(tuple(numbers), tuple(choices), tuple(used))


def factors(node: Node) -> list[Node]:
    if node.data != "product" or "/" in node.children[1::2]:
        return [node]
    return [factor for child in node.children[::2] for factor in factors(child)]


def binning(call: Node, text: str) -> Choice:
    _, inner, *options = call.children
    usage = "Write bin(column, 10) for equal widths, or bin(column, 10, quantile) for equal counts."
    if not options or options[0].data != "number":
        raise fault(usage, options[0] if options else call)
    count = float(str(options[0].children[0]))
    if not (count.is_integer() and 1 <= count <= MAX_SLOTS):
        raise fault(f"The number of bins must be a whole number from 1 to {MAX_SLOTS:,}.", options[0])
    modes = [name_of(option) if option.data == "column" else "" for option in options[1:]]
    if modes not in ([], ["quantile"], ["quantiles"]):
        raise fault(usage, options[1])
    label = name_of(inner) if inner.data == "column" else text[inner.meta.start_pos : inner.meta.end_pos]
    return Choice(inner, label, int(count), bool(modes))


def compute(node: Node, columns: Mapping[str, Floats]) -> Any:
    """The value of a numeric factor for every row. Undefined results are NaN or infinite."""
    parts: list[Any] = node.children
    match node.data:
        case "number":
            return np.float64(parts[0])
        case "exponent":
            return np.float64("".join(parts))
        case "column":
            return columns[name_of(node)]
        case "call":
            return FUNCTIONS[parts[0]](compute(parts[1], columns))
        case "signed":
            return OPERATORS[parts[0]](0, compute(parts[1], columns))
        case "power":
            return compute(parts[0], columns) ** compute(parts[1], columns)
    steps = zip(parts[1::2], parts[2::2], strict=True)
    first = compute(parts[0], columns)
    return reduce(lambda so_far, step: OPERATORS[step[0]](so_far, compute(step[1], columns)), steps, first)

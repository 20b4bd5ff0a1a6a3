"""The steps that files and in-memory columns share: names, kinds, roles and the preview."""

import math
from collections.abc import Sequence

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.reading.categories import tidied
from descent_lab.engine.reading.cells import JOINER, Places
from descent_lab.engine.reading.kinds import ColumnReader
from descent_lab.engine.reading.options import Reading, ReadOptions
from descent_lab.engine.reading.roles import assign_roles
from descent_lab.engine.table import Column
from descent_lab.engine.wording import listed, number_text, quoted

PREVIEW_ROWS = 8
_LONGEST_NAME = 100
_LONGEST_PREVIEW = 200


def _unique_names(written: Sequence[str]) -> tuple[list[str], list[str]]:
    wanted = [name[:_LONGEST_NAME].strip() for name in tidied([n.replace(JOINER, "") for n in written])]
    names: list[str] = []
    renamed = []
    for position, name in enumerate(wanted, start=1):
        unique = stem = name or f"column_{position}"
        copy = 1
        while unique in names or (unique != name and unique in wanted):
            copy += 1
            unique = f"{stem}_{copy}"
        names.append(unique)
        if unique != name and any(wanted):
            renamed.append(quoted(unique))
    return names, [f"Empty or repeated column names became {listed(renamed)}."] if renamed else []


def _shown(column: Column, value: float) -> str:
    if math.isnan(value):
        return ""
    return (
        number_text(value) if column.categories is None else column.categories[int(value)][:_LONGEST_PREVIEW]
    )


def assemble(
    written_names: Sequence[str],
    sources: Sequence[str | Floats],
    places: Places,
    options: ReadOptions,
    separator: str = "",
) -> Reading:
    if len(sources) < 2:
        raise InputError(
            "file", "There is only one column, and a table needs two: one to learn from and one to predict."
        )
    if len(places.numbers) < 2:
        raise InputError("file", "A table needs at least two rows of data to learn from.")
    names, name_notes = _unique_names(written_names)
    reader = ColumnReader(options, places, separator)
    table, role_notes = assign_roles(reader.read(dict(zip(names, sources, strict=True))), options)
    shown = ([_shown(c, value) for value in c.values[:PREVIEW_ROWS].tolist()] for c in table.columns)
    return Reading(table, (*name_notes, *reader.notes, *role_notes), tuple(zip(*shown, strict=True)))

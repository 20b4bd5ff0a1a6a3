import math

import pytest

from descent_lab.engine.errors import InputError
from descent_lab.engine.reading import ReadOptions, read_table


@pytest.fixture(scope="session")
def read():
    """Read text or bytes, with options as keywords."""
    return lambda file, **options: read_table(
        file.encode() if isinstance(file, str) else file, ReadOptions(**options)
    )


@pytest.fixture(scope="session")
def contents():
    """A reading as {name: [number, label or None]}."""

    def cell(column, value):
        if math.isnan(value):
            return None
        return value if column.categories is None else column.categories[int(value)]

    return lambda reading: {c.name: [cell(c, v) for v in c.values.tolist()] for c in reading.table.columns}


@pytest.fixture(scope="session")
def refusal(read):
    """The message, as "field: cause", with which a file is refused."""

    def refuse(file, **options):
        with pytest.raises(InputError) as caught:
            read(file, **options)
        return str(caught.value)

    return refuse

"""A wrong name is answered with the one that was meant."""

import pytest

from descent_lab.app.cli.flags import respelt
from descent_lab.engine.errors import EVERYDAY_NAMES, InputError, unknown
from descent_lab.engine.spec import Spec


def test_everyday_names_point_to_their_fields():
    for typed, meant in (EVERYDAY_NAMES | {"LR": "learning_rate", "l3": "l2"}).items():
        with pytest.raises(InputError, match=f"The nearest is '{meant}'"):
            Spec.parse({typed: 1})


def test_they_apply_only_where_that_field_is_on_offer():
    assert unknown("column", "lr", ["lrs", "learning"]).endswith("The nearest is 'lrs'.")


def test_so_do_their_flags():
    with pytest.raises(InputError, match="--learning-rate"):
        respelt("--lr=0.1")
    assert [*map(respelt, ["--batch_size=5", "--target", "label"])] == ["--batch-size=5", "--target", "label"]

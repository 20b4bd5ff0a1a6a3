from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder

from descent_lab.engine.encoder import Encoder
from descent_lab.engine.errors import InputError
from descent_lab.engine.formulas import quote
from descent_lab.engine.table import Column, Table
from descent_lab.engine.tables import TABLES
from support.runs import start, train, validation

ALL = {"split": [1, 0, 0], "hidden": []}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x1 * x2*x1", lambda a, b: a * b * a),
        ("x1^2*x2**3", lambda a, b: a**2 * b**3),
        ("-x1^2 + 2*x2 - 1", lambda a, b: -(a**2) + 2 * b - 1),
        ("sin(x1)×cos(2*x2)", lambda a, b: np.sin(a) * np.cos(2 * b)),
        ("sqrt(abs(x1 - x2))", lambda a, b: np.sqrt(np.abs(a - b))),
        ("x1/x2*x1^-1", lambda a, b: 1 / b),
        ('(`x1`+"x2")^2', lambda a, b: (a + b) ** 2),
        ("*".join(["sin(x1)"] * 100), lambda a, b: np.sin(a) ** 100),
    ],
)
def test_formulas_compute_what_they_say(formula, expected):
    problem = start(features=[formula], standardize=False, **ALL).problem
    x1, x2 = (problem.seen.column(name).values for name in ("x1", "x2"))
    np.testing.assert_allclose(problem.training.values[0, : len(x1)], expected(x1, x2), rtol=1e-6, atol=1e-30)


@pytest.mark.parametrize(
    ("formula", "position", "message"),
    [
        ("x1*", 3, "ends where a column"),
        ("sin(x1", 6, "closing bracket"),
        ("x1 x2", 3, "Did not expect 'x'"),
        ("x1 $ x2", 3, r"Did not expect '\$'"),
        ("x1*x3", 3, "no input column called 'x3'"),
        ("x2*sine(x1)", 3, "nearest is 'sin'"),
        ("x1*y", 3, "column to predict"),
        ("3", 0, "at least one column"),
        ("bin(x1)", 0, "Write bin"),
        ("bin(x1, 2.5)", 8, "whole number"),
        ("bin(x1, 3, fast)", 11, "Write bin"),
        ("sin(bin(x1,3))", 4, "only be multiplied"),
        ("bin(x1,2000)*bin(x2,2000)", 0, "4,000,000 slots"),
        ("log(x1)", 0, "undefined"),
        ("(" * 400 + "x1" + ")" * 400, 20, "nested"),
        ("__import__('os')", 0, "no function"),
    ],
)
def test_a_broken_formula_names_its_character(formula, position, message):
    with pytest.raises(InputError, match=message) as caught:
        start(features=["x1", formula])
    assert (caught.value.field, caught.value.position) == ("features.1", position)


@given(
    st.lists(
        st.sampled_from([*"()*^+-/,`' 12", "x1", "x2", "bin(", "sin(", "e9", "quantile"]),
        min_size=1,
        max_size=12,
    )
)
def test_any_text_gives_finite_values_or_an_input_error(pieces):
    try:
        trainer = start(features=["".join(pieces)], samples=20)
    except InputError:
        return
    assert np.isfinite(trainer.problem.training.values).all()


@given(st.text(min_size=1, max_size=12).filter(lambda name: name != "y"))
def test_any_column_name_can_be_quoted(name):
    table = Table((Column(name, np.arange(9.0)), Column("y", np.arange(9.0))))
    problem = start(table=table, features=[f"2*{quote(name)}"], standardize=False, **ALL).problem
    assert sorted(problem.training.values[0, :9]) == list(range(0, 18, 2))


@pytest.mark.parametrize(("mode", "strategy"), [("", "uniform"), (", quantile", "quantile")])
def test_bins_match_scikit_learn(mode, strategy):
    problem = start(features=[f"bin(x1, 10{mode})"], **ALL).problem
    x1 = problem.seen.column("x1").values[:, None]
    peer = KBinsDiscretizer(10, encode="ordinal", strategy=strategy, quantile_method="linear").fit(x1)
    feature = problem.encoder.features[0]
    np.testing.assert_allclose(feature.axes[0].edges, peer.bin_edges_[0])
    np.testing.assert_array_equal(
        np.array(feature.filled)[problem.training.slots[0, :400]], peer.transform(x1)[:, 0]
    )


def test_unseen_out_of_range_and_missing_values_have_defined_results():
    model = train(
        dataset="penguins", target="body_mass", features=["species", "bin(bill_length,4)"], hidden=[]
    ).model

    def predict(species, bill_length):
        return model.predict(model.table_of([{"species": species, "bill_length": bill_length}])).predictions[
            0
        ]

    species, bins = (entry.weights(model.parameters)[:, 0] for entry in model.network.entries)
    target, bias = model.target, model.parameters[0]
    assert predict("Dodo", 1e9) == pytest.approx(target.centre + target.scale * (bias + bins[-1]))
    assert predict(" gentoo", -5) == pytest.approx(
        target.centre + target.scale * (bias + species[2] + bins[0])
    )
    assert predict(None, None) == predict("Adelie", model.encoder.columns[1].fill)


def test_validation_and_test_rows_teach_nothing():
    table = TABLES["penguins"]()
    features = ["bill_depth", "island*bin(bill_length,5,quantile)", "sex*flipper_length", "bin(bill_depth,3)"]
    fields = {"target": "body_mass", "features": features, "epochs": 20}
    honest = train(table=table, **fields)
    held_out = ~np.isin(np.arange(len(table)), honest.problem.row_ids[: honest.problem.training.size])

    def tamper(column):
        if column.categories is None:
            return replace(column, values=np.where(held_out, 3 * column.values + 50, column.values))
        values = np.where(held_out, 0, column.values + 1)
        return replace(column, values=values, categories=("AAA", *column.categories))

    tampered = train(table=replace(table, columns=tuple(map(tamper, table.columns))), **fields)
    assert tampered.problem.encoder.model_dump() == honest.problem.encoder.model_dump()
    np.testing.assert_array_equal(tampered.parameters, honest.parameters)
    assert validation(tampered).loss > 10 * validation(honest).loss


def test_an_encoder_survives_json():
    problem = start(dataset="penguins", wide=["island*bin(body_mass,3)*bill_depth"]).problem
    stored = Encoder.model_validate_json(problem.encoder.model_dump_json())
    for ours, theirs in zip(stored.encode(problem.seen), problem.encoder.encode(problem.seen), strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("features", "near"),
    [
        (["latitude", "longitude"], 0.14),
        (["bin(latitude,10)", "bin(longitude,10)"], 0.39),
        (["bin(latitude,10)*bin(longitude,10)"], 0.58),
    ],
)
def test_crossing_latitude_with_longitude_explains_ames_prices(features, near):
    ours, theirs = [], []
    for seed in range(7):
        trainer = train(dataset="ames", hidden=[], features=features, seed=seed)
        seen, size = trainer.problem.seen, trainer.problem.training.size
        inputs = np.column_stack([seen.column(name).values for name in ("latitude", "longitude")])
        if "bin" in features[0]:
            bins = (
                KBinsDiscretizer(10, encode="ordinal", strategy="uniform")
                .fit(inputs[:size])
                .transform(inputs)
            )
            bins = bins if len(features) == 2 else bins @ [[10], [1]]
            inputs = (
                OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(bins[:size]).transform(bins)
            )
        prices = seen.column("price").values
        theirs.append(Ridge(1e-6).fit(inputs[:size], prices[:size]).score(inputs[size:], prices[size:]))
        ours.append(validation(trainer).r2)
    assert np.median(ours) == pytest.approx(np.median(theirs), abs=0.02)
    assert np.median(ours) == pytest.approx(near, abs=0.04)

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from descent_lab.engine.plane import Plane
from descent_lab.engine.predictions import confusion, drivers, predicted_and_actual
from descent_lab.engine.slots import LISTED, occupancy, slot_weights
from descent_lab.engine.spec import Spec
from descent_lab.engine.table import Column, Table
from descent_lab.engine.tables.tictactoe import CELLS, LINES
from descent_lab.engine.trainer import Trainer

CROSS = "bin(latitude,10)*bin(longitude,10)"


def trained(epochs=5, table=None, **fields):
    trainer = Trainer(Spec.parse({"hidden": [], **fields}), uploads=lambda _: table)
    for _ in range(epochs):
        trainer.step_epoch()
    return trainer


def histogram(problem):
    places = [problem.seen.column(name).values[: problem.training.size] for name in ("latitude", "longitude")]
    return np.histogram2d(*places, bins=10)[0].ravel()


def test_occupancy_agrees_with_a_histogram():
    problem = trained(0, dataset="ames").problem
    answer, counts = occupancy(problem, CROSS), histogram(problem)
    assert (answer["slots"], answer["filled"], answer["lone"]) == (
        100,
        (counts > 0).sum(),
        (counts == 1).sum(),
    )
    assert not occupancy(problem, "sqft*beds")["one_hot"]
    validation = trained(0, dataset="ames", features=[CROSS]).problem.validation
    assert answer["strays"] == (validation.values[0, : validation.size] == 0).sum() > 0


def test_a_slots_weight_is_what_it_adds_to_the_price():
    trainer = trained(dataset="ames", features=["sqft", CROSS])
    answer, model = slot_weights(trainer.model, trainer.problem, 1, 0), trainer.model
    counts = histogram(trainer.problem)
    assert answer["grid"]["rows"] == counts[counts > 0].tolist()

    def price(slot):
        row = {"sqft": 1500, **dict(zip(answer["labels"], map(np.mean, slot["options"]), strict=True))}
        return model.predict(model.table_of([row])).predictions[0]

    first, *others = answer["ranked"]
    for other in others[::10]:
        assert abs(first["weight"]) >= abs(other["weight"])
        assert price(first) - price(other) == pytest.approx(first["weight"] - other["weight"], abs=1)


def test_empty_slots_are_listed_last_and_zeros_are_counted():
    trainer = trained(dataset="penguins", target="body_mass", features=["island*species"], l1=1)
    answer = slot_weights(trainer.model, trainer.problem, 0, 0)
    assert [slot["weight"] for slot in answer["ranked"]] == [0] * 5 + [None] * 4
    assert ["Torgersen", "Gentoo"] in [slot["options"] for slot in answer["ranked"][5:]]
    assert (answer["filled"], answer["zeros"]) == (5, 5)


def test_a_million_slots_give_a_short_answer():
    trainer = trained(1, dataset="ames", features=["bin(latitude,1000)*bin(longitude,1000)"])
    answer = slot_weights(trainer.model, trainer.problem, 0, 0)
    assert (answer["slots"], answer["grid"], len(answer["ranked"])) == (1_000_000, None, LISTED)


def test_the_confusion_matrix_agrees_with_scikit_learn():
    trainer = trained(1, dataset="penguins")
    model, problem = trainer.model, trainer.problem
    rows = problem.seen.take(np.arange(problem.training.size, len(problem.seen)))
    actual = np.array(rows.column("species").categories)[rows.column("species").values.astype(int)]
    expected = confusion_matrix(actual, model.predict(rows).predictions)
    assert confusion(model, problem)["validation"] == expected.tolist()


def test_rare_classes_share_a_row_and_no_row_is_lost():
    table = Table((Column("x", np.arange(300.0)), Column("y", np.arange(300.0) % 15)))
    trainer = trained(1, table, dataset="own", task="classification", split=[1, 0, 0])
    answer = confusion(trainer.model, trainer.problem)
    assert np.sum(answer["training"], axis=1).tolist() == [20] * 10 + [100]
    assert answer["validation"] is None


def test_the_pairs_are_the_rows_behind_the_score():
    trainer = trained(dataset="sacramento")
    pairs = predicted_and_actual(trainer.model, trainer.problem)["validation"]
    error = np.mean(np.subtract(pairs["actual"], pairs["predicted"]) ** 2)
    assert error == pytest.approx(trainer.model.scores(trainer.problem.validation).loss, rel=1e-4)


def test_a_linear_models_drivers_add_up_to_its_lead():
    trainer = trained(60, dataset="tictactoe", features=["*".join(line) for line in LINES], learning_rate=0.3)
    board = dict.fromkeys(CELLS, "empty") | {"a1": "X", "b2": "X", "c3": "X", "b1": "O", "c2": "O"}
    answer = drivers(trainer.model, board)
    pair = [answer["winner"], answer["rival"]]
    assert trainer.model.target.classes[answer["winner"]] == "X"
    assert answer["drivers"][0]["columns"] == ("a1", "b2", "c3")
    lead = np.subtract(*np.log(answer["probabilities"])[pair])
    bias = np.subtract(*trainer.parameters[trainer.network.biases][pair])
    assert sum(driver["effect"] for driver in answer["drivers"]) + bias == pytest.approx(lead, abs=1e-3)


def test_drawing_at_the_edge_of_the_map_does_not_move_its_axes():
    before = Plane.of(trained(0, dataset="line").problem)
    drawn = [{"values": {"x1": 0, "y": before.height.high - 0.01}}]
    assert Plane.of(trained(0, dataset="line", drawn=drawn).problem) == before

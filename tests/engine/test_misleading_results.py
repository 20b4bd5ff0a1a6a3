"""Cases in which a plausible answer would be a wrong one."""

import descent_lab
from descent_lab.engine.reading import read_table


def test_a_change_between_the_kept_epochs_of_a_long_run_is_judged_by_what_came_before_it():
    run = descent_lab.train(changes=[{"epoch": 2549, "learning_rate": 10}], epochs=2560)
    assert "narrowed" not in run.diagnosis.message


def test_a_sweep_does_not_rank_unlike_losses():
    common = {"dataset": "wave", "epochs": 5, "seeds": 1}
    assert descent_lab.sweep(vary={"loss": ["mse", "mae"]}, **common).best is None
    assert descent_lab.sweep(vary={"l2": [0, 0.1]}, **common).best is not None


def test_yes_and_y_are_one_class_and_rare_dates_are_no_feature():
    rows = [f"2026-03-{row % 28 + 1:02},{row}.5,{['Y', 'Yes', 'no', 'N'][row % 4]}" for row in range(120)]
    table = read_table("\n".join(["date,hours,passed", *rows]).encode()).table
    assert (len(table.column("passed").categories), table.column("date").usable) == (2, False)

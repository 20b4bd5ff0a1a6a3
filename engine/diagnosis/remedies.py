"""What to try. Each function gives a remedy, or None where it could not apply or would not help."""

from descent_lab.engine import limits
from descent_lab.engine.diagnosis.features import helpful_features
from descent_lab.engine.diagnosis.reading import STRIDE, Reading
from descent_lab.engine.diagnosis.verdict import Remedy
from descent_lab.engine.diagnosis.wording import rounded, setting
from descent_lab.engine.formulas import quote
from descent_lab.engine.generators import GENERATED
from descent_lab.engine.wording import counted

SAFE_STRIDE = 0.03  # A rate that plain SGD is happy with on standardized data.
ADAM_RATE = 0.01
ROOMY = 16  # Units in a layer that is wide enough for any built-in dataset.


def safe_rate(run: Reading) -> float:
    return rounded(SAFE_STRIDE / STRIDE.get(run.spec.optimizer, 1))


def rewind(run: Reading) -> Remedy | None:
    best = run.trainer.best_epoch
    return (
        Remedy(label=f"Rewind to {best:,}", rewind_to=best)
        if 0 < best < run.epoch and not run.stopped_early
        else None
    )


def back_with_lower_rate(run: Reading) -> Remedy:
    """To the lowest training loss under the present settings, or if they began badly, under any."""
    rate = rounded(run.spec.learning_rate / 10)
    first, last = run.position(run.since), len(run.rows) - run.stopped_early
    if run.just_edited:
        first, last = 0, first
    elif run.at_change > 1.5 * max(run.start, run.guessing) or first >= last:
        first = 0
    if first == last:  # The edit came before any training, and only a fresh start leaves it behind.
        return restart_with_rate(rate)
    epoch = int(run.rows[first + run.rows[first:last, 1].argmin(), 0])
    return Remedy(label="Rewind, rate ÷ 10", rewind_to=epoch, fields={"learning_rate": rate})


def restart_with_rate(rate: float) -> Remedy:
    return Remedy(label=f"Try rate {setting(rate)}", fields={"learning_rate": rounded(rate)})


def much_lower_rate(run: Reading) -> Remedy | None:
    """For when a tenth of the rate is still a lot."""
    return restart_with_rate(safe_rate(run)) if run.stride > 15 * SAFE_STRIDE and not run.unscaled else None


def higher_rate(run: Reading) -> Remedy | None:
    if run.unscaled:
        return None
    return restart_with_rate(max(safe_rate(run), min(10 * run.spec.learning_rate, 10 * safe_rate(run))))


def standardize(run: Reading) -> Remedy | None:
    """A rate that was tuned to raw numbers means nothing once they are rescaled."""
    if not run.unscaled:
        return None
    rate = {} if SAFE_STRIDE / 3 <= run.stride <= SAFE_STRIDE else {"learning_rate": safe_rate(run)}
    return Remedy(label="Standardize", fields={"standardize": True, **rate})


def larger_batches(run: Reading) -> Remedy | None:
    if run.spec.batch_size > 3 or run.problem.training.size < 40:
        return None
    return Remedy(label="Try batch size 20", fields={"batch_size": 20})


def smaller_batches(run: Reading) -> Remedy | None:
    if run.spec.batch_size < 50 or run.steps_per_epoch > 4 or run.problem.training.size < 50:
        return None
    return Remedy(label="Try batch size 10", fields={"batch_size": 10})


def adam(run: Reading) -> Remedy | None:
    """It gets off plateaus, but cannot make up for a layer of one or two units."""
    if run.spec.optimizer in ("adam", "rmsprop") or min(run.spec.hidden, default=0) < 3:
        return None
    return Remedy(label="Try Adam", fields={"optimizer": "adam", "learning_rate": ADAM_RATE})


def dropout(run: Reading) -> Remedy | None:
    share = 0.2 if run.spec.dropout < 0.15 else 0.5
    if min(run.spec.hidden, default=0) < 4 or run.spec.dropout >= 0.4 or run.stopped_early:
        return None
    return Remedy(label=f"Try dropout {share}", fields={"dropout": share})


def l2(run: Reading) -> Remedy | None:
    penalty = max(0.003, rounded(3 * run.spec.l2))
    return Remedy(label=f"Try L2 {setting(penalty)}", fields={"l2": penalty}) if penalty <= 0.03 else None


def more_data(run: Reading) -> Remedy | None:
    spec, available = run.spec, run.problem.available
    if spec.train_share < 1:
        return Remedy(label="More data", fields={"train_share": 1.0})
    now = spec.samples or 0
    most = 10_000 if spec.dataset in GENERATED else available or 0
    samples = min(max(5 * now, 400), most, limits.MAX_CELLS // len(run.problem.encoder.features))
    return Remedy(label="More data", fields={"samples": samples}) if samples >= 1.5 * now else None


def restraints(run: Reading) -> dict[str, float]:
    """The settings against overfitting that are strong enough to cause the opposite."""
    strong = {"l1": 0.003, "l2": 0.003} if run.bends else {"l1": 0.03, "l2": 0.03}
    if run.bends:
        strong["dropout"] = 0.2 if min(run.spec.hidden) < 8 else 0.5
    return {name: value for name, least in strong.items() if (value := getattr(run.spec, name)) >= least}


def loosen(run: Reading) -> Remedy | None:
    if not (names := restraints(run).keys()):
        return None
    label = "No dropout" if names == {"dropout"} else "No restraints" if "dropout" in names else "No penalty"
    return Remedy(label=label, fields=dict.fromkeys(names, 0.0))


def more_features(run: Reading) -> Remedy | None:
    spec = run.spec
    if len(run.problem.encoder.features) > 32 or spec.dataset not in GENERATED or spec.target != "y":
        return None
    if found := helpful_features(run.problem):
        return Remedy(label=found[0], fields={"features": [*(spec.features or ()), *found[1]]})
    return None


def spare_columns(run: Reading) -> Remedy | None:
    if len(run.problem.encoder.features) > 32 or not (spare := run.yardsticks.spare_columns):
        return None
    label = (
        f"Add {spare[0]}"
        if len(spare) == 1 and len(spare[0]) <= 14
        else f"Add {counted(len(spare), 'column')}"
    )
    return Remedy(label=label, fields={"features": [*(run.spec.features or ()), *map(quote, spare)]})


def more_capacity(run: Reading) -> Remedy | None:
    spec = run.spec
    if spec.hidden and spec.activation == "linear":
        return Remedy(label="Try tanh", fields={"activation": "tanh"})
    if not spec.features or run.trainer.network.size > 20_000:
        return None
    if not spec.hidden:
        bend = {"activation": "tanh"} if spec.activation == "linear" else {}
        return Remedy(label="Add hidden layers", fields={"hidden": [8, 8], "init": "random", **bend})
    if len(spec.hidden) > 1 and min(spec.hidden) >= ROOMY:
        return None
    hidden = [max(ROOMY, units) for units in spec.hidden] + [ROOMY] * (len(spec.hidden) == 1)
    return Remedy(label="Bigger network", fields={"hidden": hidden})


def more_patience(run: Reading) -> Remedy | None:
    """Waiting helps only a free network that stopped early and has the epochs left to leave a plateau."""
    patience = max(200, 10 * (run.spec.patience or 0))
    held_back = restraints(run) or run.yardsticks.spare_columns or not run.bends or run.stride >= 1
    if held_back or not run.stopped_early or run.spec.epochs < run.epoch + patience:
        return None
    return Remedy(label="More patience", fields={"patience": patience})


def random_start() -> Remedy:
    return Remedy(label="Random weights", fields={"init": "random"})

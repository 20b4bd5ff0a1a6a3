"""The rules of diagnosis, most urgent first. The first that recognises the run gives the verdict."""

from descent_lab.engine.diagnosis import remedies, units
from descent_lab.engine.diagnosis.reading import Reading
from descent_lab.engine.diagnosis.verdict import TITLES, Diagnosis, Kind, Remedy
from descent_lab.engine.diagnosis.wording import counted, figure, setting
from descent_lab.engine.trainer import Trainer

FEWEST_EPOCHS = 5  # A curve any shorter has no shape to read.
SLOW_PACE = 0.05  # Rate x steps per epoch.
PATIENT_EPOCHS = 300  # How long anyone should have to wait for a result.


def diagnose(trainer: Trainer) -> Diagnosis:
    """A pure function of the run at its present moment. It reads no test rows."""
    run = Reading(trainer)
    for rule in (diverged, symmetric, too_early, dead_units, unstable, overfitting, short_of_a_fit, learning):
        if found := rule(run):
            return found
    return good_fit(run)


def verdict(kind: Kind, message: str, *offers: Remedy | None) -> Diagnosis:
    return Diagnosis(kind=kind, title=TITLES[kind], message=message, remedies=[*filter(None, offers)][:3])


def losses(run: Reading) -> str:
    validation = "" if run.validation is None else f" and validation loss {figure(run.validation)}"
    return f"Training loss is {figure(run.training)}{validation}"


def rate(run: Reading) -> str:
    return f"learning rate of {setting(run.spec.learning_rate)}"


def diverged(run: Reading) -> Diagnosis | None:
    if run.trainer.halt != "diverged":
        return None
    cause = "is too large: each step overshot by more than the last"
    if run.unscaled:
        cause = "is too large for data that is not standardized: each step overshot further"
    elif run.spec.learning_rate * run.spec.l2 > 1:
        cause = f"is too large for an L2 penalty of {setting(run.spec.l2)}: each step overshot further"
    return verdict(
        "diverged",
        f"The loss blew up in epoch {run.epoch + 1:,}, so training stopped. A {rate(run)} {cause}.",
        remedies.back_with_lower_rate(run),
        remedies.standardize(run),
        remedies.much_lower_rate(run),
    )


def symmetric(run: Reading) -> Diagnosis | None:
    if run.spec.init != "zeros" or not run.spec.hidden or run.epoch == 0:
        return None
    worst = max(units.alike(run.trainer), key=lambda census: (census.affected > 1, census.share))
    if worst.affected < 2 or worst.share <= 0.5:
        return None
    group = f"All {worst.units}" if worst.share == 1 else f"{worst.affected} of the {worst.units}"
    return verdict(
        "symmetric",
        f"{group} units in layer {worst.layer} started at zero and get the same updates, so they stay "
        f"copies of one another. Training loss is {figure(run.training)} after {counted(run.epoch, 'epoch')}.",
        remedies.random_start(),
    )


def too_early(run: Reading) -> Diagnosis | None:
    if run.span >= FEWEST_EPOCHS or run.stopped_early:
        return None
    if run.epoch == 0:
        message = (
            f"Training loss starts at {figure(run.training)}. Train for a few epochs and watch it change."
        )
    elif run.since:
        message = f"{losses(run)}. The change at epoch {run.since:,} needs a few epochs to show its effect."
    else:
        message = f"{losses(run)} after {counted(run.epoch, 'epoch')}. A few more will show a trend."
    return verdict("too_early", message)


def dead_units(run: Reading) -> Diagnosis | None:
    if run.spec.activation != "relu" or not run.spec.hidden or not run.fits_poorly:
        return None
    worst = max(units.silent(run.trainer), key=lambda census: census.share)
    if worst.share < 0.5 or (remedies.restraints(run).keys() - {"dropout"} and run.stride < 1):
        return None
    fast = run.stride > 5 * remedies.SAFE_STRIDE
    if worst.share < 1 and not fast:
        return None
    cause = f"A {rate(run)} pushed them there." if fast else "A ReLU at 0 passes back no gradient."
    return verdict(
        "dead_units",
        f"In layer {worst.layer}, {worst.affected} of {counted(worst.units, 'ReLU unit')} output 0 for every "
        f"row and cannot learn, so training loss stays near {figure(run.training)}. {cause}",
        remedies.restart_with_rate(remedies.safe_rate(run)) if fast else remedies.more_capacity(run),
        None if fast else remedies.other_activation("leaky_relu", "leaky ReLU"),
        remedies.standardize(run),
    )


def unstable(run: Reading) -> Diagnosis | None:
    curve = run.training_trend
    thrown = curve.level > 1.5 * max(run.start, run.guessing) + run.notable and curve.fall < curve.level / 2
    jumpy = curve.jitter > max(run.notable / 2, 0.06 * curve.level)
    if not (thrown or jumpy):
        return None
    if jumpy:
        seen = f"Training loss keeps jumping between {figure(curve.low)} and {figure(curve.high)}"
    else:
        seen = f"Training loss has climbed from {figure(run.start)} to {figure(run.training)}"
    return verdict(
        "unstable",
        f"{seen}. With a {rate(run)}, steps overshoot the low point instead of settling into it.",
        remedies.back_with_lower_rate(run),
        remedies.standardize(run),
        remedies.much_lower_rate(run),
        remedies.larger_batches(run),
    )


def overfitting(run: Reading) -> Diagnosis | None:
    if run.validation is None:
        return None
    curve, best, best_epoch = run.validation_trend, run.trainer.best_loss, run.trainer.best_epoch
    level = min(curve.level, run.validation)
    risen = level - best > max(run.notable, 0.12 * best) + 2 * curve.jitter
    if risen and run.training < run.row_at(best_epoch)[1] and level > run.training + run.notable:
        if run.since and curve.fall > 2 * run.notable:
            return None
        message = (
            f"Validation loss was lowest at epoch {best_epoch:,} ({figure(best)}) and has risen to "
            f"{figure(run.validation)}, while training loss fell to {figure(run.training)}."
        )
    elif level > 2 * run.training + 4 * run.notable and curve.fall < 0.1 * level and not run.stopped_early:
        message = (
            f"Training loss is down to {figure(run.training)}, but validation loss is stuck at "
            f"{figure(run.validation)}. What the model learned from its training rows does not carry over."
        )
        risen = False
    else:
        return None
    return verdict(
        "overfitting",
        message,
        remedies.rewind(run) if risen else None,
        remedies.dropout(run) or remedies.l2(run),
        remedies.more_data(run),
        remedies.l2(run) if remedies.dropout(run) else None,
    )


def short_of_a_fit(run: Reading) -> Diagnosis | None:
    """The loss is poor. Is the run on its way, crawling, or as far as it will get?"""
    if not run.fits_poorly:
        return None
    to_go, fall = run.training - run.achievable, run.training_trend.fall
    travelled = run.pace * run.span
    settled = travelled > (60 if run.spec.hidden else 5) and fall < 0.15 * to_go
    if settled:
        return underfitting(run)
    if run.pace < SLOW_PACE and fall * max(1, PATIENT_EPOCHS / run.span) < to_go:
        return verdict(
            "slow",
            f"In {counted(run.span, 'epoch')}, training loss has only gone from "
            f"{figure(run.row_at(run.since)[1])} to {figure(run.training)}. A {rate(run)} makes each step "
            "too small to get far.",
            remedies.standardize(run),
            remedies.higher_rate(run),
            remedies.smaller_batches(run),
            remedies.adam(run),
        )
    return verdict("learning", f"{losses(run)}, and there is room to improve. Keep training.")


def underfitting(run: Reading) -> Diagnosis:
    return verdict(
        "underfitting",
        f"Training loss has settled at {figure(run.training)}, though this data allows about "
        f"{figure(run.achievable)} or less. The model is too simple for the pattern.",
        remedies.standardize(run),
        remedies.loosen(run),
        remedies.more_features(run),
        remedies.more_capacity(run),
    )


def learning(run: Reading) -> Diagnosis | None:
    if run.stopped_early or min(run.training_trend.fall, run.validation_trend.fall) < 2 * run.notable:
        return None
    return verdict("learning", f"{losses(run)}, and still falling. Keep training.")


def good_fit(run: Reading) -> Diagnosis:
    return verdict("good_fit", f"{losses(run)}, about as low as this data allows.")

"""Rules for training that has gone wrong, whatever the model could have learned."""

from descent_lab.engine.diagnosis import remedies, units
from descent_lab.engine.diagnosis.reading import Reading
from descent_lab.engine.diagnosis.verdict import Diagnosis, Remedy, verdict
from descent_lab.engine.diagnosis.wording import figure, rate, raw_numbers, setting
from descent_lab.engine.wording import counted

FAST_STRIDE = 0.2  # From here up, the rate is the first suspect.


def diverged(run: Reading) -> Diagnosis | None:
    if run.trainer.halt != "diverged":
        return None
    stopped, advice = f"The loss blew up in epoch {run.epoch + 1:,}, so training stopped.", ""
    if run.just_edited and run.stride < FAST_STRIDE:
        advice = " for the weights that were set by hand"
    elif run.unscaled and run.stride < 1:
        advice = f" for {raw_numbers(run)}"
    elif run.spec.learning_rate * run.spec.l2 > 1 and run.stride < 1:
        advice = f" for an L2 penalty of {setting(run.spec.l2)}"
    return verdict(
        "diverged",
        f"{stopped} A {rate(run)} is too large{advice}: each step overshot by more than the last.",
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
    group = f"{worst.affected} of the" if worst.share < 1 else "All" if worst.units > 2 else "The"
    return verdict(
        "symmetric",
        f"{group} {worst.units} units in layer {worst.layer} started at zero and get the same updates, so "
        f"they stay copies of one another. Training loss is {figure(run.training)} after "
        f"{counted(run.epoch, 'epoch')}.",
        remedies.random_start(),
    )


def dead_units(run: Reading) -> Diagnosis | None:
    if run.spec.activation != "relu" or not run.spec.hidden or not run.fits_poorly:
        return None
    if remedies.restraints(run).keys() - {"dropout"} and run.stride < 1:
        return None  # A strong penalty silences units too, and is then the thing to mend.
    worst = max(units.silent(run.trainer), key=lambda census: census.share)
    starved = worst.share >= 0.5 and worst.units - worst.affected <= 3 and (run.stalled or run.stride >= 1)
    if not (worst.share == 1 or starved) or run.training > 100 * max(run.start, run.guessing):
        return None
    cure: Remedy | None
    if run.stride >= FAST_STRIDE:
        cause, cure = f"A {rate(run)} knocked them out.", remedies.restart_with_rate(remedies.safe_rate(run))
    else:
        cause, cure = "A ReLU at 0 passes back no gradient.", remedies.more_capacity(run)
    return verdict(
        "dead_units",
        f"Layer {worst.layer} has {worst.affected} of its {counted(worst.units, 'ReLU unit')} stuck at 0 and "
        f"unable to learn, so training loss is still {figure(run.training)}. {cause}",
        remedies.standardize(run),
        cure,
    )


def stuck_by_rate(run: Reading) -> bool:
    """Long steps can also give a flat curve: by saturating units, or by hopping to and fro over a valley."""
    if run.stride < 1 or not (run.fits_poorly and run.stalled):
        return False
    worse_than_guessing = run.training_trend.level > run.guessing + 2 * run.notable
    return worse_than_guessing or run.stride >= 10 or (run.bends and not remedies.restraints(run))


def unstable(run: Reading) -> Diagnosis | None:
    curve, spec = run.training_trend, run.spec
    lowest = float(run.rows[run.position(run.since) :, 1].min())
    level = min(curve.level, run.training)
    thrown_out = level > 1.5 * max(run.at_change, run.guessing) + run.notable
    # Penalties and dropout raise training loss on purpose.
    unrestrained = not (spec.l1 or spec.l2 or spec.dropout)
    set_back = unrestrained and level > 1.5 * lowest + 2 * run.notable and run.fits_poorly and run.stalled
    if curve.jitter > max(0.025 * run.guessing, 0.06 * curve.level, run.notable / 2):
        seen = f"Training loss keeps jumping between {figure(curve.low)} and {figure(curve.high)}"
    elif thrown_out or set_back:
        seen = f"Training loss has climbed from {figure(lowest)} to {figure(run.training)}"
    elif stuck_by_rate(run):
        seen = f"Training loss is stuck near {figure(curve.level)}"
    else:
        return None
    return verdict(
        "unstable",
        f"{seen}. With a {rate(run)}, steps overshoot the low point instead of settling into it.",
        remedies.back_with_lower_rate(run),
        remedies.standardize(run),
        remedies.much_lower_rate(run),
        remedies.larger_batches(run),
    )

"""Rules for how far sound training has got, and how well the model fits."""

from descent_lab.engine.diagnosis import remedies
from descent_lab.engine.diagnosis.reading import Reading
from descent_lab.engine.diagnosis.verdict import Diagnosis, Remedy, verdict
from descent_lab.engine.diagnosis.wording import figure, losses, narrowing, rate, raw_numbers, setting
from descent_lab.engine.wording import counted

FEWEST_EPOCHS = 5  # A curve any shorter has no shape to read.
SLOW_PACE = 0.05  # Rate x steps per epoch.
PATIENT_EPOCHS = 300  # How long anyone should have to wait for a result.
RESTRAINTS = {"l1": "An L1 penalty", "l2": "An L2 penalty", "dropout": "Dropout"}


def too_early(run: Reading) -> Diagnosis | None:
    if run.span >= FEWEST_EPOCHS or run.stopped_early or (run.span and run.blown_up):
        return None
    if run.epoch == 0:
        message = f"Training loss starts at {figure(run.training)}. Train for a few epochs to see it move."
    elif run.since:
        message = f"{losses(run)}. The change at epoch {run.since:,} needs a few epochs to show its effect."
    else:
        message = f"{losses(run)} after {counted(run.epoch, 'epoch')}. A few more will show a trend."
    return verdict("too_early", message)


def overfitting(run: Reading) -> Diagnosis | None:
    if run.validation is None:
        return None
    curve, best, best_epoch = run.validation_trend, run.trainer.best_loss, run.trainer.best_epoch
    level = min(curve.level, run.validation)
    if run.narrowed_gap and curve.fall > 2 * run.notable:
        return None
    risen = level - best > max(run.notable, 0.12 * best) + 2 * curve.jitter and run.training < min(
        run.row_at(best_epoch)[1], level - run.notable
    )
    # Validation rows may simply be harder, which shows from the start.
    harder = max(1, float(run.rows[0, 2]) / run.start) if run.start else 1
    apart = level / harder > 2 * run.training + max(4 * run.notable, 0.1 * run.guessing) and (
        curve.fall < 0.1 * level or run.training < run.notable
    )
    if not (risen or apart):
        return None
    if run.narrowed_gap:
        message = f"{narrowing(run)}, but validation loss was lower at epoch {best_epoch:,}."
        message = message if risen else f"{narrowing(run)}, which is still wide."
    elif risen:
        message = (
            f"Validation loss was lowest at epoch {best_epoch:,} ({figure(best)}) and has risen to "
            f"{figure(run.validation)}, while training loss fell to {figure(run.training)}."
        )
    else:
        message = (
            f"Training loss is down to {figure(run.training)}, but validation loss is "
            f"{figure(run.validation)}. Much of what the model has learned holds for its training rows alone."
        )
    return verdict(
        "overfitting",
        message,
        remedies.rewind(run) if risen else None,
        remedies.dropout(run) or remedies.l2(run),
        remedies.more_data(run),
        remedies.l2(run) if remedies.dropout(run) else None,
    )


def underfitting(run: Reading) -> Diagnosis | None:
    if not run.fits_poorly:
        return None
    if not run.stalled:
        return cut_short(run) if run.stopped_early and run.pace >= SLOW_PACE else None
    restraints, spare = remedies.restraints(run), remedies.spare_columns(run)
    features, capacity = remedies.more_features(run), remedies.more_capacity(run)
    offers: list[Remedy | None]
    if run.unscaled:
        cause, offers = f"It is hard to learn from {raw_numbers(run)}.", [remedies.standardize(run)]
    elif run.spec.init == "zeros" and run.spec.hidden:
        cause, offers = "Weights that start at zero pass back no gradient.", [remedies.random_start()]
    elif restraints and (run.bends or not features):
        name, value = next(iter(restraints.items()))
        cause = f"{RESTRAINTS[name]} of {setting(value)} may be holding the model back."
        offers = [remedies.loosen(run), spare, features if run.bends else capacity]
    elif spare:
        cause, offers = "The features leave out part of the data.", [spare, features]
    elif not run.bends:
        cause, offers = "A linear model cannot bend to the pattern with these features.", [features, capacity]
    else:
        cause = "The network is too simple for the pattern, or stuck on a plateau."
        offers = [remedies.more_patience(run), features, capacity, remedies.adam(run)]
    allowed = f"about {figure(run.achievable)}" if run.achievable > 2 * run.notable else "nearly 0"
    message = f"Training loss has settled at {figure(run.training)}, though this data allows {allowed}."
    return verdict("underfitting", f"{message} {cause}", *offers)


def cut_short(run: Reading) -> Diagnosis:
    """Early stopping left a poor loss, before the training curve had shown where it was going."""
    stopped = (
        f"Early stopping went back to epoch {run.trainer.best_epoch:,}, where training loss is still "
        f"{figure(run.training)}"
    )
    if run.training_trend.level < run.training - run.notable:
        message = f"{stopped}. After that, training loss fell but validation loss did not."
        return verdict("overfitting", message, remedies.more_data(run))
    message = f"{stopped}. It may have given up on a plateau, before the model found the pattern."
    offers = (
        remedies.loosen,
        remedies.more_patience,
        remedies.spare_columns,
        remedies.more_features,
        remedies.more_capacity,
    )
    return verdict("underfitting", message, *(offer(run) for offer in offers))


def slow(run: Reading) -> Diagnosis | None:
    if run.pace >= SLOW_PACE or not run.fits_poorly:
        return None
    fall, to_go = run.training_trend.fall, run.training - run.achievable
    # Progress slackens as the loss falls, so expect half of the present pace.
    arriving = fall / 2 * max(1, PATIENT_EPOCHS / max(run.span, 1)) > to_go
    past_halfway = fall > run.notable and 2 * to_go < min(run.at_change, run.guessing) - run.achievable
    if (arriving or past_halfway) and not run.stopped_early:
        return None
    before, now = figure(run.at_change), figure(run.training)
    moved = f"has not moved from {now}" if before == now else f"has only gone from {before} to {now}"
    if run.training < run.at_change / 2:
        moved = f"has gone from {before} to {now} and slowed to a crawl"
    when = f"Since epoch {run.since:,}" if run.since else f"In {counted(run.span, 'epoch')}"
    steps = f" and {counted(run.steps_per_epoch, 'step')} an epoch" if run.steps_per_epoch < 5 else ""
    return verdict(
        "slow",
        f"{when}, training loss {moved}. With a {rate(run)}{steps}, the weights barely move.",
        remedies.standardize(run),
        remedies.higher_rate(run),
        remedies.smaller_batches(run),
    )


def learning(run: Reading) -> Diagnosis | None:
    if run.stopped_early:
        return None
    training, validation = run.training_trend.fall, run.validation_trend.fall
    if run.narrowed_gap and validation > 2 * run.notable:
        return verdict("learning", f"{narrowing(run)}, and validation loss is still falling.")
    if min(training, validation) <= 2 * run.notable and not run.fits_poorly:
        return None
    if training > run.notable and run.training < run.at_change:
        since = (
            f"since the change at epoch {run.since:,}" if run.since else f"in {counted(run.epoch, 'epoch')}"
        )
        fallen = f"Training loss has fallen from {figure(run.at_change)} to {figure(run.training)} {since}"
        return verdict("learning", f"{fallen}, and is still going down. Keep training.")
    return verdict("learning", f"{losses(run)}. Progress is slow for now, but there is room to improve.")


def good_fit(run: Reading) -> Diagnosis:
    against = f"{losses(run)}, against {figure(run.guessing)} for guessing."
    if run.stopped_early:
        message = f"Early stopping went back to epoch {run.trainer.best_epoch:,}, the best. {losses(run)}."
    elif run.validation is None:
        message = f"{against} With no validation rows, overfitting would not show."
    elif run.narrowed_gap:
        message = f"{narrowing(run)}. Validation loss is now {figure(run.validation)}."
    elif run.validation > 1.5 * run.training + 3 * run.notable:
        message = (
            f"{losses(run)}. Keep an eye on that gap: if validation loss climbs, the model is overfitting."
        )
    elif run.training <= 2.5 * run.notable or run.achievable <= 2.5 * run.notable:
        message = f"{against} The model has found the pattern."
    elif run.training > 0.9 * run.guessing:
        message = (
            f"{losses(run)}, much like guessing. Similar rows disagree, so there may be little to learn."
        )
    elif run.validation > 1.5 * run.training + run.notable:
        message = f"{losses(run)}. With a gap that wide, fewer features or more rows might do better."
    else:
        limit = "the noise in this data allows" if run.spec.noise else "this data seems to allow"
        message = f"{losses(run)}, about as low as {limit}."
    return verdict("good_fit", message)

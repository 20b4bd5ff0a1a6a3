"""The order in which a run is examined."""

from descent_lab.engine.diagnosis import faults, progress
from descent_lab.engine.diagnosis.reading import Reading
from descent_lab.engine.diagnosis.verdict import Diagnosis
from descent_lab.engine.trainer import Trainer

# The first rule that recognises the run gives the verdict. A run that none recognises is a good fit.
RULES = (
    faults.diverged,
    faults.symmetric,
    progress.too_early,
    faults.dead_units,
    faults.unstable,
    progress.overfitting,
    progress.underfitting,
    progress.slow,
    progress.learning,
)


def diagnose(trainer: Trainer) -> Diagnosis:
    """A pure function of the run at its present moment. It reads no test rows."""
    run = Reading(trainer)
    for rule in RULES:
        if diagnosis := rule(run):
            return diagnosis
    return progress.good_fit(run)

"""Numbers as a person would write them, and phrases that several messages share."""

import numpy as np

from descent_lab.engine.diagnosis.reading import Reading


def figure(value: float) -> str:
    """A loss, to about three digits."""
    if value >= 1e15 or 0 < value < 1e-6:
        return f"{value:.1e}"
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if value >= size * 0.9995:
            return f"{rounded(value / size):g} {name}"
    if value < 0.001:
        return setting(float(f"{value:.1g}"))
    return f"{value:,.{3 if value < 10 else 1 if value < 100 else 0}f}"


def rounded(value: float) -> float:
    """A setting without the dust that arithmetic leaves: 0.3 / 10 is 0.03."""
    return float(f"{value:.3g}")


def setting(value: float) -> str:
    if 1e-6 <= value < 1e7:
        return np.format_float_positional(rounded(value), trim="-")
    return f"{value:.3g}"


def losses(run: Reading) -> str:
    validation = "" if run.validation is None else f" and validation loss {figure(run.validation)}"
    return f"Training loss is {figure(run.training)}{validation}"


def rate(run: Reading) -> str:
    return f"learning rate of {setting(run.spec.learning_rate)}"


def raw_numbers(run: Reading) -> str:
    return f"unscaled numbers as big as {figure(run.largest_number)}"


def narrowing(run: Reading) -> str:
    before, now = run.narrowed_gap or (0, 0)
    return (
        f"Since the change at epoch {run.since:,}, the gap between validation and training loss has "
        f"narrowed from {figure(before)} to {figure(now)}"
    )

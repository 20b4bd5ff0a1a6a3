"""Numbers as a person would write them."""

import numpy as np


def figure(value: float) -> str:
    """A loss, to three significant digits."""
    for size, name in ((1e15, ""), (1e12, " trillion"), (1e9, " billion"), (1e6, " million")):
        if value >= size * 0.9995:
            return f"{value / size:.3g}{name}" if name else f"{value:.1e}"
    if value >= 100:
        return f"{value:,.0f}"
    return f"{value:.3f}" if value >= 0.001 else f"{value:.1g}"


def rounded(value: float) -> float:
    """A setting without the dust that arithmetic leaves: 0.3 / 10 is 0.03."""
    return float(f"{value:.3g}")


def setting(value: float) -> str:
    if 1e-5 <= value < 1e7:
        return np.format_float_positional(rounded(value), trim="-")
    return f"{value:.3g}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

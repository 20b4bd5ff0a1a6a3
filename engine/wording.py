"""Pieces of the sentences in notes, refusals, diagnoses and reports."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    words = " ".join(text[:200].split())
    return f"'{words}'" if len(words) <= 60 else f"'{words[:57]}...'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[str], most: int = 5) -> str:
    shown = list(items) if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """For example "line 4", "lines 1 to 4" or "lines 2 and 9"."""
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{noun}s {numbers[0]} to {numbers[-1]}"
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listed([str(number) for number in numbers])}"


def number_text(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def figure_text(number: float) -> str:
    """Four digits, or every digit of a large whole part."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e12 else f"{number:.4g}"

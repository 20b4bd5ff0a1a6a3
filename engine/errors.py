"""The one error that means "the input was wrong", wherever the input came from."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

# What people and other libraries call a spec's fields. By spelling alone, `lr` would be nearest to `l2`.
EVERYDAY_NAMES = {
    **dict.fromkeys(("lr", "eta", "rate", "step_size"), "learning_rate"),
    **dict.fromkeys(("bs", "minibatch"), "batch_size"),
    **dict.fromkeys(("layers", "units", "neurons", "hidden_layer_sizes"), "hidden"),
    **dict.fromkeys(("opt", "solver"), "optimizer"),
    **dict.fromkeys(("wd", "weight_decay", "lambda", "reg", "regularization"), "l2"),
    **dict.fromkeys(("iters", "iterations", "max_iter"), "epochs"),
    **dict.fromkeys(("n", "rows"), "samples"),
    **dict.fromkeys(("y", "label"), "target"),
    "act": "activation",
    "early_stopping": "patience",
    "random_state": "seed",
}


class InputError(ValueError):
    """Names the field at fault and the cause. `position` is the offending character of a formula."""

    def __init__(self, field: str, cause: str, position: int | None = None) -> None:
        super().__init__(field, cause, position)
        self.field = field
        self.cause = cause
        self.position = position

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause

    @classmethod
    def from_pydantic(cls, fault: Mapping[str, Any], skip: int = 0) -> "InputError":
        """Restate one of pydantic's errors, without the value: it may be huge, or not valid JSON."""
        path = [str(part)[:60] for part in fault["loc"][skip:]]
        inner = fault.get("ctx", {}).get("error")
        if isinstance(inner, InputError):
            return cls(".".join(filter(None, [*path, inner.field])), inner.cause, inner.position)
        cause = str(inner) if isinstance(inner, ValueError) else f"{fault['msg']}."
        return cls(".".join(path), cause.replace("a valid tuple", "a list"))


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `kind`, and point to the nearest one that is."""
    by_lower_case = {option.lower(): option for option in known}
    shown = name[:60]
    meant = EVERYDAY_NAMES.get(shown.lower(), "")
    sought = meant if meant and meant in by_lower_case else shown.lower()
    nearest = get_close_matches(sought, by_lower_case, n=1, cutoff=0)
    hint = f" The nearest is '{by_lower_case[nearest[0]]}'." if nearest else ""
    return f"There is no {kind} called '{shown}'.{hint}"

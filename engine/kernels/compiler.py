"""How the kernels are compiled and where the machine code is kept."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast
from unittest.mock import patch

import numba
from numba.core.codegen import get_host_cpu_features
from numba.extending import register_jitable
from platformdirs import user_cache_path

from descent_lab.engine.limits import MAX_CLASSES, MAX_UNITS

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counting.
OPTIONS = {"error_model": "numpy", "_nrt": False}
INTERNAL = {**OPTIONS, "no_cfunc_wrapper": True}
WIDEST = max(MAX_UNITS, MAX_CLASSES)  # The kernels keep room for a layer of this many units.
# AVX-512's registers hold 32 sets of lanes, and other processors' hold 8 or fewer.
ROOMY = "+avx512f" in (numba.config.CPU_FEATURES or get_host_cpu_features())


def cache_folder() -> Path:
    """Numba notices edits to a kernel's own file only, so name the folder after all that is compiled."""
    engine = Path(__file__).parents[1]
    sources = [*sorted(engine.glob("kernels/*.py")), engine / "activations.py", engine / "optimizers.py"]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources) + b"%d" % WIDEST).hexdigest()
    return Path(os.environ.get("DESCENT_LAB_CACHE_DIR") or user_cache_path("descent-lab")) / digest[:16]


CACHE_FOLDER = cache_folder()


def kernel(function: Function) -> Function:
    """A function that Python calls. Other threads run meanwhile."""
    with patch.object(numba.config, "CACHE_DIR", str(CACHE_FOLDER)):
        return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))


def unchecked(function: Function) -> Function:
    """For a caller whose arguments always have the same types. Checking them costs as much as a small epoch."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            compiled = cast(Any, function).compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(Function, call)


def inline(function: Function) -> Function:
    """A function that kernels call, compiled into its caller."""
    return cast(Function, register_jitable(forceinline=True, **INTERNAL)(function))


def pasted(function: Function) -> Function:
    """As `inline`, but never compiled alone. That is quicker for a long function, and lets one return a view."""
    # What Numba looks for in a function made with `inline="always"`, which Python could not run uncompiled.
    vars(function).update(targetoptions={"inline": "always"}, py_func=function)
    return inline(function)


def shared(function: Function) -> Function:
    """A function that kernels call, too long to be worth a copy in each."""
    return cast(Function, register_jitable(**INTERNAL)(function))


def switch(functions: Iterable[Callable[..., Any]]) -> Callable[..., Any]:
    """Make `f(index, arguments)`, which calls the function at that index with that tuple."""
    head, *tail = functions
    first = inline(head)
    if not tail:
        return inline(lambda _, arguments: first(*arguments))
    others = switch(tail)
    return inline(lambda index, arguments: first(*arguments) if index == 0 else others(index - 1, arguments))

"""How long the command line takes, from start to exit, with the kernels already compiled."""

import subprocess
from collections.abc import Iterator
from functools import partial

from benchmarks.figures import Figure, best_seconds
from benchmarks.serving import COMMAND

TARGETS = {
    "--help": 0.3,
    "train --help": None,
    "train": 2,
    "train --samples 4000": None,
    "sweep --preset l2": None,
}


def measure() -> Iterator[Figure]:
    for arguments, target in TARGETS.items():
        call = partial(subprocess.run, [COMMAND, *arguments.split()], check=True, capture_output=True)
        yield Figure(f"descent-lab {arguments}", best_seconds(call), "s", at_most=target)

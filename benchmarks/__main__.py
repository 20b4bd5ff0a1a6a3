"""`python -m benchmarks [NAME...]` runs each module here that has a `measure()`. Exits 1 if a target is missed."""

import importlib
import pkgutil
import sys
from pathlib import Path

from descent_lab.engine.warmup import warm_up

warm_up()
asked = sys.argv[1:]
everything = [
    module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"
]
missed = False
for name in asked or everything:
    module = importlib.import_module(f"benchmarks.{name}")
    if asked or not getattr(module, "ON_REQUEST", False):
        for figure in getattr(module, "measure", list)():
            print(figure, flush=True)
            missed |= not figure.met
sys.exit(missed)

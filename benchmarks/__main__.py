"""`python -m benchmarks [NAME...]` runs each module here that has a `measure()`. Exits 1 if a target is missed."""

import importlib
import pkgutil
import sys
from pathlib import Path

from descent_lab.engine.warmup import warm_up

warm_up()
names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
missed = False
for name in names:
    if name != "__main__":
        for figure in getattr(importlib.import_module(f"benchmarks.{name}"), "measure", list)():
            print(figure, flush=True)
            missed |= not figure.met
sys.exit(missed)

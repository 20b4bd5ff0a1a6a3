"""Speed targets, measured on demand: `python -m benchmarks`."""

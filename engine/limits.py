"""The largest jobs that the engine accepts. docs/reference.md lists them for users."""

MAX_LAYERS = 12
MAX_UNITS = 256
MAX_ROWS = 500_000
MAX_EPOCHS = 1_000_000
MAX_FEATURES = 256
MAX_CELLS = 50_000_000  # Rows x features.
MAX_SLOTS = 1_000_000  # In one feature.
MAX_PARAMETERS = 2_000_000
MAX_CLASSES = 100
MAX_FORMULA_LENGTH = 1_000
MAX_NESTING = 20
MAX_CHANGES = 5_000
MAX_DRAWN = 2_000
MAX_SEED = 2**32 - 1

# Work is counted in multiply-adds (see Network.forward_work). One core does roughly this many a second.
WORK_PER_SECOND = 3e10
MAX_WORK = 1e13

MAX_SWEEP_CELLS = 1_000
MAX_SWEEP_RUNS = 20_000
MAX_SWEEP_WORK = 3e13
MAX_SWEEP_LISTING = 20_000_000  # Characters of varied values, summed over the runs.

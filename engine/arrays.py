"""Short names for the array types that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]
Indices = NDArray[np.uint32]

# A short run of floats worked on together: a NumPy array in Python, a vector register in a kernel.
Lanes = NDArray[np.floating[Any]]

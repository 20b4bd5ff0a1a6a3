"""The inner loop (forward, backward, update), compiled by Numba from plain Python. Start at loop.py."""

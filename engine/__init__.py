"""The NumPy core: data, features, network, optimizers and trainer. It imports nothing of the web."""

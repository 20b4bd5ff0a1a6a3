"""Model-labelled set-ups: what each should be diagnosed as, reasoned from its settings alone."""

ADAM = {"optimizer": "adam", "learning_rate": 0.01}
BIG = {"hidden": [32, 32], "activation": "relu", "optimizer": "adam", "learning_rate": 0.003}
LINEAR = {"hidden": []}
SQUARES = ["x1", "x2", "x1^2", "x2^2"]
NO_VALIDATION = {"split": [1, 0, 0]}


def on(datasets, **fields):
    return [{"dataset": dataset, **fields} for dataset in datasets.split()]


SETUPS = {
    # Too few epochs for a curve to have a shape.
    "too_early": [
        *on("xor wave penguins", epochs=0),
        *on("circle bumps sacramento", epochs=1),
        *on("spiral moons rings tictactoe", epochs=2),
    ],
    # A model that can do the job, at a workable rate, stopped on its way down.
    "learning": [
        *on("xor circle", epochs=15),
        *on("rings", epochs=30),
        *on("blobs plane line penguins", epochs=10, learning_rate=0.003),
        *on("wave", epochs=12),
        *on("circle xor", epochs=25, optimizer="adam", learning_rate=0.002),
        *on("spiral", epochs=40, **BIG),
        *on("bumps", epochs=12, **BIG),
    ],
    # Enough capacity and time, and either no noise or too many rows to memorise it.
    "good_fit": [
        *on("xor circle blobs plane line wave penguins"),
        *on("moons rings", **ADAM, epochs=150),
        *on("blobs plane line penguins", **LINEAR),
        *on("xor", **LINEAR, features=["x1*x2"]),
        *on("circle", **LINEAR, features=SQUARES),
        *on("xor circle moons blobs plane", noise=0.5, samples=2000, epochs=100),
        *on("line wave", noise=0.8, samples=1000),
        *on("blobs", **LINEAR, noise=0.8),
        *on("xor circle", **NO_VALIDATION),
        *on("line plane", loss="mae", learning_rate=0.003),
        *on("circle", loss="mse", learning_rate=0.3),
        *on("xor circle", noise=0.3, **ADAM, patience=30, samples=1000),
        *on("ames", epochs=100, learning_rate=0.01),
    ],
    # Far more weights than rows, noisy targets, and time to memorise them.
    "overfitting": [
        *on("xor circle moons blobs rings spiral", **BIG, noise=0.5, samples=120, epochs=500),
        *on("plane bumps", **BIG, noise=0.6, samples=120, epochs=800),
        *on("xor circle moons", hidden=[8, 8], **ADAM, noise=0.4, samples=200, epochs=600),
        *on("sacramento ames", **BIG, samples=120, epochs=600),
        *on("xor", hidden=[16, 16], learning_rate=0.1, noise=0.5, samples=100, epochs=2500),
        *on("wave", **BIG, noise=0.8, samples=40, epochs=3000),
    ],
    # The model cannot express the pattern, or a penalty forbids it.
    "underfitting": [
        *on("xor circle spiral rings bumps wave moons tictactoe", **LINEAR),
        *on("xor circle wave", activation="linear"),
        *on("xor circle spiral", hidden=[1]),
        *on("xor circle plane", l2=1),
        *on("xor moons", l1=0.3),
        *on("xor plane", features=["x1"]),
        *on("circle", **LINEAR, **NO_VALIDATION),
        *on("xor", **LINEAR, noise=0.25),
        *on("wave", **LINEAR, loss="mae", learning_rate=0.01),
    ],
    # Hundreds of times below a workable rate.
    "slow": [
        *on("xor circle blobs plane wave penguins sacramento", learning_rate=1e-5, epochs=100),
        *on("xor rings spiral", learning_rate=1e-4),
        *on("line", **LINEAR, learning_rate=1e-5),
        *on("circle moons", optimizer="adam", learning_rate=1e-6),
        *on("xor", learning_rate=0.001, batch_size=1000),
    ],
    # Steps far too long, where bounded units or bounded gradients keep the loss finite.
    "unstable": [
        *on("spiral xor circle rings", learning_rate=10, noise=0.2, epochs=100),
        *on("moons circle wave bumps", optimizer="adam", learning_rate=1, noise=0.3, epochs=100),
        *on("line plane sacramento", loss="mae", learning_rate=1, epochs=100),
        *on("xor", learning_rate=1, batch_size=1, noise=0.3, epochs=100),
        *on("circle", noise=0.3, epochs=160, changes=[{"epoch": 100, "learning_rate": 10}]),
    ],
    # Squared error with a step past 2 / curvature grows without bound.
    "diverged": [
        *on("line plane sacramento", **LINEAR, learning_rate=3),
        *on("wave bumps", learning_rate=10),
        *on("plane ames", activation="relu", learning_rate=3),
        *on("sacramento ames", **LINEAR, standardize=False),
        *on("plane", **LINEAR, features=SQUARES, standardize=False),
        *on("wave", changes=[{"epoch": 50, "learning_rate": 3}]),
        *on("xor", learning_rate=3, l2=1),
    ],
    # Adam's first steps move every weight by the whole rate, which throws ReLUs below zero for good.
    "dead_units": [
        *on(
            "xor circle spiral rings wave bumps",
            activation="relu",
            optimizer="adam",
            learning_rate=3,
            epochs=60,
        ),
        *on(
            "moons spiral",
            activation="relu",
            hidden=[4, 4, 4],
            optimizer="rmsprop",
            learning_rate=3,
            epochs=60,
        ),
        *on("circle spiral", activation="relu", optimizer="momentum", learning_rate=3, epochs=60),
    ],
    # Units that start equal get equal gradients.
    "symmetric": [
        *on("xor circle wave penguins", init="zeros", epochs=50),
        *on("moons bumps", init="zeros", activation="sigmoid", epochs=100),
        *on("spiral plane", init="zeros", activation="relu", epochs=50),
        *on("rings sacramento", init="zeros", activation="sigmoid", **ADAM, epochs=50),
    ],
}

# Labelled in the same way once the rules were fixed, with settings that the first list does not have.
FRESH_SETUPS = {
    "too_early": [*on("ames line", epochs=3), *on("blobs plane", epochs=1, **ADAM)],
    "learning": [
        *on("moons penguins", epochs=8, activation="relu", learning_rate=0.01),
        *on("circle rings", epochs=40, activation="leaky_relu", learning_rate=0.01),
        *on("wave bumps", epochs=10, optimizer="rmsprop", learning_rate=0.003),
    ],
    "good_fit": [
        *on("xor rings circle", hidden=[8], activation="relu", optimizer="momentum", learning_rate=0.01),
        *on("spiral bumps", **BIG, samples=2000, epochs=150),
        *on("rings bumps", hidden=[12, 12], **ADAM, noise=0.35, samples=3000, epochs=60, batch_size=50),
        *on("wave", **LINEAR, features=["sin(0.8*x1)", "cos(0.8*x1)"]),
        *on("moons blobs", noise=0.3, **ADAM, l2=0.002),
    ],
    "overfitting": [
        *on(
            "moons rings xor",
            hidden=[20, 20],
            optimizer="rmsprop",
            learning_rate=0.01,
            noise=0.35,
            samples=150,
        ),
        *on("tictactoe", **BIG, samples=200),
        *on("sacramento", **LINEAR, features=["bin(latitude,25)*bin(longitude,25)", "bin(sqft,80)"], **ADAM),
        *on("line bumps", hidden=[32, 32], activation="sin", **ADAM, noise=0.7, samples=50, epochs=2000),
    ],
    "underfitting": [
        *on("rings bumps wave", hidden=[1], **ADAM),
        *on("circle spiral", hidden=[8, 8], activation="linear", **ADAM),
        *on("wave penguins", activation="relu", l1=0.5),
        *on("circle ames", **LINEAR, l2=3),
    ],
    "slow": [
        *on("moons bumps ames", optimizer="momentum", learning_rate=2e-6),
        *on("rings tictactoe", optimizer="rmsprop", learning_rate=3e-6, activation="relu"),
        *on("circle", learning_rate=0.0003, epochs=60),
    ],
    "unstable": [
        *on("rings spiral plane", optimizer="rmsprop", learning_rate=0.5, noise=0.2),
        *on("xor moons", activation="sin", learning_rate=3),
        *on("xor", **LINEAR, learning_rate=10),
    ],
    "diverged": [
        *on("line ames", optimizer="momentum", learning_rate=5),
        *on("bumps wave", activation="leaky_relu", learning_rate=2),
    ],
    "dead_units": [
        *on("xor bumps tictactoe", activation="relu", hidden=[3, 3], optimizer="adam", learning_rate=2),
        *on("circle wave", activation="relu", hidden=[5, 5, 3], optimizer="rmsprop", learning_rate=1),
    ],
    "symmetric": [
        *on("blobs line", init="zeros", activation="sigmoid", hidden=[5]),
        *on("xor ames", init="zeros", activation="leaky_relu", **ADAM, epochs=20),
    ],
}

"""A TensorFlow Playground link as a spec that teaches the same point. The link is parsed, never fetched.

That tool descends E = (output - target)^2 / 2 + rate * (|w| or w^2 / 2), by plain SGD on unscaled features.

For regression E is half of our objective, so half the learning rate takes the very same steps.
For classes its output is tanh(z) = 2p - 1, where p = sigmoid(2z). The slope of E in that logit is
4p(1 - p)(p - y): the slope of log loss wherever the model is unsure. So the rate carries over as it is.
"""

import math
import re
import zlib
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

from pydantic import BaseModel, Field

from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import Spec

PATTERNS = {"circle": "circle", "xor": "xor", "gauss": "blobs", "spiral": "spiral"}
SURFACES = {"reg-plane": "plane", "reg-gauss": "bumps"}
FEATURES = {
    "x": "x1",
    "y": "x2",
    "xTimesY": "x1*x2",
    "xSquared": "x1^2",
    "ySquared": "x2^2",
    "sinX": "sin(x1)",
    "sinY": "sin(x2)",
}
# What each `..._hide` key hides on our page. The two for regularization are in `hidden_penalties`.
CONTROLS = {
    "playButton": ("train", "speed"),
    "stepButton": ("step",),
    "resetButton": ("reset",),
    "learningRate": ("learning_rate",),
    "activation": ("activation",),
    "dataset": ("dataset",),
    "percTrainData": ("split",),
    "noise": ("noise",),
    "batchSize": ("batch_size",),
    "numHiddenLayers": ("layers",),
    "discretize": ("hard",),
}
# The key behind each field that a link can put out of range.
KEYS = {
    "noise": "noise",
    "split": "percTrainData",
    "hidden": "networkShape",
    "learning_rate": "learningRate",
    "batch_size": "batchSize",
    "l1": "regularizationRate",
    "l2": "regularizationRate",
}
NO_EFFECT = {"showTestData", "hideText", "collectStats", "cosX", "cosY", "tutorial"}
SPIRAL_NOISE = 0.4  # Its noise moves a spiral's points 1 / 2.5 as far as ours does.


class Converted(BaseModel):
    spec: Spec = Field(description="Ready for POST /api/runs.")
    hidden_controls: list[str] = Field(description="The page's controls that the link hides.")
    hard_boundary: bool = Field(description="Whether the map shows only which class wins.")
    cut_short: bool = Field(description="Whether the link ends in the middle of a setting.")
    notes: list[str] = Field(description="What differs from the original.")


class Link:
    """A link's settings. Reading one marks it as understood, and notes anything odd about it."""

    def __init__(self, url: str) -> None:
        before, _, fragment = url.strip().replace("&amp;", "&").partition("#")
        if not fragment and not re.search("[/?]", before):  # Only what follows the # was given.
            fragment = before
        pairs = [part.partition("=") for part in unquote(fragment).split("&") if part]
        self.values = {key.strip(): value.strip() for key, sign, value in pairs if sign}
        self.last = pairs[-1][0].strip() if pairs else ""
        self.cut_short = bool(self.values) and self.last not in self.values
        self.is_its_own = "playground.tensorflow.org" in before.lower()
        self.understood = set(NO_EFFECT)
        self.notes: list[str] = []

    def text(self, key: str) -> str:
        self.understood.add(key)
        return self.values.get(key, "")

    def choice(self, key: str, options: Collection[str], default: str) -> str:
        text = self.text(key)
        if text in options:
            return text
        if key == self.last and (begun := [option for option in options if option.startswith(text)]):
            self.cut_short = True
            return begun[0] if len(begun) == 1 else default
        if text:
            self.notes.append(f"'{text[:40]}' is not a known value for {key}, so {default} is used.")
        return default

    def switch(self, key: str, default: bool = False) -> bool:
        return self.choice(key, ("true", "false"), str(default).lower()) == "true"

    def number(self, key: str, default: float) -> float:
        text = self.text(key)
        self.cut_short |= key == self.last and (not text or text.endswith("."))
        return read_number(key, text) if text and not (key == self.last and text == "0.") else default

    def shape(self) -> list[float]:
        text = self.text("networkShape")
        self.cut_short |= self.last == "networkShape" and text.endswith(",")
        sizes = [read_number("networkShape", size) for size in text.split(",") if size]
        return sizes if "networkShape" in self.values else [4, 2]

    def seed(self) -> int:
        """Its seeds are any text, and usually five decimals."""
        text = self.text("seed")
        digits = re.fullmatch(r"(?:0\.)?([0-9]{1,9})", text)
        return int(digits[1]) if digits else zlib.crc32(text.encode(errors="replace"))

    def hides(self, control: str) -> bool:
        return self.switch(f"{control}_hide")


def read_number(key: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError("url", f"The link's {key} is '{text[:40]}', which is not a number.")
    return number


def convert(url: str) -> Converted:
    link = Link(url)
    regression = link.choice("problem", ("classification", "regression"), "classification") == "regression"
    penalty = link.choice("regularization", ("none", "L1", "L2"), "none")
    fields = data_fields(link, regression) | model_fields(link) | step_fields(link, regression, penalty)
    fields["standardize"] = would_saturate(fields)
    if fields["standardize"]:
        link.notes.append(
            "It leaves features unscaled. Here raw squares jam the hidden units from some starts, "
            "so Standardize is on. It is under More settings."
        )
    fields["init"] = "zeros" if link.switch("initZero") else "random" if fields["standardize"] else "uniform"
    hidden, hard = hidden_controls(link, penalty), link.switch("discretize")
    if not link.is_its_own and link.understood.isdisjoint(link.values):
        raise InputError("url", "This is not a TensorFlow Playground link: it has none of its settings.")
    if unknown := [key[:40] for key in link.values if key not in link.understood]:
        link.notes.append(f"Left out, as there is no such setting: {', '.join(unknown[:12])}.")
    if link.cut_short:
        link.notes.insert(0, f"The link is cut short at '{link.last[:40]}'. The rest takes its defaults.")
    try:
        spec = Spec.parse(fields)
    except InputError as error:
        key = KEYS[error.field.partition(".")[0]]
        raise InputError("url", f"The link's {key} is out of range. {error}") from None
    return Converted(
        spec=spec, hidden_controls=hidden, hard_boundary=hard, cut_short=link.cut_short, notes=link.notes
    )


def data_fields(link: Link, regression: bool) -> dict[str, Any]:
    pattern = PATTERNS[link.choice("dataset", PATTERNS, "circle")]
    surface = SURFACES[link.choice("regDataset", SURFACES, "reg-plane")]
    dataset = surface if regression else pattern
    noise, training = link.number("noise", 0) / 100, link.number("percTrainData", 50) / 100
    link.notes += [
        "Its “test” rows are called validation rows here. No rows are sealed for a final test; "
        "change the split to seal some.",
        "The rows and the starting weights are drawn afresh, so the picture is alike but not identical.",
    ]
    if dataset == "spiral" and noise:
        link.notes.append(
            f"Its noise of {noise:.0%} blurs the spiral as much as {SPIRAL_NOISE * noise:.0%} does here."
        )
        noise *= SPIRAL_NOISE
    return {
        "dataset": dataset,
        "samples": 1200 if regression else 500,
        "noise": round(noise, 9),
        "split": [round(training, 9), round(1 - training, 9), 0],
        "seed": link.seed(),
    }


def model_fields(link: Link) -> dict[str, Any]:
    features = [name for key, name in FEATURES.items() if link.switch(key, key in ("x", "y"))]
    # There, a hidden feature is also taken out of the model.
    if removed := [name for key, name in FEATURES.items() if link.hides(key)]:
        features = [name for name in features if name not in removed]
        link.notes.append(f"It hides {', '.join(removed)}. Here they are switched off, but still on offer.")
    if not features:
        link.notes.append("It has every feature switched off. A model here needs one, so x1 is on.")
    return {
        "features": features or ["x1"],
        "hidden": link.shape(),
        "activation": link.choice("activation", ("tanh", "relu", "sigmoid", "linear"), "tanh"),
    }


def step_fields(link: Link, regression: bool, penalty: str) -> dict[str, Any]:
    rate, strength = link.number("learningRate", 0.03), link.number("regularizationRate", 0)
    factor = 2 if regression else 1  # Our objective, over its own.
    l1 = factor * strength if penalty == "L1" else 0
    l2 = factor * strength / 2 if penalty == "L2" else 0
    link.notes.append(
        f"It halves the squared error. Here the loss reads twice as high, so its learning rate of {rate:g} "
        f"becomes {rate / 2:g}, which takes the same steps. Halve any other rate that the exercise names."
        if regression
        else "It scores classes by squared error through a tanh. Here the loss is log loss, which learns at "
        "a like pace with the same rate, but reads higher: guessing scores 0.69, against its 0.5."
    )
    if (ours := l1 or l2) and ours != strength:
        link.notes.append(f"Its {penalty} rate of {strength:g} weighs as much as {ours:g} does here.")
    if l1:
        link.notes.append("There, a weight that L1 drives to zero stays zero. Here it can come back.")
    return {
        "loss": "mse" if regression else "log",
        "optimizer": "sgd",
        "learning_rate": rate / factor,
        "batch_size": link.number("batchSize", 10),
        "l1": l1,
        "l2": l2,
    }


def would_saturate(fields: dict[str, Any]) -> bool:
    """Products reach 30, which pins a bounded unit at its limit unless a penalty shrinks its weights."""
    bounded = fields["hidden"] and fields["activation"] in ("tanh", "sigmoid") and fields["loss"] == "log"
    products = {"x1*x2", "x1^2", "x2^2"}.intersection(fields["features"])
    return bool(bounded and products and not (fields["l1"] or fields["l2"]))


def hidden_controls(link: Link, penalty: str) -> list[str]:
    hidden = [control for key, controls in CONTROLS.items() if link.hides(key) for control in controls]
    hidden += hidden_penalties(link, penalty)
    if link.hides("problem") and "dataset" not in hidden:
        link.notes.append("It hides the problem type. Here that follows the dataset, which can be changed.")
    if link.hides("showTestData"):
        link.notes.append("It hides “Show test data”. Here validation rows are always drawn, as rings.")
    return hidden


def hidden_penalties(link: Link, penalty: str) -> list[str]:
    """It has one control for the kind and one for the rate. We have a rate for each kind."""
    kind, rate = link.hides("regularization"), link.hides("regularizationRate")
    if rate and not kind:
        link.notes.append("It offers the kind of regularization but hides the rate. Here L1 and L2 show.")
    return [name for name in ("l1", "l2") if kind and (rate or name != penalty.lower())]

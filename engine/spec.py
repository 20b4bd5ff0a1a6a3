"""What a run is: one flat spec, and a list of timed changes to it.

Each field's range, default and help are declared here once. The page's controls, the command line's flags,
the OpenAPI schema and the reference all derive from them.
"""

import math
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    field_validator,
    model_serializer,
    model_validator,
)

from descent_lab.engine import limits
from descent_lab.engine.activations import ACTIVATIONS
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.optimizers import OPTIMIZERS
from descent_lab.engine.table import Task

if TYPE_CHECKING:
    ActivationName = str
    OptimizerName = str
else:
    ActivationName = Literal[tuple(ACTIVATIONS)]
    OptimizerName = Literal[tuple(OPTIMIZERS)]

LOSS_NAMES = {"mse": "Squared error", "mae": "Absolute error", "log": "Log loss"}


def about(title: str, description: str, *, page: dict[str, Any] | None = None, **rules: Any) -> Any:
    """`page` holds hints for the field's control: a slider's `stops`, or `labels` for its choices."""
    return Field(title=title, description=description, json_schema_extra=page and {"x-page": page}, **rules)


def ones_and_threes(lowest: int, highest: int) -> list[float]:
    return [float(f"{digit}e{power}") for power in range(lowest, highest + 1) for digit in (1, 3)][:-1]


Name = Annotated[str, Field(min_length=1, max_length=limits.MAX_FORMULA_LENGTH)]
Share = Annotated[float, Field(ge=0, le=1)]
Seed = Annotated[int, Field(ge=0, le=limits.MAX_SEED)]
Cell = float | Annotated[str, Field(max_length=limits.MAX_FORMULA_LENGTH)] | None

LearningRate = Annotated[
    float,
    about(
        "Learning rate",
        "How far each step moves the weights: too small crawls, too large overshoots.",
        gt=0,
        le=1e6,
        page={"stops": ones_and_threes(-5, 1)},
    ),
]
BatchSize = Annotated[
    int,
    about(
        "Batch size",
        "How many training rows each step looks at; more than there are means all of them.",
        ge=1,
        le=10**9,
        page={"stops": [1, 2, 3, 5, 10, 20, 32, 50, 100, 200, 500, limits.MAX_ROWS]},
    ),
]
Optimizer = Annotated[
    OptimizerName,
    about(
        "Optimizer",
        "The rule that turns a gradient into a step: plain, with momentum, or sized weight by weight.",
        page={"labels": {name: entry.label for name, entry in OPTIMIZERS.items()}},
    ),
]
Dropout = Annotated[
    float,
    about(
        "Dropout",
        "The share of hidden units silenced at random in each batch, so that none can be relied on.",
        ge=0,
        lt=1,
        page={"stops": [tenth / 10 for tenth in range(9)]},
    ),
]
PENALTY = {"ge": 0, "le": 1e6, "page": {"stops": [0, *ones_and_threes(-5, 0)]}}
L1 = Annotated[
    float,
    about("L1 penalty", "A charge on the size of each weight, which drives many to exactly zero.", **PENALTY),
]
L2 = Annotated[
    float,
    about("L2 penalty", "A charge on the square of each weight, which keeps all of them small.", **PENALTY),
]
Patience = Annotated[
    Annotated[int, Field(ge=1, le=limits.MAX_EPOCHS)] | None,
    about(
        "Early stopping",
        "Stop after this many epochs with no better validation loss, and go back to the best weights.",
        page={"stops": [None, 10, 20, 50, 100, 500]},
    ),
]


class Input(BaseModel):
    """Anything that a user sends: immutable, with no NaN, no infinity and no unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_fields_only(cls, data: Any) -> Any:
        if isinstance(data, dict):
            for name in data:
                if name not in cls.__pydantic_fields__:
                    raise InputError(str(name)[:60], unknown("field", str(name), cls.__pydantic_fields__))
        return data

    @classmethod
    def parse(cls, data: Any) -> Self:
        """Validate `data`, raising InputError for its first fault."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError.from_pydantic(error.errors()[0]) from None


class Sparse(BaseModel):
    """Its JSON leaves out the fields that were not given."""

    @model_serializer(mode="wrap")
    def _given_fields_only(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # Left without a return type, so that pydantic keeps the fields in the schema.
        return {name: value for name, value in serialize(self).items() if name in self.model_fields_set}


class DrawnRow(Input):
    """A row added by hand. It is never a test row, since its author has seen it."""

    values: dict[Name, Cell] = Field(
        max_length=limits.MAX_FEATURES, description="Cells by column, target included."
    )
    part: Literal["train", "validation"] = "train"


class Spec(Input):
    """Everything that decides a run. Fields left as null are filled in from the dataset."""

    dataset: Name = about(
        "Dataset", "The data to learn from: a built-in name, or an upload's id.", default="xor"
    )
    target: Name | None = about(
        "Predict", "The column to predict; by default the dataset's own.", default=None
    )
    task: Task | None = about(
        "Task",
        "Regression predicts a number, classification a label; by default the target decides.",
        default=None,
    )
    samples: Annotated[int, Field(ge=1, le=limits.MAX_ROWS)] | None = about(
        "Examples",
        "How many rows to generate, or to draw from a table; by default 400, or the whole table.",
        default=None,
        page={"stops": [20, 40, 60, 100, 150, 200, 300, 400, 500, 750, 1000, 2000, 5000, 10_000]},
    )
    noise: Share | None = about(
        "Noise",
        "How much chance blurs the pattern in generated data; a model that learns the blur is overfitting.",
        default=None,
        page={"stops": [step / 20 for step in range(21)]},
    )
    split: tuple[Share, Share, Share] = about(
        "Split",
        "Shares of rows to train on, to check against while tuning, and to keep sealed for a final test.",
        default=(0.5, 0.25, 0.25),
    )
    train_share: float = about(
        "Training rows used",
        "Train on only this share of the training rows; validation and test rows stay the same.",
        default=1.0,
        gt=0,
        le=1,
        page={"stops": [0.05, 0.1, 0.25, 0.5, 0.75, 1]},
    )
    drawn: tuple[DrawnRow, ...] = about(
        "Drawn rows", "Rows added by hand.", default=(), max_length=limits.MAX_DRAWN
    )
    erased: tuple[Annotated[int, Field(ge=0, lt=limits.MAX_ROWS)], ...] = about(
        "Erased rows",
        "Training or validation rows to leave out, by position in the dataset.",
        default=(),
        max_length=10 * limits.MAX_DRAWN,
    )
    features: Annotated[tuple[Name, ...], Field(max_length=limits.MAX_FEATURES)] | None = about(
        "Features",
        "Formulas fed to the network, such as x1*x2; by default every usable column.",
        default=None,
    )
    wide: tuple[Name, ...] = about(
        "Wide features",
        "Formulas wired straight to the output, beside the network.",
        default=(),
        max_length=limits.MAX_FEATURES,
    )
    standardize: bool = about(
        "Standardize",
        "Rescale numeric features and a numeric target to mean 0 and spread 1, so that one rate suits all.",
        default=True,
    )
    hidden: tuple[Annotated[int, Field(ge=1, le=limits.MAX_UNITS)], ...] = about(
        "Hidden layers",
        "Units in each hidden layer; with none, the model is linear.",
        default=(6, 4),
        max_length=limits.MAX_LAYERS,
    )
    activation: ActivationName = about(
        "Activation",
        "The bend that each hidden unit applies; without one, any stack of layers is still linear.",
        default="tanh",
        page={"labels": {name: entry.label for name, entry in ACTIVATIONS.items()}},
    )
    init: Literal["random", "zeros", "uniform"] = about(
        "Starting weights",
        "Random weights, sized to suit the layer or uniform within ±0.5, let units differ; zeros leave them alike.",
        default="random",
    )
    loss: Literal["mse", "mae", "log"] | None = about(
        "Loss",
        "How a miss is scored: squared or absolute error, or log loss for classes.",
        default=None,
        page={"labels": LOSS_NAMES},
    )
    optimizer: Optimizer = "sgd"
    learning_rate: LearningRate = 0.03
    batch_size: BatchSize = 10
    dropout: Dropout = 0.0
    l1: L1 = 0.0
    l2: L2 = 0.0
    epochs: int = about(
        "Epochs",
        "Where training stops; one epoch is one pass through the training rows.",
        default=300,
        ge=0,
        le=limits.MAX_EPOCHS,
    )
    patience: Patience = None
    seed: Seed = about("Seed", "Decides every random choice, so the same seed gives the same run.", default=0)
    data_seed: Seed | None = about(
        "Data seed", "Decides the rows and their split alone; by default it follows the seed.", default=None
    )

    @field_validator("split")
    @classmethod
    def _shares_add_up(cls, split: tuple[float, float, float]) -> tuple[float, float, float]:
        if not math.isclose(sum(split), 1, abs_tol=0.011):  # Thirds typed as 0.33 pass.
            raise ValueError(f"The three shares must add up to 1, not {sum(split):g}.")
        if split[0] == 0:
            raise ValueError("There would be no training rows. Make the first share larger than 0.")
        return split

    def but(self, **fields: Any) -> Self:
        """A checked copy with some fields replaced."""
        return self.parse({**self.model_dump(exclude_unset=True), **fields})


class Adjustment(Input, Sparse):
    """What can change while a run goes on. Only the fields that are given take effect."""

    learning_rate: LearningRate = 0.03
    batch_size: BatchSize = 10
    optimizer: Optimizer = "sgd"
    dropout: Dropout = 0.0
    l1: L1 = 0.0
    l2: L2 = 0.0
    patience: Patience = None
    weights: dict[Annotated[int, Field(ge=0)], Annotated[float, Field(ge=-1e12, le=1e12)]] = Field(
        default={},
        max_length=10_000,
        description="Hand edits: new values, by position in the parameter vector.",
    )

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in LIVE_FIELDS if name in self.model_fields_set}


LIVE_FIELDS = tuple(name for name in Adjustment.model_fields if name != "weights")

Moment = tuple[int, int]  # Epochs finished, and batches into the next.


class Change(Adjustment):
    """An adjustment, and when it is made."""

    epoch: int = Field(ge=0, le=limits.MAX_EPOCHS, description="Epochs finished before the change.")
    batch: int = Field(
        0, ge=0, le=limits.MAX_ROWS, description="Batches of the next epoch before the change."
    )

    @property
    def moment(self) -> Moment:
        return self.epoch, self.batch


Changes = Annotated[tuple[Change, ...], Field(max_length=limits.MAX_CHANGES)]


class RunMoment(Input):
    """A run, and how far into it to go."""

    spec: Spec = Field(default_factory=Spec)
    changes: Changes = ()
    epoch: int = Field(0, ge=0, le=limits.MAX_EPOCHS)
    batch: int = Field(0, ge=0, le=limits.MAX_ROWS)

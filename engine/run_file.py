"""A run as one JSON file. docs/storage.md describes the format, and which rows it may hold."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from descent_lab.engine import limits
from descent_lab.engine.encoder import Encoder
from descent_lab.engine.errors import InputError
from descent_lab.engine.kept import Kept
from descent_lab.engine.model import Model
from descent_lab.engine.network import Network
from descent_lab.engine.packed_table import Holds, PackedColumn, PackedTable, Source, fingerprint_of
from descent_lab.engine.problem import BUILT_IN
from descent_lab.engine.result import Result, Revealed
from descent_lab.engine.table import Table

FORMAT = "descent-lab-run"
VERSION = 1
MAX_BYTES = 31 * 2**20  # What a server will import.


class RunFile(BaseModel):
    format: Literal["descent-lab-run"]
    version: Literal[1]
    run: Result
    encoder: Encoder
    parameters: str = Field(description="Little-endian float32, in base64.")
    data: PackedTable | None = Field(None, description="Null for built-in data.")
    test: Revealed | None = Field(None, description="Only if it had been revealed.")

    @classmethod
    def read(cls, raw: bytes) -> Self:
        try:
            content = from_json(raw.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            cut = "EOF" in str(error)
            raise InputError(
                "", "This run file is cut short. Download it again." if cut else f"This is not JSON: {error}."
            ) from None
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise InputError("format", "This is not a run exported from Descent Lab.")
        if isinstance(version := content.get("version"), int) and version > VERSION:
            cause = f"This run file is from a newer Descent Lab: its format is {version}, and this one reads"
            raise InputError("version", f"{cause} up to {VERSION}. Upgrade to open it.")
        try:
            file = cls.model_validate(content)
            cls.model_validate_json(file.model_dump_json(exclude={"data"}))  # An infinity comes back as null.
        except ValidationError as error:
            fault = InputError.from_pydantic(error.errors()[0])
            raise InputError(fault.field, f"This run file is damaged. {fault.cause}") from None
        return file

    def open(self, table: Table | None = None) -> Kept:
        """`table` is the run's whole table, if the file lacks it and the caller has it."""
        result, data = self.run, self.data
        if (data is None) != (result.spec.dataset in BUILT_IN):
            raise InputError("data", "This run file is damaged. Its data does not go with its spec.")
        if result.status == "running":
            result = result.model_copy(update={"status": "cancelled"})
        with damage_in("run"):
            history = result.history
            if not 0 < len(history.epoch) == len(history.train_loss) == len(history.validation_loss):
                raise ValueError
            if result.spec.loss is None or result.spec.data_seed is None:
                raise ValueError
        kept = Kept(result, self._model(), data and Source(name=data.name, fingerprint=data.fingerprint))
        kept.test = self.test
        if data and data.holds == "all":
            table = data.table()
        if data and table is not None and fingerprint_of(table) != data.fingerprint:
            raise InputError("data", f"These are not the rows of '{data.name}' that the run was trained on.")
        with damage_in("data"):
            if data is None:
                # Another version may have made other rows. The model still predicts.
                with suppress(InputError):
                    kept.attach(None)
            elif table is not None:
                kept.attach(table)
            elif data.holds == "seen":
                kept.attach_seen(data.table())
        return kept

    def _model(self) -> Model:
        encoder = self.encoder
        with damage_in("encoder"):
            check_encoder(encoder)
            network = Network(self.run.spec, encoder)
        with damage_in("parameters"):
            parameters = np.frombuffer(base64.b64decode(self.parameters, validate=True), "<f4")
            if len(parameters) != network.size or not np.isfinite(parameters).all():
                raise ValueError
        model = Model(network, parameters.astype(np.float32))
        with damage_in("encoder"):
            usual = {column.name: column.usual for column in encoder.columns}
            encoder.encode(model.table_of([usual]), labelled=False)
        return model


def write_run(kept: Kept, holds: Holds) -> str:
    """With the rows that `holds` allows, as far as they are at hand and the file would still import."""
    parameters = base64.b64encode(kept.model.parameter_bytes()).decode()
    file = RunFile(
        format="descent-lab-run",
        version=1,
        run=kept.result,
        encoder=kept.model.encoder,
        parameters=parameters,
        test=kept.test,
    )
    if kept.source is None:
        return file.model_dump_json()
    if holds == "all" and kept.table is None:
        holds = "seen"
    table = kept.table if holds == "all" else kept.problem.seen if kept.problem else None
    if holds != "none" and table is not None and 4 * len(table) * len(table.columns) < MAX_BYTES:
        columns = [PackedColumn.of(column, whole=holds == "all") for column in table.columns]
        file.data = PackedTable(**dict(kept.source), holds=holds, columns=columns)
        if len((text := file.model_dump_json()).encode()) <= MAX_BYTES:
            return text
    file.data = PackedTable(**dict(kept.source), holds="none")
    return file.model_dump_json()


def check_encoder(encoder: Encoder) -> None:
    """The kernels check no bounds, so an encoder from a file must be one that fitting could have made."""
    classes, features = encoder.target.classes, encoder.features
    sound = [
        0 < len(features) <= 2 * limits.MAX_FEATURES,
        classes is None or 2 <= len(set(classes)) == len(classes) <= limits.MAX_CLASSES,
        encoder.target.scale > 0,
        all(
            column.categories is None or 0 <= column.fill < len(column.categories)
            for column in encoder.columns
        ),
    ]
    for feature in features:
        sound += [
            len(feature.formula) <= limits.MAX_FORMULA_LENGTH and feature.scale > 0,
            feature.slots <= limits.MAX_SLOTS and all(axis.size > 0 for axis in feature.axes),
            0 <= min(feature.filled) <= max(feature.filled) < feature.slots,
        ]
    if not all(sound):
        raise ValueError
    categories = {column.name: column.categories for column in encoder.columns}
    for feature, formula in zip(features, encoder.formulas, strict=True):
        for choice, axis in zip(formula.choices, feature.axes, strict=True):
            if (categories[choice.label] if choice.bins is None else ()) != axis.categories:
                raise ValueError
            if axis.categories and axis.edges:
                raise ValueError


@contextmanager
def damage_in(field: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        detail = (
            error.cause if isinstance(error, InputError) else f"The part '{field}' does not fit the rest."
        )
        raise InputError(field, f"This run file is damaged. {detail}") from None

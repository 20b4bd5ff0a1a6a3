"""Challenges. Students get a table of training and validation rows; the test rows are in another, out of reach.

No seed decides the rows or which of them are held back, so no other seed, split, reveal or export leads to them.
"""

import math
import secrets
from dataclasses import replace

import numpy as np
from pydantic import Field

from descent_lab.app.callers import HANDOUT, SEALED, Caller
from descent_lab.app.classroom.board import EntryScores
from descent_lab.app.classroom.handouts import check_no_contest, filled_in, with_setup
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.state import ClassState, Constraints, HeldChallenge, Setup, Title, Work
from descent_lab.app.errors import Refusal
from descent_lab.app.jobs import SLICE_SECONDS
from descent_lab.app.services import Services
from descent_lab.engine import limits
from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.generators import GENERATED, generate
from descent_lab.engine.packed_table import PackedColumn, fingerprint_of
from descent_lab.engine.problem import BLANK, DATA_FIELDS, Uploads, fit_to_hand_out, prepare
from descent_lab.engine.reading import Reading, ReadOptions
from descent_lab.engine.scripted import RunRequest, Scripted
from descent_lab.engine.spec import Input, Spec
from descent_lab.engine.split import TEST, deal
from descent_lab.engine.table import Table
from descent_lab.engine.tables import TABLES
from descent_lab.engine.workload import Workload

MAX_CHALLENGES = 100
MAX_ENTRY_SECONDS = 30  # Of one core.


class NewChallenge(Input):
    title: Title = "Challenge"
    spec: Spec = Field(Spec(), description="The data, the loss, and the model that students start from.")
    constraints: Constraints = Constraints()
    allow_unsealed: bool = Field(
        False, description="Accept a table whose rows students could find elsewhere."
    )


def secret_chance(*shape: int) -> Floats:
    """Uniform numbers straight from the operating system, with no generator whose state could be worked out."""
    bits = np.frombuffer(secrets.token_bytes(8 * math.prod(shape)), np.uint64)
    return ((bits >> np.uint64(11)) / 2**53).reshape(shape)


def freshly_drawn(spec: Spec) -> Table:
    inputs, targets = GENERATED[spec.dataset].recipe(secret_chance(spec.samples or 0, 6), spec.noise or 0)
    empty = generate(spec.dataset, 0, 0, 0)
    cells = zip(empty.columns, (*inputs.T, targets.astype(float)), strict=True)
    return replace(empty, columns=tuple(replace(column, values=values) for column, values in cells))


def secretly_split(table: Table, spec: Spec) -> tuple[Table, Table]:
    """The rows that students get, and the test rows."""
    target = table.column(spec.target or "").values
    rows = np.flatnonzero(~np.isnan(target))
    rows = rows[np.argsort(secret_chance(len(rows)))][: spec.samples]
    classes = spec.task == "classification"
    groups = np.unique(target[rows], return_inverse=True)[1] if classes else np.zeros(len(rows), int)
    held = deal(groups, spec.split, 1) == TEST
    seen = replace(table.take(rows[~held]), target=spec.target, task=spec.task)
    columns = tuple(PackedColumn.of(column, whole=False).column() for column in seen.columns)
    return replace(seen, columns=columns), table.take(rows[held])


def source_of(spec: Spec, state: ClassState, uploads: Uploads) -> tuple[Table, str | None]:
    """The rows to split, and why they cannot be sealed if they cannot."""
    if spec.dataset in GENERATED:
        return freshly_drawn(spec), None
    if spec.dataset in TABLES:
        return TABLES[spec.dataset](), "This table is public, so students could look its test rows up."
    if spec.dataset == BLANK or (table := uploads(spec.dataset)) is None:
        raise InputError("dataset", "A challenge needs a pattern or a table to draw its rows from.")
    if spec.dataset in state.tables.values() or fingerprint_of(table) in state.given:
        return table, "This class has already been given rows of this table, and some would now be test rows."
    return table, None


def open_challenge(services: Services, caller: Caller, room: Room, asked: NewChallenge) -> None:
    check_no_contest(room.state)
    if len(room.state.challenges) >= MAX_CHALLENGES:
        raise Refusal(409, "", f"A class can have {MAX_CHALLENGES} challenges. Start a new class.")
    uploads = services.uploads.finder(caller)
    spec = prepare(asked.spec, uploads).fill_in(asked.spec)
    if spec.drawn or spec.erased:
        raise InputError("drawn" if spec.drawn else "erased", "A challenge cannot have drawn or erased rows.")
    table, leak = source_of(spec, room.state, uploads)
    if leak and not asked.allow_unsealed:
        raise Refusal(409, "allow_unsealed", f"{leak} Use a pattern or a new table, or run it unsealed.")
    seen, test = secretly_split(table if spec.dataset in GENERATED else fit_to_hand_out(table, spec), spec)

    training, validation = spec.split[0], spec.split[1]
    fields = asked.spec.model_dump(exclude_unset=True, exclude={*DATA_FIELDS, "epochs"})
    fields |= {
        "dataset": "challenge",
        "features": spec.features,
        "data_seed": 0,
        "train_share": spec.train_share,
    }
    fields |= {"split": (training / (training + validation), validation / (training + validation), 0)}
    start = Spec.parse(fields | {"hidden": spec.hidden[: asked.constraints.max_layers]})
    filled = filled_in(Work(spec=start), lambda _: seen)
    if not (len(test) and prepare(start, lambda _: seen).validation.size):
        raise InputError("split", "A challenge needs validation rows to rank by, and test rows to seal.")

    def store(part: str, rows: Table) -> str:
        return services.uploads.add(
            room.prefix + part, asked.title, b"", Reading(rows, (), ()), ReadOptions()
        ).id

    dataset, test_table = store(HANDOUT, seen), store(SEALED, test)
    setup, filled = Setup(spec=start.but(dataset=dataset)), filled.model_copy(update={"dataset": dataset})
    given = None if spec.dataset in GENERATED else fingerprint_of(table)

    def with_challenge(state: ClassState) -> ClassState:
        challenge = HeldChallenge(
            number=len(state.challenges) + 1,
            title=asked.title,
            constraints=asked.constraints,
            test_rows=len(test),
            sealed=leak is None,
            test_table=test_table,
        )
        state = with_setup(state, setup, filled, {dataset: dataset}, given)
        return state.but(challenges=(*state.challenges, challenge), following=False)

    room.store.edit(room.id, with_challenge)


def with_challenge_closed(state: ClassState) -> ClassState:
    if state.challenge is None:
        raise Refusal(409, "", "This class has had no challenge.")
    return state.but(challenges=(*state.challenges[:-1], state.challenge.model_copy(update={"closed": True})))


def check_constraints(constraints: Constraints, workload: Workload, batch: int) -> None:
    spec = workload.spec
    counts = [
        ("hidden", "hidden layers", len(spec.hidden), constraints.max_layers),
        ("hidden", "parameters", workload.network.size, constraints.max_parameters),
        ("features", "features", len(spec.features or ()) + len(spec.wide), constraints.max_features),
        ("epochs", "epochs", spec.epochs + (batch > 0), constraints.max_epochs),
    ]
    for field, things, count, most in counts:
        if most is not None and count > most:
            raise InputError(
                field, f"This challenge limits {things} to {most:,}, and this run has {count:,}."
            )
    if (share := workload.total_work() / (MAX_ENTRY_SECONDS * limits.WORK_PER_SECOND)) > 1:
        cause = f"This entry would take too long to train. With this model, {int(spec.epochs / share):,} epochs fit."
        raise InputError("epochs", cause)


async def enter(services: Services, caller: Caller, room: Room, request: RunRequest) -> EntryScores:
    """Train the entry from its start. Locked fields that it leaves out take the challenge's values."""
    state, uploads, owner = room.state, services.uploads.finder(caller), caller.owner
    if (challenge := state.challenge) is None or challenge.closed:
        raise Refusal(409, "", "No challenge is open.")
    standing = room.standing_of.get(room.students[owner].id)
    if standing and standing.entries >= challenge.constraints.max_entries:
        raise Refusal(409, "", f"You have used all your entries: this challenge allows {standing.entries}.")
    given = request.model_dump(exclude_unset=True, exclude_none=True)
    request = RunRequest.parse({**state.fixed, **given, "changes": request.changes})

    def begin() -> Scripted:
        workload = Workload(request.spec, request.changes, uploads)
        state.check_not_paused()
        state.check_locks(workload.spec, request.changes)
        check_constraints(challenge.constraints, workload, request.batch)
        return Scripted.start(request, uploads)

    def score() -> EntryScores:
        model, problem, spec = trainer.model, trainer.problem, trainer.spec
        test = services.uploads.table(challenge.test_table)
        unseen = model.scores(problem.encoder.encode(test)) if test else None
        return EntryScores(
            hidden=spec.hidden,
            features=len(problem.encoder.features),
            parameters=trainer.network.size,
            epoch=trainer.epoch,
            train=model.scores(problem.training),
            validation=model.scores(problem.validation),
            test=unseen if unseen and math.isfinite(unseen.loss) else None,
        )

    if owner in room.entering:
        raise Refusal(429, "", "Your last entry is still training. Wait for it first.")
    room.entering.add(owner)
    try:
        trainer = await services.workers.slow(owner, begin)
        while trainer.status == "running":
            await services.workers.slow(owner, lambda: trainer.train_for(SLICE_SECONDS))
        if trainer.status == "diverged":
            raise InputError(
                "learning_rate", "This run diverges, so it was not entered. Lower the learning rate."
            )
        scores = await services.workers.slow(owner, score)
        texts = scores.model_dump_json(), request.model_dump_json(exclude_unset=True)
        await room.change(
            lambda: room.store.enter(room.id, owner, challenge.number, scores.validation.loss, *texts)
        )
    finally:
        room.entering.discard(owner)
    return scores.model_copy(update={"test": None})

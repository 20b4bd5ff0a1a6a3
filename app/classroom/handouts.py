"""Set-ups, and the tables that go to a class with them. Each call blocks."""

from descent_lab.app.callers import HANDOUT, Caller
from descent_lab.app.classroom.room import Room
from descent_lab.app.classroom.state import ClassState, Setup, Work
from descent_lab.app.errors import Refusal
from descent_lab.app.live.player import watchable
from descent_lab.app.services import Services
from descent_lab.engine.packed_table import fingerprint_of
from descent_lab.engine.problem import BUILT_IN, Uploads
from descent_lab.engine.spec import Spec
from descent_lab.engine.trainer import Trainer


def check_no_contest(state: ClassState) -> None:
    if state.contest_is_on:
        raise Refusal(409, "", "A challenge is open. Close it first.")


def filled_in(work: Work, uploads: Uploads) -> Spec:
    """Refuses what a student's page could not open."""
    return Trainer(watchable(work.spec, work.changes, uploads), work.changes, uploads).spec


def with_setup(
    state: ClassState, setup: Setup, filled: Spec, tables: dict[str, str], given: str | None
) -> ClassState:
    check_no_contest(state)
    turn = state.round + 1
    state = state.but(tables=state.tables | tables, given=state.given | ({given} if given else set()))
    return state.but(setup=setup, filled=filled, lesson=None, round=turn, setup_round=turn)


def send_setup(services: Services, caller: Caller, room: Room, setup: Setup) -> None:
    """A table of the teacher's goes as the class's own copy, so that the original stays private."""
    check_no_contest(room.state)
    uploads, dataset, tables, given = services.uploads.finder(caller), setup.spec.dataset, {}, None
    filled = filled_in(setup, uploads)
    if dataset not in (*BUILT_IN, *room.state.tables.values()) and (table := uploads(dataset)) is not None:
        given = fingerprint_of(table)
        copy = room.state.tables.get(dataset) or services.uploads.copy(
            caller, setup.spec, room.prefix + HANDOUT
        )
        tables, dataset = {dataset: copy}, copy
        setup = setup.model_copy(update={"spec": setup.spec.model_copy(update={"dataset": dataset})})
        filled = filled_in(setup, services.uploads.table)  # The copy may lack a column that this uses.
    room.store.edit(room.id, lambda state: with_setup(state, setup, filled, tables, given))

"""One student's work, while they are online. It is written to the database a little later, with everyone else's."""

import math
import threading
from typing import Any

from pydantic import TypeAdapter

from descent_lab.app.classroom.state import ClassState, Figures, KeptWork, Place, Work
from descent_lab.app.live.shown import Shown
from descent_lab.engine import bookmark
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import Uploads, prepare
from descent_lab.engine.spec import LIVE_FIELDS, Spec
from descent_lab.engine.trainer import Trainer

MAX_KEPT = 20
BOOKMARK_SECONDS = 30
SHORT_REPLAY_SECONDS = 0.01
BOOKMARK_BYTES = 200_000  # About 7,000 parameters.
KEPT = TypeAdapter(list[KeptWork])


def work_on(shown: Shown) -> Work:
    """What to open to come back to the furthest that a run has got."""
    header, asked, spec = shown.header, shown.asked, shown.spec
    fields = {name: getattr(asked, name) for name in asked.model_fields_set}
    # Settings chosen before the first step become part of the spec, and training on removes its end.
    fields |= {
        name: getattr(spec, name) for name in LIVE_FIELDS if getattr(spec, name) != getattr(asked, name)
    }
    if asked.epochs != spec.epochs:
        fields.pop("epochs", None)
    epoch, batch = header["epoch"], header["batch"]
    if header.get("rewound"):
        epoch, batch = int(header["end"][0]), 0
    elif header["status"] == "diverged":  # It shows the last epoch that ended well.
        epoch, batch = epoch + 1, 0
    elif "goal" in header:
        epoch, batch = header["goal"], 0
    return Work.model_construct(
        spec=Spec.model_construct(**fields), changes=tuple(shown.changes), epoch=epoch, batch=batch
    )


def figures_of(shown: Shown) -> Figures:
    epoch, training, validation = shown.header["end"]
    return Figures(
        epoch=int(epoch),
        train_loss=training,
        validation_loss=None if math.isnan(validation) else validation,
        diagnosis=shown.report["diagnosis"].kind,
    )


def obeys(state: ClassState, work: Work, uploads: Uploads) -> bool:
    """False, too, for a run whose table has been deleted."""
    try:
        state.check_locks(prepare(work.spec, uploads).fill_in(work.spec), work.changes)
    except InputError:
        return False
    return True


def conformed(state: ClassState, work: Work, uploads: Uploads) -> Work:
    """`work` if the locks allow it; else its start with the locked values; else the class's set-up."""
    if obeys(state, work, uploads):
        return work
    if work.spec.dataset == state.fixed.get("dataset", work.spec.dataset):
        nearest = Work(spec=work.spec.model_copy(update=state.fixed))
        if obeys(state, nearest, uploads):
            return nearest
    return state.setup if obeys(state, state.setup, uploads) else Work(spec=state.setup.spec)


class Bench:
    """Shared by the student's open pages. The one that last drew something has the say."""

    def __init__(self, student_id: str, place: str, kept: str, bookmark: bytes | None = None) -> None:
        self.student_id = student_id
        self.place, self.kept = Place.model_validate_json(place), KEPT.validate_json(kept)
        self.bookmark = bookmark
        self._marked: Trainer | None = None
        self._marked_at = -math.inf
        self.handouts = 0  # How often `place.work` has been replaced under the student's pages.
        self.shown: Shown | None = None
        self.verdict, self.verdict_since = "", 0.0
        self._noted: Shown | None = None
        self._lock = threading.RLock()  # Sessions open their runs in worker threads.
        self._place_saved = self._kept_saved = True

    def see(self, shown: Shown, now: float) -> None:
        self.shown = shown
        if (kind := shown.report["diagnosis"].kind) != self.verdict:
            self.verdict, self.verdict_since = kind, now

    def current(self) -> Place:
        with self._lock:
            if (shown := self.shown) is not None and shown is not self._noted:
                self._noted = shown
                self.set(work=work_on(shown), figures=figures_of(shown))
            return self.place

    def set(self, **fields: Any) -> None:
        with self._lock:
            self.place, self._place_saved = self.place.model_copy(update=fields), False

    def keep(self) -> None:
        """Put the present work aside, unless it is untouched or is there already."""
        with self._lock:
            place = self.current()
            if place.work is None or not (place.work.epoch or place.work.spec.model_fields_set):
                return
            if place.work.model_dump() not in [kept.work.model_dump() for kept in self.kept]:
                self.kept = [KeptWork(work=place.work, figures=place.figures), *self.kept][:MAX_KEPT]
                self._kept_saved = False

    def hand(self, work: Work) -> None:
        with self._lock:
            self.keep()
            self.handouts += 1
            self.shown = None
            self.set(work=work, figures=None, displaced=True)

    @property
    def is_saved(self) -> bool:
        return self._place_saved and self._kept_saved and (self.shown is None or self.shown is self._noted)

    @property
    def is_only_training(self) -> bool:
        """Whether all that is unsaved is how far a playing run has got, which its page knows too."""
        now, then = self.shown, self._noted
        if not (now and then and self._place_saved and self._kept_saved):
            return False
        return now.scene is then.scene and now.changes is then.changes and now.header["playing"]

    def unsaved(self) -> dict[str, Any] | None:
        """A row for `ClassStore.save_work`, which is from now on taken to be saved."""
        with self._lock:
            place = self.current()
            if self.is_saved:
                return None
            kept = None if self._kept_saved else KEPT.dump_json(self.kept).decode()
            self._place_saved = self._kept_saved = True
        return {"student": self.student_id, "new_place": place.model_dump_json(), "new_kept": kept}

    def move_bookmark(self, now: float) -> bytes | None:
        """A new one, now and then, for a run that would take a while to replay."""
        shown = self.shown
        if now - self._marked_at < BOOKMARK_SECONDS or shown is None or shown.checkpoint is self._marked:
            return None
        checkpoint = shown.checkpoint
        replay_seconds = checkpoint.epoch * checkpoint.epoch_seconds
        if replay_seconds < SHORT_REPLAY_SECONDS or checkpoint.state.nbytes > BOOKMARK_BYTES:
            return None
        self._marked, self._marked_at = checkpoint, now
        self.bookmark = bookmark.write(checkpoint, shown.points)
        return self.bookmark

    def was_not_saved(self) -> None:
        self._place_saved = self._kept_saved = False

"""The moment on show as a file. Nothing is trained again, and nothing is stored."""

from typing import Literal

from descent_lab.app.callers import new_id
from descent_lab.app.keeping import keep, rows_allowed, write_data
from descent_lab.app.live.topics import Context, Question
from descent_lab.app.report import render_report
from descent_lab.app.store.database import now
from descent_lab.app.store.runs import Run, StoredRun
from descent_lab.engine.run_file import write_run
from descent_lab.engine.trainer import Trainer


def ended_here(trainer: Trainer, owner: str) -> StoredRun:
    """As a script would have it, had it asked for just this many epochs."""
    trainer.drop_coming_changes()
    # A diverged run shows the last epoch that ended well, and must take one more to diverge again.
    epochs = trainer.epoch + (trainer.halt == "diverged")
    trainer.spec = trainer.spec.model_copy(update={"epochs": epochs})
    run = Run.of(trainer, id=new_id(), created_at=now(), stop_batch=trainer.moment[1])
    return StoredRun.of(owner, run, trainer.model)


class Export(Question):
    topic = "export"
    file: Literal["history", "data", "run", "report"]

    def answer(self, context: Context) -> str:
        services, caller = context.services, context.caller
        stored = ended_here(context.trainer, caller.owner)
        if self.file == "history":
            return stored.run.history_csv()
        kept = keep(services, caller, stored)
        allowed = rows_allowed(services, caller, kept)
        if self.file == "run":
            return write_run(kept, allowed)
        if self.file == "report":
            return render_report(kept, points=allowed != "none")
        return write_data(kept, allowed)

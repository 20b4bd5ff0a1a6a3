"""The page's way to the test score."""

from descent_lab.app.live.topics import Context, Question
from descent_lab.engine.result import Revealed


class Reveal(Question):
    """Score the test rows, and count the look."""

    topic = "reveal"

    def answer(self, context: Context) -> Revealed:
        return context.services.reveals.reveal(
            context.caller.owner, context.trainer.model, context.trainer.problem
        )

"""A lesson's goals, checked against the run that the learner really has."""

from typing import Any

from pydantic import Field

from descent_lab.app.lessons.figures import Evidence, View
from descent_lab.app.lessons.tutor import Tutor
from descent_lab.app.live.topics import Context, Question
from descent_lab.engine.model import Scores


class Goals(Question):
    topic = "lesson-goals"

    lesson: str = Field(max_length=100)
    step: int
    view: View = View()
    record: bool = Field(False, description="If every goal is met, store the step as done and explain it.")
    shown: bool = Field(False, description="Whether Show me was used.")

    def answer(self, context: Context) -> dict[str, Any]:
        services, owner, trainer = context.services, context.caller.owner, context.trainer

        def test() -> Scores | None:
            return services.reveals.already_revealed(owner, trainer.model, trainer.problem)

        tutor = Tutor(services, owner, self.lesson, self.step)
        return tutor.judge(Evidence(context.timeline, self.view, test), self.record, self.shown)

"""The page's views of gradient descent. Each is an engine request, asked about the moment on show."""

from abc import abstractmethod
from typing import Any

from descent_lab.app.live.topics import Context, Question
from descent_lab.engine import descent
from descent_lab.engine.descent import Access


class Cancellable(Question):
    """A newer question replaces the one being answered. With `cancel`, that is all that it does."""

    cancel: bool = False

    def answer(self, context: Context) -> Any:
        caller = context.caller
        access = Access(context.services.uploads.finder(caller), caller.check, context.unwanted)
        try:
            return None if self.cancel else self.compute(context, access)
        except descent.Unwanted:
            return None

    @abstractmethod
    def compute(self, context: Context, access: Access) -> Any: ...


class Surface(Cancellable, descent.SurfaceRequest):
    topic = "surface"

    def compute(self, context: Context, access: Access) -> descent.Surface:
        return descent.surface(context.timeline, self, access)


class Curve(Cancellable, descent.CurveRequest):
    topic = "curve"

    def compute(self, context: Context, access: Access) -> descent.Curve:
        return descent.curve(context.trainer, self, access)


class Race(Cancellable, descent.RaceRequest):
    topic = "race"

    def compute(self, context: Context, access: Access) -> descent.Race:
        return descent.race(context.trainer, self, access)


class Practice(Cancellable, descent.PracticeRequest):
    topic = "practice"

    def compute(self, context: Context, access: Access) -> descent.Practice:
        return descent.practise(self)


class OneStep(Cancellable, descent.StepRequest):
    topic = "one-step"

    def compute(self, context: Context, access: Access) -> descent.Step:
        return descent.one_step(context.trainer, self)


class Line(Question):
    topic = "line"

    def answer(self, context: Context) -> dict[str, Any]:
        return {"line": descent.line_of(context.trainer)}


class CriticalRate(Question):
    topic = "critical-rate"

    def answer(self, context: Context) -> dict[str, Any]:
        return {"rate": descent.critical_rate(context.trainer)}


class Converged(Question):
    topic = "converged"

    def answer(self, context: Context) -> dict[str, Any]:
        return {"converged": descent.has_converged(context.timeline)}

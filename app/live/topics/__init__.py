"""Questions that a page can ask about the moment on show. To add one, put a `Question` in a module here."""

import importlib
import pkgutil
import threading
from abc import abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from descent_lab.app.callers import Caller
from descent_lab.app.services import Services
from descent_lab.engine.errors import InputError, unknown
from descent_lab.engine.plane import Plane
from descent_lab.engine.spec import Input
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer


@dataclass(frozen=True)
class Context:
    timeline: Timeline  # A private copy: train it, or seek in it, at will.
    plane: Plane
    services: Services
    caller: Caller
    unwanted: threading.Event  # Set when a newer question replaces this one. Long answers should check it.

    @property
    def trainer(self) -> Trainer:
        return self.timeline.trainer


QUESTIONS: dict[str, type["Question"]] = {}


class Question(Input):
    """Its fields are what the client sends as `about`. It is answered in a worker thread, while training goes on."""

    topic: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "topic" in vars(cls):
            QUESTIONS[cls.topic] = cls

    @abstractmethod
    def answer(self, context: Context) -> Any:
        """Anything that pydantic can write as JSON."""


@cache
def questions() -> dict[str, type[Question]]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return QUESTIONS


def answer(topic: str, about: dict[str, Any], context: Context) -> Any:
    if topic not in questions():
        raise InputError("topic", unknown("topic", topic, questions()))
    return questions()[topic].parse(about).answer(context)

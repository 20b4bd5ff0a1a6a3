"""One page's run. Each turn, it obeys waiting commands, trains a little and says what is new."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from descent_lab.app.live import commands
from descent_lab.app.live.commands import Command
from descent_lab.app.live.crowd import FULL, Pace
from descent_lab.app.live.effort import LIGHT_COMMANDS, QUICK_SECONDS, is_light_start
from descent_lab.app.live.feed import Feed
from descent_lab.app.live.messages import Message, error_message
from descent_lab.app.live.mirror import Mirror
from descent_lab.app.live.player import Player, watchable
from descent_lab.app.live.shown import Shown
from descent_lab.engine import bookmark, limits
from descent_lab.engine.errors import InputError
from descent_lab.engine.plane import Plane
from descent_lab.engine.problem import Uploads
from descent_lab.engine.spec import Adjustment, Spec
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

QUIET_SECONDS = 0.15  # A replay that ends within this time shows only its result.
REPLACEABLE = (commands.Open, commands.Seek)  # A dragged slider sends a stream of these. The last is enough.


class Supervisor:
    """Has the last word on what a session does. Outside a class, anything goes."""

    @property
    def holds(self) -> bool:
        """Whether a run that is playing must stop."""
        return False

    @property
    def bookmark(self) -> bytes | None:
        """In the run that this person last had."""
        return None

    def vet(self, command: Command) -> Command | None:
        """The command to obey in its place, if any. It may raise InputError."""
        return command


class Session:
    def __init__(self, uploads: Uploads, check: Callable[[Spec, Sequence[Adjustment]], None]) -> None:
        self.inbox: deque[Command] = deque()
        self.questions: list[tuple[commands.Ask, Timeline, Plane]] = []  # For the connection to answer.
        self.player: Player | None = None
        self._feed: Feed  # There is one whenever there is a player.
        self.visible = True
        self.behind = False  # There is work to do at once.
        self.stale = False  # The client has not been sent the present moment.
        self.frames = 0
        self.to_acknowledge = 0  # The latest frame that the client must acknowledge.
        self.runs = 0
        self.supervisor = Supervisor()
        self.interrupted = False  # It was playing when the supervisor stopped it.
        self.mirror: Mirror | None = None  # Shows another session's run in place of this one.
        self.shown: Shown | None = None
        self._uploads, self._check = uploads, check
        self._speed: float | None = 60
        self._view = commands.View(type="view")
        self._outbox: list[Message] = []
        self._done = 0
        self._quiet_until = 0.0
        self._frame_seconds = 0.0

    @property
    def playing(self) -> bool:
        return self.player is not None and self.player.playing and self.visible

    def is_quick(self, pace: Pace) -> bool:
        """Whether the next turn is sure to be brief."""
        inbox, speed = self.inbox, self._speed
        if self.player is None or speed is None:
            return False
        if len(inbox) == 1 and is_light_start(inbox[0]):
            return speed <= 60
        timeline = self.player.timeline
        seconds = timeline.trainer.epoch_seconds * (2 + speed / pace.frames_per_second) + self._frame_seconds
        if seconds > QUICK_SECONDS or self.behind or timeline.trainer.halt or timeline.rewound:
            return False
        return not inbox or all(isinstance(command, LIGHT_COMMANDS) for command in inbox)

    def turn(self, pace: Pace, may_send_frame: bool) -> list[Message]:
        now = time.monotonic()
        if self.inbox:
            self._obey_waiting_commands()
        if player := self.player:
            self.behind = False
            if player.playing and self.supervisor.holds:
                player.playing, self.interrupted, self.stale = False, True, True
                player.rest()
            if self.visible:
                timeline = player.timeline
                before = timeline.trainer.moment, player.playing
                pursuing = player.goal is not None
                self.behind = player.move(now, self._speed)
                self.stale |= pursuing or before != (timeline.trainer.moment, player.playing)
                quiet = player.goal is not None and now < self._quiet_until
                if may_send_frame and not self._reflect() and self.stale and not quiet:
                    self._show(pace)
        messages, self._outbox = self._outbox, []
        return messages

    def _show(self, pace: Pace) -> None:
        self.frames += 1
        self._outbox += self._feed.show(self.frames, self._done, pace)
        self.shown, self.stale = self._feed.shown, False
        if self.shown and "ack" not in self.shown.header:
            self.to_acknowledge = self.frames

    def say(self, message: str) -> None:
        self._outbox.append(message)

    def _reflect(self) -> bool:
        """Send what is new in the mirror. False if it has nothing to show."""
        mirror = self.mirror
        if mirror is None:
            return False
        messages = mirror.messages({"frame": self.frames + 1, "done": self._done}, self.stale)
        if messages is None:
            return False
        self._outbox += messages
        if messages:
            self.frames = self.to_acknowledge = self.frames + 1
        self.stale = False
        return True

    def _obey_waiting_commands(self) -> None:
        while self.can_obey:
            command = self.inbox.popleft()
            if isinstance(command, REPLACEABLE) and self.inbox and type(self.inbox[0]) is type(command):
                continue
            try:
                if vetted := self.supervisor.vet(command):
                    self._obey(vetted)
            except InputError as error:
                self._outbox.append(error_message(command.id, error))
            if not isinstance(command, commands.Ask):
                self._done = command.id or self._done
                self.stale = True
                if self.player:
                    self._feed.frames_to_report = 0

    @property
    def can_obey(self) -> bool:
        """Commands wait for a replay to arrive, unless one of them makes it pointless or needs no waiting."""
        if not self.inbox or self.player is None or self.player.goal is None:
            return bool(self.inbox)
        waiting = list(self.inbox)
        if isinstance(waiting[0], commands.Speed | commands.Visible | commands.Focus | commands.View):
            return True
        ends = commands.Open | commands.Pause | commands.Visible
        another_seek = self.player.rewinding and isinstance(waiting[0], commands.Seek)
        return another_seek or any(isinstance(command, ends) for command in waiting)

    def _obey(self, command: Command) -> None:
        match command:
            case commands.Open():
                self._open(command)
            case commands.Speed():
                self._speed = command.epochs_per_second
            case commands.Visible():
                self.visible = command.visible
                if self.player:
                    self.player.rest()
            case _ if self.player is None:
                raise InputError("type", "There is no run yet. Send 'open' first.")
            case _:
                self._steer(self.player, self._feed, command)

    def _steer(self, player: Player, feed: Feed, command: Command) -> None:
        match command:
            case commands.Play():
                player.play()
                self.interrupted = False
            case commands.Pause():
                player.pause()
                self.interrupted = False
            case commands.Step():
                player.step(command.by)
            case commands.Seek():
                player.seek(command.epoch)
            case commands.Adjust():
                self._check(player.trainer.spec, [command.change])
                player.adjust(command.change)
            case commands.View():
                self.say(feed.look(Plane.of(player.trainer.problem, command.axes, command.held)))
                self._view = command
            case commands.Focus():
                hidden, unit = player.trainer.spec.hidden, command.unit
                if unit and not (unit[0] < len(hidden) and unit[1] < hidden[unit[0]]):
                    raise InputError("unit", "The network has no such hidden unit.")
                feed.camera.focus = unit
                return
            case commands.Ask():
                self.questions.append((command, player.timeline.fork(), feed.camera.plane))
                return
        feed.stepped = isinstance(command, commands.Step)
        feed.resend_curve()
        self._quiet_until = time.monotonic() + QUIET_SECONDS

    def _open(self, command: commands.Open) -> None:
        spec = command.spec
        if "epochs" not in spec.model_fields_set:  # A page trains until it is paused.
            spec = spec.model_copy(update={"epochs": limits.MAX_EPOCHS})
        self._check(watchable(spec, command.changes, self._uploads), command.changes)
        trainer = Trainer(spec, command.changes, self._uploads)
        player = Player(trainer)
        if command.axes or self.player is None or self.player.trainer.spec.dataset != spec.dataset:
            self._view = commands.View(type="view", axes=command.axes)
        try:
            plane = Plane.of(trainer.problem, self._view.axes, self._view.held)
        except InputError:  # An axis has become the target.
            plane = Plane.of(trainer.problem)
        self.player, player.playing = player, command.playing
        if command.epoch or command.batch:
            player.train_to(goal := (command.epoch, command.batch))
            if mark := self.supervisor.bookmark:
                bookmark.skip_ahead(player.timeline, mark, goal)
        self.runs += 1
        self._feed, self.interrupted = Feed(player, command.spec, self.runs), False
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._frame_seconds = trainer.network.forward_work(FULL.map_cells**2) / limits.WORK_PER_SECOND
        self.say(self._feed.look(plane, command.id))

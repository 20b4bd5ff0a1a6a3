"""One page's run. Each turn, in a worker thread, it obeys waiting commands, trains a little and says what is new."""

import operator
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from descent_lab.app.live import commands
from descent_lab.app.live.commands import Command
from descent_lab.app.live.crowd import FULL, Pace
from descent_lab.app.live.effort import LIGHT_COMMANDS, QUICK_WORK, is_light_start
from descent_lab.app.live.frames import Camera, pack
from descent_lab.app.live.messages import Message, changes_message, error_message, text
from descent_lab.app.live.mirror import Mirror
from descent_lab.app.live.player import Player, watchable
from descent_lab.app.live.report import report
from descent_lab.app.live.scene import describe
from descent_lab.app.live.shown import Array, Shown
from descent_lab.engine import limits
from descent_lab.engine.diagnosis import Steady
from descent_lab.engine.errors import InputError
from descent_lab.engine.plane import Plane
from descent_lab.engine.problem import Uploads
from descent_lab.engine.spec import Adjustment, Spec
from descent_lab.engine.timeline import Timeline
from descent_lab.engine.trainer import Trainer

REPORT_SHARE = 0.1  # Of the time, at most, goes on scoring a run that is moving.
QUIET_SECONDS = 0.15  # A replay that ends within this time shows only its result.
REPLACEABLE = (commands.Open, commands.Seek)  # A dragged slider sends a stream of these. The last is enough.


class Supervisor:
    """Has the last word on what a session does. Outside a class, anything goes."""

    @property
    def holds(self) -> bool:
        """Whether a run that is playing must stop."""
        return False

    def vet(self, command: Command) -> Command | None:
        """The command to obey in its place, if any. It may raise InputError."""
        return command


class Session:
    def __init__(self, uploads: Uploads, check: Callable[[Spec, Sequence[Adjustment]], None]) -> None:
        self.inbox: deque[Command] = deque()
        self.questions: list[tuple[commands.Ask, Timeline, Plane]] = []  # For the connection to answer.
        self.player: Player | None = None
        self.camera: Camera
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
        self._asked = Spec()
        self._scene: dict[str, Any] = {}
        self._report: dict[str, Any] = {}
        self._thumbnails: Array | None = None
        self._points_sent = 0
        self._announced: tuple[object, ...] = (None,)
        self._report_due = 0
        self._quiet_until = 0.0
        self._stepped = False
        self._steady = Steady()
        self._epoch_work = self._frame_work = 0.0

    @property
    def playing(self) -> bool:
        return self.player is not None and self.player.playing and self.visible

    def is_quick(self, pace: Pace) -> bool:
        """Whether the next turn is sure to be brief."""
        if self.player and len(self.inbox) == 1 and is_light_start(self.inbox[0]):
            return self._speed is not None and self._speed <= 60
        if self.player is None or self.behind or self._speed is None or self.player.trainer.halt:
            return False
        work = self._epoch_work * (2 + self._speed / pace.frames_per_second) + self._frame_work
        if work > QUICK_WORK or self.player.timeline.rewound:
            return False
        return not self.inbox or all(isinstance(command, LIGHT_COMMANDS) for command in self.inbox)

    def turn(self, pace: Pace, may_send_frame: bool) -> list[Message]:
        now = time.monotonic()
        self._obey_waiting_commands()
        player = self.player
        if player is not None:
            self.behind = False
            if player.playing and self.supervisor.holds:
                player.playing, self.interrupted, self.stale = False, True, True
                player.rest()
            if self.visible:
                before = player.trainer.moment, player.playing
                pursuing = player.goal is not None
                self.behind = player.move(now, self._speed)
                self.stale |= pursuing or before != (player.trainer.moment, player.playing)
            quiet = player.goal is not None and now < self._quiet_until
            if may_send_frame and self.visible and not self._reflect() and self.stale and not quiet:
                self._show(player, pace)
        messages, self._outbox = self._outbox, []
        return messages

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
                self.stale, self._report_due = True, 0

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
                self._steer(self.player, command)

    def _steer(self, player: Player, command: Command) -> None:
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
                self._look(player.trainer, Plane.of(player.trainer.problem, command.axes, command.held))
                self._view = command
            case commands.Focus():
                hidden, unit = player.trainer.spec.hidden, command.unit
                if unit and not (unit[0] < len(hidden) and unit[1] < hidden[unit[0]]):
                    raise InputError("unit", "The network has no such hidden unit.")
                self.camera.focus = unit
                return
            case commands.Ask():
                self.questions.append((command, player.timeline.fork(), self.camera.plane))
                return
        self._stepped = isinstance(command, commands.Step)
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._epoch_work = player.trainer.epoch_work()
        # A branch or a hand edit rewrites the curve from here on.
        self._points_sent = min(
            self._points_sent, len(player.timeline.tip.history.before(player.trainer.epoch))
        )

    def _open(self, command: commands.Open) -> None:
        spec = command.spec
        if "epochs" not in spec.model_fields_set:  # A page trains until it is paused.
            spec = spec.model_copy(update={"epochs": limits.MAX_EPOCHS})
        self._check(watchable(spec, command.changes, self._uploads), command.changes)
        trainer = Trainer(spec, command.changes, self._uploads)
        player = Player(trainer)
        if self.player is None or self.player.trainer.spec.dataset != spec.dataset:
            self._view = commands.View(type="view")
        try:
            plane = Plane.of(trainer.problem, self._view.axes, self._view.held)
        except InputError:  # An axis has become the target.
            plane = Plane.of(trainer.problem)
        self.player, player.playing = player, command.playing
        if command.epoch or command.batch:
            player.train_to((command.epoch, command.batch))
        self.runs += 1
        self._asked, self._thumbnails, self.interrupted = command.spec, None, False
        self._points_sent, self._stepped, self._steady = 0, False, Steady()
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._epoch_work = trainer.epoch_work()
        self._frame_work = trainer.network.forward_work(FULL.map_cells**2)
        self._look(trainer, plane, command.id)

    def _look(self, trainer: Trainer, plane: Plane, opened_by: int | None = None) -> None:
        self.camera = Camera(trainer, plane)
        scale = {"step": self.camera.step, "zero": self.camera.zero}
        scene = {
            "type": "scene",
            "run": self.runs,
            "opened_by": opened_by,
            "asked": self._asked.model_dump(exclude_unset=True),
            "spec": trainer.spec,
            "map": scale,
        }
        self._scene = scene | describe(trainer, plane)
        self._outbox.append(text(self._scene))

    def _show(self, player: Player, pace: Pace) -> None:
        trainer, tip = player.trainer, player.timeline.tip
        moving = player.playing or player.goal is not None
        state = tip.spec, tip.changes, trainer.current
        if not all(map(operator.is_, state, self._announced)):
            self._announced = state
            self._outbox.append(changes_message(*state))
        if not moving:
            pace = pace._replace(map_cells=FULL.map_cells, thumbnail_cells=FULL.thumbnail_cells)
        header, arrays = self._frame(player, pace, complete=not moving or self._report_due == 0)
        self._outbox.append(pack(header, arrays))
        self.to_acknowledge = self.to_acknowledge if "ack" in header else self.frames
        if not moving or self.frames >= self._report_due:
            # Scoring costs about as much as an epoch.
            frames = pace.frames_per_second * self._epoch_work / limits.WORK_PER_SECOND / REPORT_SHARE
            self._report_due = self.frames + max(pace.report_every, int(frames))
            self._report = report(trainer, self._steady.update(trainer, moving))
            self._outbox.append(text(self._report))
        self.shown = Shown(
            self._scene,
            self._asked,
            *state,
            header,
            arrays,
            self._thumbnails,
            tip.history.points,
            self._report,
        )
        self.stale = False

    def _frame(self, player: Player, pace: Pace, complete: bool) -> tuple[dict[str, Any], dict[str, Array]]:
        trainer, tip = player.trainer, player.timeline.tip
        self.frames += 1
        epoch, batch = trainer.moment
        header = {
            "frame": self.frames,
            "done": self._done,
            "epoch": epoch,
            "batch": batch,
            "status": trainer.status,
            "playing": player.playing,
            "end": tip.history.last[0].tolist(),
            "best": (tip.best_epoch, tip.best_loss),
            "from": self._points_sent,
        }
        if player.goal is not None:
            header["goal"] = player.goal[0]
        if player.timeline.rewound:
            header["rewound"] = True
        if self.camera.focus:
            header["focus"] = self.camera.focus
        if self._stepped and trainer.current.dropout and not trainer.halt:
            header["dropped"] = self.camera.dropped(trainer)
        if player.playing and self.frames % pace.ack_every:
            header["ack"] = False
        if pace.frames_per_second < 30:
            header["crowded"] = True
        arrays: dict[str, Array] = {
            "losses": tip.history.points[self._points_sent :],
            "weights": self.camera.weights(trainer),
            "map": self.camera.map(trainer, pace),
        }
        self._points_sent = len(tip.history.points)
        if trainer.spec.hidden and (complete or self.frames % pace.thumbnails_every == 0):
            arrays["thumbnails"] = self._thumbnails = self.camera.thumbnails(trainer, pace)
        return header, arrays

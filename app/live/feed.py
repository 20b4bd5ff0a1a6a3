"""What a page is told of one run: a scene, and then frames, with changes and reports between them."""

from typing import Any

from descent_lab.app.live.crowd import FULL, Pace
from descent_lab.app.live.frames import Camera, pack
from descent_lab.app.live.messages import Message, changes_message, text
from descent_lab.app.live.player import Player
from descent_lab.app.live.report import report
from descent_lab.app.live.scene import describe
from descent_lab.app.live.shown import Array, Shown
from descent_lab.engine.diagnosis import Steady
from descent_lab.engine.plane import Plane
from descent_lab.engine.spec import Spec

REPORT_SHARE = 0.1  # Of the time, at most, goes on scoring a run that is moving.


class Feed:
    camera: Camera

    def __init__(self, player: Player, asked: Spec, run: int) -> None:
        self.player, self._asked, self._run = player, asked, run
        self.shown: Shown | None = None
        self.stepped = False  # The last command was a step.
        self.frames_to_report = 0
        self._scene: dict[str, Any] = {}
        self._report: dict[str, Any] = {}
        self._thumbnails: Array | None = None
        self._points_sent = 0
        self._steady = Steady()

    def look(self, plane: Plane, opened_by: int | None = None) -> str:
        """Turn the camera on a plane, and give the scene."""
        trainer = self.player.trainer
        self.camera = Camera(trainer, plane)
        scene = {
            "type": "scene",
            "run": self._run,
            "opened_by": opened_by,
            "asked": self._asked.model_dump(exclude_unset=True),
            "spec": trainer.spec,
            "map": {"step": self.camera.step, "zero": self.camera.zero},
        }
        self._scene = scene | describe(trainer, plane)
        return text(self._scene)

    def resend_curve(self) -> None:
        """A branch or a hand edit rewrites the curve from the moment on show."""
        player = self.player
        unchanged = player.timeline.tip.history.before(player.trainer.epoch)
        self._points_sent = min(self._points_sent, len(unchanged))

    def show(self, frame: int, done: int, pace: Pace) -> list[Message]:
        player, camera, was = self.player, self.camera, self.shown
        trainer, tip = player.timeline.trainer, player.timeline.tip
        spec, changes, current, points = tip.spec, tip.changes, trainer.current, tip.history.points
        messages: list[Message] = []
        if was is None or was.spec is not spec or was.changes is not changes or was.current is not current:
            messages.append(changes_message(spec, changes, current))

        moving = player.playing or player.goal is not None
        detail = pace if moving else FULL
        header = self._header(frame, done, pace)
        arrays: dict[str, Array] = {
            "losses": points[self._points_sent :],
            "weights": camera.weights(trainer),
            "map": camera.map(trainer, detail.map_cells),
        }
        self._points_sent = len(points)
        reporting = not moving or self.frames_to_report <= 0
        if (reporting or self.frames_to_report % pace.thumbnails_every == 0) and spec.hidden:
            arrays["thumbnails"] = self._thumbnails = camera.thumbnails(trainer, detail.thumbnail_cells)
        messages.append(pack(header, arrays))

        if reporting:
            # Scoring costs about as much as an epoch.
            seconds = trainer.epoch_seconds / REPORT_SHARE
            self.frames_to_report = max(pace.report_every, int(seconds * pace.frames_per_second))
            rare = self.frames_to_report >= pace.frames_per_second
            self._report = report(trainer, self._steady.update(trainer, moving, rare))
            messages.append(text(self._report))
        self.frames_to_report -= 1
        run = self._scene, self._asked, spec, changes, current
        checkpoint = player.timeline.checkpoints[-1]
        self.shown = Shown(*run, header, arrays, self._thumbnails, points, self._report, checkpoint)
        return messages

    def _header(self, frame: int, done: int, pace: Pace) -> dict[str, Any]:
        player = self.player
        trainer, tip = player.timeline.trainer, player.timeline.tip
        epoch, batch = trainer.moment
        header = {
            "frame": frame,
            "done": done,
            "epoch": epoch,
            "batch": batch,
            "status": trainer.status,
            "playing": player.playing,
            "end": tip.history.last.tolist()[0],
            "best": (tip.best_epoch, tip.best_loss),
            "from": self._points_sent,
        }
        if player.goal is not None:
            header["goal"] = player.goal[0]
        if trainer is not tip:
            header["rewound"] = True
        if self.camera.focus:
            header["focus"] = self.camera.focus
        if self.stepped and trainer.current.dropout and not trainer.halt:
            header["dropped"] = self.camera.dropped(trainer)
        if player.playing and frame % pace.ack_every:
            header["ack"] = False
        if pace.frames_per_second < 30:
            header["crowded"] = True
        return header

"""A client of the live protocol, written from docs/protocol.md."""

import json
import struct
from typing import Any

import numpy as np
from websockets.sync.client import connect


def unpack(data: bytes) -> dict[str, Any]:
    (length,) = struct.unpack_from("<I", data)
    frame, offset = {"type": "frame", **json.loads(data[4 : 4 + length])}, 4 + length
    for name, dtype, shape in frame["arrays"]:
        frame[name] = np.frombuffer(data, f"<{dtype}", int(np.prod(shape)), offset).reshape(shape)
        offset += frame[name].nbytes + -frame[name].nbytes % 8
    return frame


class Client:
    """`latest` holds the newest message of each type, `losses` the whole curve, and `raw` all that arrived."""

    def __init__(self, url: str, **options: Any) -> None:
        address = f"{url.replace('http', 'ws', 1)}/ws"
        self.socket = connect(address, max_size=None, proxy=None, **options).__enter__()
        self.latest: dict[str, Any] = {}
        self.losses = np.empty((0, 3))
        self.raw: list[str | bytes] = []
        self.sent = 0

    def send(self, kind: str, **fields: Any) -> int:
        self.sent += 1
        self.socket.send(json.dumps({"type": kind, "id": self.sent, **fields}))
        return self.sent

    def receive(self, timeout: float = 30, acknowledge: bool = True) -> dict[str, Any]:
        self.raw.append(data := self.socket.recv(timeout))
        message = unpack(data) if isinstance(data, bytes) else json.loads(data)
        if message["type"] == "frame":
            self.losses = np.concatenate([self.losses[: message["from"]], message["losses"]])
            if acknowledge:
                self.socket.send(json.dumps({"type": "ack", "frame": message["frame"]}))
        self.latest[message["type"]] = message
        return message

    def until(self, kind: str, **fields: Any) -> dict[str, Any]:
        """The next message of that type with those values. An error that was not asked for fails."""
        while True:
            message = self.receive()
            if message["type"] == kind and all(message.get(name) == value for name, value in fields.items()):
                return message
            assert message["type"] != "error", message

    def do(self, kind: str, **fields: Any) -> dict[str, Any]:
        """Send a command, and return the first frame that shows its whole effect."""
        return self.until("frame", done=self.send(kind, **fields), goal=None)

    def ask(self, topic: str, **about: Any) -> Any:
        return self.until("answer", id=self.send("ask", topic=topic, about=about))["result"]

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

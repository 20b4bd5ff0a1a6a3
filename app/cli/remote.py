"""A server, as the commands use it."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from descent_lab.engine.errors import InputError

TIMEOUT = httpx.Timeout(300, connect=10)
LONGEST_PAUSE = 0.5  # Between polls.


class ServerError(Exception):
    """The server could not be reached, or refused for a reason that is not the input."""


class Remote:
    def __init__(self, url: str, token: str | None) -> None:
        if not (token or "").isascii():
            raise InputError("--token", "A token has only plain letters, digits and signs.")
        self.url = url if "://" in url else f"http://{url}"
        self.headers = {"authorization": f"Bearer {token.strip()}"} if token else {}
        self.certificates = httpx.create_ssl_context()  # Slow to load, so loaded once.

    def ask(self, method: str, path: str, **options: Any) -> httpx.Response:
        options |= {"headers": self.headers, "verify": self.certificates, "timeout": TIMEOUT}
        try:
            reply = httpx.request(method, f"{self.url.rstrip('/')}/api/{path}", **options)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ServerError(f"Cannot reach {self.url}: {error}") from None
        if reply.is_success:
            return reply
        try:
            fault = InputError(reply.json()["field"], reply.json()["cause"])
        except (ValueError, LookupError, TypeError):
            raise ServerError(f"{self.url} answered {reply.status_code} {reply.reason_phrase}.") from None
        raise fault if reply.status_code in (404, 413, 422) else ServerError(fault.cause)

    def upload(self, path: Path, fields: dict[str, Any]) -> Any:
        options = json.dumps({name: fields[name] for name in ("target", "task") if name in fields})
        files = {"file": (path.name, path.read_bytes())}
        return self.ask("POST", "datasets", files=files, data={"options": options}).json()

    def follow(self, kind: str, request: Any, should_stop: Callable[[Any], bool]) -> Any:
        """Start a run or a sweep and poll it to its end, or cancel it when told to."""
        state = self.ask("POST", kind, json=request, params={"wait": False}).json()
        pause = 0.01
        while state["status"] == "running":
            if should_stop(state):
                return self.ask("POST", f"{kind}/{state['id']}/cancel").json()
            time.sleep(pause := min(1.5 * pause, LONGEST_PAUSE))
            state = self.ask("GET", f"{kind}/{state['id']}").json()
        return state

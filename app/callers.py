"""Who is asking. Runs, uploads and test reveals belong to an owner, and CPU is shared between owners."""

import hashlib
import ipaddress
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.requests import HTTPConnection

from descent_lab.app.guard import host_name
from descent_lab.engine.spec import Adjustment, Spec

COOKIE = "descent_lab_visitor"
LOCAL = "local"  # Whoever sits at the server's own machine, in a browser or a script.
ANONYMOUS = "anonymous"  # Scripts elsewhere that send no token. Nothing is listed for them.
SHARED = "shared:"  # Starts the owner of what a share link carries. Anyone who has its id may read that.
FORWARDING_HEADERS = (
    "forwarded",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-real-ip",
    "via",
)


@dataclass(frozen=True)
class Caller:
    owner: str

    def may_read(self, owner: str) -> bool:
        """Ids cannot be guessed, so knowing one is enough."""
        return True

    def may_change(self, owner: str) -> bool:
        return owner == self.owner

    def check(self, spec: Spec, changes: Sequence[Adjustment]) -> None:
        """Refuse a run, given by its filled-in spec, or changes to one, that this caller may not train."""


def new_id() -> str:
    """128 random bits, safe in a URL and as a command-line argument."""
    return secrets.token_hex(16)


def fingerprint(token: str) -> str:
    """Tokens are random, so a fast hash is enough to keep the stored form useless."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def is_local(connection: HTTPConnection) -> bool:
    """A proxy on this machine connects from loopback too, but it changes the Host or says that it forwards."""
    headers = connection.headers
    direct = is_loopback(host_name(headers.get("host", ""))) and not any(
        h in headers for h in FORWARDING_HEADERS
    )
    return direct and connection.client is not None and is_loopback(connection.client.host)


async def identify(connection: HTTPConnection) -> Caller:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and token:
        return Caller(fingerprint(token))
    if is_local(connection):
        return Caller(LOCAL)
    visitor = connection.cookies.get(COOKIE)
    return Caller(fingerprint(visitor) if visitor else ANONYMOUS)


def remember_visitor(request: Request, response: Response) -> None:
    token = request.cookies.get(COOKIE) or new_id()
    response.set_cookie(
        COOKIE, token, max_age=365 * 86400, httponly=True, secure=request.url.scheme == "https"
    )


Asking = Annotated[Caller, Depends(identify)]

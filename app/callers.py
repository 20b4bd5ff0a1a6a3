"""Who is asking. Runs, uploads and test reveals belong to an owner, and CPU is shared between owners."""

import hashlib
import ipaddress
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import parse_qs, quote, unquote

from fastapi import Depends, Request, Response
from starlette.requests import HTTPConnection

from descent_lab.app.errors import Refusal
from descent_lab.app.guard import host_name
from descent_lab.engine.spec import Adjustment, Spec

if TYPE_CHECKING:
    from descent_lab.app.classroom.room import Room
    from descent_lab.app.classroom.state import ClassState
    from descent_lab.app.services import Services
    from descent_lab.app.settings import Settings

COOKIE = "descent_lab_visitor"
KEY_COOKIE = "descent_lab_key"
STUDENT_COOKIE = "descent_lab_student"
TEACHER_COOKIE = "descent_lab_teacher_"  # And the class's code.
CLASS_COOKIE = "descent_lab_class"  # The code alone, by which a proxy sends a class to one replica.
MAX_TAUGHT = 30  # Classes that one browser is told that it teaches.

LOCAL = "local"  # Whoever sits at the server's own machine, in a browser or a script.
ANONYMOUS = "anonymous"  # Scripts elsewhere that send no token. Nothing is listed for them.
SHARED = "shared:"  # Starts the owner of what a share link carries. Anyone who has its id may read that.
# An owner in a class is the class's prefix, and then a student's id or one of these.
TEACHER, HANDOUT, SEALED = "teacher", "handout", "sealed"
CLASS_PREFIX = re.compile(r"class:\w+:")
CLASS_TOKEN = re.compile(r"dl_([0-9A-Z]+)_\w+", re.ASCII)
FORWARDING_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")

# A member is admitted without a class: they are local, have a key, or the server is open to all.
Role = Literal["outsider", "member", "student", "teacher"]


@dataclass(frozen=True)
class Caller:
    owner: str
    role: Role = "member"
    room: "Room | None" = None
    token: str = ""  # The fingerprint of a student's or a teacher's.
    may_teach: bool = False  # That is, create classes.

    @property
    def rules(self) -> "ClassState | None":
        """What binds a student, as of now."""
        return self.room.state if self.room and self.role == "student" else None

    def may_read(self, owner: str) -> bool:
        """Ids cannot be guessed, so outside classes knowing one is enough."""
        if owner == self.owner or owner.startswith(SHARED):
            return True
        if (prefix := class_of(owner)) is None:
            return self.role != "student"
        if self.room is None or prefix != self.room.prefix or owner == prefix + SEALED:
            return False
        return self.role == "teacher" or owner == prefix + HANDOUT

    def may_change(self, owner: str) -> bool:
        return owner == self.owner

    def check(self, spec: Spec, changes: Sequence[Adjustment]) -> None:
        """Refuse a run, given by its filled-in spec, or changes to one, that this caller may not train."""
        if rules := self.rules:
            rules.check_not_paused()
        self.check_locks(spec, changes)

    def check_locks(self, spec: Spec, changes: Sequence[Adjustment]) -> None:
        if rules := self.rules:
            rules.check_locks(spec, changes)


def new_id() -> str:
    """128 random bits, safe in a URL and as a command-line argument."""
    return secrets.token_hex(16)


def new_token(code: str) -> str:
    return f"dl_{code}_{new_id()}"


def fingerprint(token: str) -> str:
    """Tokens are random, so a fast hash is enough to keep the stored form useless."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def class_prefix(class_id: str) -> str:
    return f"class:{class_id}:"


def class_of(owner: str) -> str | None:
    """The prefix of the class that an owner is in."""
    found = CLASS_PREFIX.match(owner)
    return found[0] if found else None


def normal_code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


def is_code(code: str) -> bool:
    return len(code) <= 16 and code.isascii() and code.isalnum()


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def is_local(connection: HTTPConnection, services: "Services") -> bool:
    """A proxy on this machine connects from loopback too, but it changes the Host, says that it forwards, or
    speaks HTTP/1.0. Nobody is local to a server that has been set up for others to reach."""
    headers, client = connection.headers, connection.client
    forwarded = any(name.startswith(FORWARDING_HEADERS) for name in headers)
    direct = not forwarded and connection.scope.get("http_version") != "1.0"
    here = client is not None and is_loopback(client.host) and is_loopback(host_name(headers.get("host", "")))
    return direct and here and is_private(services.settings)


def is_private(settings: "Settings") -> bool:
    return is_loopback(settings.host) and not settings.allowed_hosts and not settings.teacher_key


async def in_class(token: str, services: "Services") -> Caller | None:
    found = CLASS_TOKEN.fullmatch(token)
    if found is None or (room := await services.rooms.find(found[1])) is None:
        return None
    mark = fingerprint(token)
    if mark == room.record.token:
        return Caller(room.prefix + TEACHER, "teacher", room, mark)
    student = room.by_token.get(mark)
    return Caller(student.owner, "student", room, mark) if student else None


def outside_class(connection: HTTPConnection, services: "Services", owner: str, key: str) -> Caller:
    local, mark = is_local(connection, services), fingerprint(key)
    may_teach = local or mark == services.teacher_key
    admitted = may_teach or mark in services.api_keys or services.settings.open_to_all
    return Caller(owner, "member" if admitted else "outsider", may_teach=may_teach)


def class_named(connection: HTTPConnection) -> str | None:
    """In the path, in the query, or in the query of the page that asks."""
    if in_path := re.search(r"/api/classes/([^/]+)", connection.scope["path"]):
        return normal_code(in_path[1])
    page_query = connection.headers.get("referer", "").partition("?")[2]
    return connection.query_params.get("class") or parse_qs(page_query).get("class", [""])[0] or None


async def identify(connection: HTTPConnection, services: "Services") -> Caller:
    """One browser can be both teacher and student: it is the teacher where it names its class."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (token := token.strip()):
        if not CLASS_TOKEN.fullmatch(token):
            return outside_class(connection, services, fingerprint(token), token)
        if (caller := await in_class(token, services)) is None:
            raise Refusal(
                401, "Authorization", "This token belongs to no class here. It may have been removed."
            )
        return caller

    cookies = connection.cookies
    visitor = fingerprint(cookies[COOKIE]) if cookies.get(COOKIE) else ANONYMOUS
    owner = LOCAL if is_local(connection, services) else visitor
    plain = outside_class(connection, services, owner, unquote(cookies.get(KEY_COOKIE, "")))
    names = [f"{TEACHER_COOKIE}{class_named(connection)}", STUDENT_COOKIE]
    for name in (*names, f"{TEACHER_COOKIE}{cookies.get(CLASS_COOKIE)}"):
        if caller := await in_class(cookies.get(name, ""), services):
            # A teacher's own uploads and runs outlast any one class.
            keeps_own = caller.role == "teacher" and owner != ANONYMOUS
            return replace(caller, owner=owner if keeps_own else caller.owner, may_teach=plain.may_teach)
    return plain


async def classes_taught(request: Request, services: "Services") -> list["Room"]:
    tokens = [token for name, token in request.cookies.items() if name.startswith(TEACHER_COOKIE)]
    callers = [await in_class(token, services) for token in tokens[::-1][:MAX_TAUGHT]]
    return [caller.room for caller in callers if caller and caller.room and caller.role == "teacher"]


async def sign_in(request: Request, response: Response, services: "Services", token: str) -> None:
    caller = await in_class(token, services)
    if caller and caller.room:
        code, teaches = caller.room.code, caller.role == "teacher"
        keep_in_cookie(request, response, TEACHER_COOKIE + code if teaches else STUDENT_COOKIE, token)
        if not (teaches and await in_class(request.cookies.get(STUDENT_COOKIE, ""), services)):
            keep_in_cookie(request, response, CLASS_COOKIE, code)
    elif fingerprint(token) in (services.teacher_key, *services.api_keys):
        keep_in_cookie(request, response, KEY_COOKIE, quote(token))
    else:
        raise Refusal(401, "token", "This link or key does not work here. It may have been replaced.")


def keep_in_cookie(request: Request, response: Response, name: str, value: str) -> None:
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(name, value, max_age=365 * 86400, httponly=True, secure=secure)


def remember_visitor(request: Request, response: Response) -> None:
    keep_in_cookie(request, response, COOKIE, request.cookies.get(COOKIE) or new_id())


async def asking(connection: HTTPConnection) -> Caller:
    """As the door found them."""
    caller: Caller = connection.scope["caller"]
    return caller


Asking = Annotated[Caller, Depends(asking)]

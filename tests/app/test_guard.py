"""Safe defaults: who is answered, and with what headers."""

import json
import socket

import pytest
from websockets.exceptions import InvalidStatus

from benchmarks.serving import Server
from support.live import Client


def test_it_listens_on_loopback_only(server):
    listening = [c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "192.0.2.7:8000", "[::1]:8000"])
def test_localhost_and_addresses_pass(http, host):
    assert http.get("/api/health", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/health", "/openapi.json", "/static/x/icon.svg", "/nowhere"])
@pytest.mark.parametrize("host", ["lab.example", "localhost.lab.example", "127.0.0.1.lab.example"])
def test_other_names_are_refused_with_the_setting_to_change(http, path, host):
    reply = http.get(path, headers={"host": host})
    assert reply.status_code == 403
    assert host in reply.json()["cause"]
    assert "DESCENT_LAB_ALLOWED_HOSTS" in reply.json()["cause"]


def test_a_name_can_be_allowed(tmp_path):
    with Server(tmp_path, allowed_hosts="lab.example, other.example") as server:
        assert server.http.get("/api/health", headers={"host": "Lab.example:443"}).status_code == 200
        assert server.http.get("/api/health", headers={"host": "sub.lab.example"}).status_code == 403


@pytest.mark.parametrize("origin", ["http://lab.example", "null", "http://127.0.0.1:1", "{url}.lab.example"])
def test_foreign_pages_are_refused_on_http_and_sockets_alike(server, origin):
    origin = origin.format(url=server.url)
    reply = server.http.post("/api/datasets", files={"file": b"a,b\n1,2\n"}, headers={"origin": origin})
    assert (reply.status_code, reply.json()["field"]) == (403, "Origin")
    with pytest.raises(InvalidStatus) as refusal:
        Client(server.url, origin=origin)
    assert refusal.value.response.status_code == 403


def test_a_socket_to_another_name_is_refused(server):
    with (
        socket.create_connection(("127.0.0.1", server.port)) as line,
        pytest.raises(InvalidStatus) as refusal,
    ):
        Client("http://lab.example", sock=line, origin="http://lab.example")
    assert json.loads(refusal.value.response.body)["field"] == "Host"


def test_pages_carry_a_policy_and_cannot_be_framed(http):
    policy = http.get("/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_in_the_usual_shape(http, chunked):
    body = b" " * 3_000_000
    reply = http.post(
        "/api/runs", content=iter([body]) if chunked else body, headers={"content-type": "application/json"}
    )
    assert (reply.status_code, "2 MB" in reply.json()["cause"]) == (413, True)

"""The schema is true, its examples work, and nothing that it allows gives a 500."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from support.scripting import ok, post_run

SCRIPTING = r"^/api/(runs|sweeps|snippets|import/run)(?!.*/(surface|report))"


@pytest.fixture(scope="module")
def document(server):
    return ok(server.http.get("/openapi.json"))


@pytest.mark.parametrize("path", ["/api/runs", "/api/sweeps"])
def test_examples_are_real(document, me, path):
    examples = document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["examples"]
    assert len(examples) > 1
    for example in examples.values():
        ok(me.post(path, json=example["value"]), 201)


def test_replies_are_typed(document):
    for path, operations in document["paths"].items():
        for operation in operations.values():
            if {"runs", "sweeps"} & set(operation.get("tags", ())):
                for status, reply in operation["responses"].items():
                    schemas = [content["schema"] for content in reply.get("content", {}).values()]
                    assert status == "204" or (schemas and all(schemas)), (path, status)


@pytest.mark.filterwarnings("ignore")  # Those of schemathesis and its HTTP client.
def test_generated_requests_get_no_500(document, server, me):
    schema = schemathesis.openapi.from_dict(document).include(path_regex=SCRIPTING)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) >= 18
    sweep = ok(me.post("/api/sweeps", json={"vary": {"l2": [0]}, "seeds": 1}))
    known = {"run_id": post_run(me, epochs=2)["id"], "sweep_id": sweep["id"]}

    for operation in sorted(operations, key=lambda operation: operation.method.upper() == "DELETE"):
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        takes_input = bool(operation.body) or bool(operation.query)

        @given(st.one_of(modes if takes_input else modes[:1]), st.booleans())
        @settings(
            max_examples=settings().max_examples // 3 if takes_input else 3,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def attempt(case, unknown_id):
            if not unknown_id:
                case.path_parameters = {name: known[name] for name in case.path_parameters or ()}
            starts_work = case.method == "POST" and case.path in ("/api/runs", "/api/sweeps")
            if starts_work:
                case.query = {"wait": "false"}
            reply = case.call(base_url=server.url, headers={"authorization": me.headers["authorization"]})
            if starts_work and reply.status_code == 202:
                ok(me.post(f"{case.path}/{reply.json()['id']}/cancel"))
            case.validate_response(reply, checks=[not_a_server_error, response_schema_conformance])

        attempt()

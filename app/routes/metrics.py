"""Prometheus metrics, for the operator alone."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from descent_lab.app.callers import LOCAL, Asking, fingerprint
from descent_lab.app.errors import Refusal
from descent_lab.app.monitoring import metrics_of
from descent_lab.app.services import Using

router = APIRouter(include_in_schema=False)


@router.get("/metrics")
async def metrics(request: Request, services: Using, caller: Asking) -> Response:
    key = services.settings.metrics_key
    given = request.headers.get("authorization", "").partition(" ")[2].strip()
    if caller.owner != LOCAL and not (key and fingerprint(given) == fingerprint(key.get_secret_value())):
        raise Refusal(401, "Authorization", "Set DESCENT_LAB_METRICS_KEY, and send it as a Bearer token.")
    return Response(generate_latest(metrics_of(services)), media_type=CONTENT_TYPE_LATEST)

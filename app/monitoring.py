"""What an operator can see: a log line and a timing for each request, and gauges of the load."""

import logging
import time

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from pythonjsonlogger.json import JsonFormatter
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from descent_lab.app.errors import log
from descent_lab.app.services import Services

UNLOGGED = ("/static/", "/api/health", "/metrics")
METHODS = ("GET", "POST", "PATCH", "DELETE")
REQUESTS = Histogram(
    "descent_lab_request_seconds",
    "Time to answer a request.",
    ("method", "route", "status"),
    buckets=(0.01, 0.1, 1, 10),
    registry=None,
)


def log_as_json(level: str) -> None:
    """Only this package logs below warnings: libraries' own lines may hold addresses and ids."""
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger"}
    handler.setFormatter(JsonFormatter(["levelname", "name", "message"], rename_fields=names, timestamp=True))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    log.setLevel(level.upper())


class Monitor:
    """Notes the route's pattern and never the path, since ids and class codes are keys too."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start, status = time.perf_counter(), 500

        async def send_noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, send_noted)
        finally:
            seconds, route = time.perf_counter() - start, getattr(scope.get("route"), "path", "")
            method = scope["method"] if scope["method"] in METHODS else "other"
            REQUESTS.labels(method, route, status).observe(seconds)
            if not route.startswith(UNLOGGED):
                role = getattr(scope.get("caller"), "role", None)
                fields = {"method": method, "route": route, "status": status, "role": role}
                log.info("request", extra=fields | {"ms": round(1000 * seconds, 1)})


class Load(Collector):
    def __init__(self, services: Services) -> None:
        self.services = services

    def collect(self) -> list[Metric]:
        services, crowd = self.services, self.services.crowd
        gauges = {
            "people": ("People with the playground open.", len(crowd.pages)),
            "people_training": ("People whose run is playing.", len(crowd.training)),
            "frame_rate": ("Frames a second that each of them is offered.", crowd.pace.frames_per_second),
            "classes": ("Classes in use lately.", len(services.rooms.open)),
            "scripted_runs": ("Runs in progress over REST.", len(services.jobs.running)),
            "sweeps": ("Sweeps in progress.", len(services.sweeps.running)),
        }
        return [
            *(GaugeMetricFamily(f"descent_lab_{name}", *gauge) for name, gauge in gauges.items()),
            CounterMetricFamily("descent_lab_frames", "Frames sent to pages.", crowd.frames_sent),
            CounterMetricFamily("descent_lab_streamed_bytes", "Bytes sent to pages.", crowd.bytes_sent),
        ]


def metrics_of(services: Services) -> CollectorRegistry:
    registry = CollectorRegistry()
    for collector in (REQUESTS, Load(services), ProcessCollector(registry=None)):
        registry.register(collector)
    return registry

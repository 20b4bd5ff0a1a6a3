"""A run as one HTML page that needs nothing else."""

import json
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from descent_lab.engine.charts import loss_figure, map_figure
from descent_lab.engine.errors import InputError
from descent_lab.engine.kept import Kept
from descent_lab.engine.plane import Plane
from descent_lab.engine.spec import LOSS_NAMES, Spec
from descent_lab.engine.wording import figure_text

ENDINGS = {
    "running": "Still training at",
    "finished": "Trained to",
    "stopped_early": "Stopped early at",
    "diverged": "Diverged after",
    "cancelled": "Cancelled at",
}


def setting_text(name: str, value: Any) -> str:
    if name in ("drawn", "erased", "weights"):
        return f"{len(value):,} {'set by hand' if name == 'weights' else 'rows'}"
    if name == "train_share":
        return f"{100 * value:g}%"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(setting_text(name, part) for part in value) or "none"
    return "off" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def titled(settings: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (getattr(Spec.model_fields.get(name), "title", "Weights"), setting_text(name, value))
        for name, value in settings.items()
        if value or name not in ("drawn", "erased", "wide", "weights")
    ]


def render_report(kept: Kept, *, points: bool = True, imported: bool = False) -> str:
    run, spec = kept.result, kept.result.spec
    figures, held, no_map = {"curves": loss_figure(run)}, {}, ""
    try:
        problem = kept.with_data()
        plane = Plane.of(problem)
        figures["map"], held = map_figure(kept.model, problem, plane, points=points), plane.held
    except InputError as error:
        no_map = error.cause
    data_name = kept.source.name if kept.source else spec.dataset
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["figure"] = figure_text
    template = environment.from_string(
        files("descent_lab.templates").joinpath("report.html").read_text("utf-8")
    )
    return template.render(
        run=run,
        test=kept.test,
        data_name=data_name,
        parameters=kept.model.network.size,
        ending=ENDINGS[run.status],
        loss_name=LOSS_NAMES[str(spec.loss)],
        settings=titled(dict(spec) | {"dataset": data_name}),
        changes=[(change, titled(change.settings | {"weights": change.weights})) for change in run.changes],
        request=json.dumps(run.request(), ensure_ascii=False),
        figures=figures,
        held=held,
        no_map=no_map,
        points=points,
        imported=imported,
        made=datetime.now(UTC),
        version=version("descent-lab"),
        plotly=files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"),
    )

"""What every Plotly figure shares. Figures are plain dicts, so making one does not import Plotly."""

import html
from typing import Any

Figure = dict[str, Any]

TRAINING = "#1b2430"
VALIDATION = "#b02a78"
ACTION = "#0f766e"
NEGATIVE = "#e07b10"
POSITIVE = "#1f6fd0"
GRID = "rgba(128,136,148,0.2)"


def plain(text: object) -> str:
    """Plotly reads HTML in labels."""
    return html.escape(str(text), quote=False)


def faded(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": plain(title)}, "gridcolor": GRID, "zeroline": False, "automargin": True, **more}


def loss_axis(losses: list[float], title: str = "Loss") -> dict[str, Any]:
    """Logarithmic when a linear scale would flatten the smaller losses."""
    is_wide = bool(losses) and 0 < 20 * min(losses) < max(losses)
    if not is_wide:
        return axis(title, type="linear", rangemode="tozero")
    ticks = {"dtick": "D2"} if max(losses) < 1000 * min(losses) else {}
    return axis(f"{title} (log scale)", type="log", minorloglabels="complete", **ticks)


def layout(**more: Any) -> dict[str, Any]:
    return {
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": TRAINING},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 60, "r": 20, "t": 40, "b": 50},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "hovermode": "closest",
        **more,
    }


def plotly_figure(figure: Figure) -> Any:
    """For a notebook, which may be dark behind it."""
    from plotly import graph_objects

    return graph_objects.Figure(figure).update_layout(template="none", paper_bgcolor="white")

"""A sweep as a Plotly figure. The `customdata` of whatever can be clicked is a position in `cells`."""

import math
from typing import Any

from descent_lab.engine import palette
from descent_lab.engine.palette import Figure, plain
from descent_lab.engine.sweep.axes import SweepAxis
from descent_lab.engine.sweep.summary import Spread, Summary

MOST_TICKS = 16
MOST_CELLS_WRITTEN = 144


def sweep_figure(summary: Summary) -> Figure:
    return curves(summary) if len(summary.axes) == 1 else heatmap(summary)


def describe(summary: Summary, index: int) -> str:
    cell = summary.cells[index]
    names = zip(summary.axes, summary.labels_of(index), strict=True)
    lines = [f"<b>{plain(axis.label)}: {plain(label)}</b>" for axis, label in names]
    for name, spread in (("Training", cell.train_loss), ("Validation", cell.validation_loss)):
        if spread.median is not None:
            lines.append(f"{name} {spread.median:.3g} (quartiles {spread.q1:.3g} to {spread.q3:.3g})")
    return "<br>".join([*lines, ", ".join(filter(None, [f"{len(cell.runs)} runs", cell.mishaps]))])


def ticks(axis: SweepAxis, positions: list[float]) -> dict[str, Any]:
    every = math.ceil(len(positions) / MOST_TICKS)
    return {"tickvals": positions[::every], "ticktext": [plain(label) for label in axis.labels[::every]]}


def clickable(summary: Summary, cells: list[int]) -> dict[str, Any]:
    return {
        "customdata": cells,
        "hovertext": [describe(summary, cell) for cell in cells],
        "hoverinfo": "text",
    }


def band(places: list[float], spreads: list[Spread], colour: str, name: str) -> dict[str, Any]:
    known = [(x, spread) for x, spread in zip(places, spreads, strict=True) if spread.median is not None]
    outline = [(x, spread.q3) for x, spread in known] + [(x, spread.q1) for x, spread in reversed(known)]
    return {
        "type": "scatter",
        "x": [x for x, _ in outline],
        "y": [y for _, y in outline],
        "mode": "none",
        "fill": "toself",
        "fillcolor": palette.faded(colour, 0.14),
        "name": f"{name}, quartiles",
        "legendgroup": name,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def best_mark(summary: Summary, best: int, x: float, y: float | None, **marker: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": [x],
        "y": [y],
        "mode": "markers",
        "name": f"Best: {plain(', '.join(summary.labels_of(best)))}",
        "showlegend": True,
        "marker": {"color": palette.ACTION, "line": {"width": 3, "color": palette.ACTION}, **marker},
        **clickable(summary, [best]),
    }


def curves(summary: Summary) -> Figure:
    (axis,), cells = summary.axes, summary.cells
    order = sorted(range(len(cells)), key=axis.positions.__getitem__)
    places = [axis.positions[index] for index in order]
    parts = [
        ("Training", palette.TRAINING, "circle", [cells[index].train_loss for index in order]),
        ("Validation", palette.VALIDATION, "diamond", [cells[index].validation_loss for index in order]),
    ]
    data = [band(places, spreads, colour, name) for name, colour, _, spreads in parts]
    data += [
        {
            "type": "scatter",
            "x": places,
            "y": [spread.median for spread in spreads],
            "mode": "lines+markers",
            "name": name,
            "legendgroup": name,
            "line": {"color": colour, "width": 2},
            "marker": {"symbol": symbol, "size": 9},
            **clickable(summary, order),
        }
        for name, colour, symbol, spreads in parts
    ]
    if (best := summary.best) is not None:
        loss = cells[best].validation_loss.median or cells[best].train_loss.median
        data.append(best_mark(summary, best, axis.positions[best], loss, symbol="circle-open", size=22))
    if troubled := [index for index in order if cells[index].mishaps]:
        data.append(
            {
                "type": "scatter",
                "x": [axis.positions[index] for index in troubled],
                "y": [0.97] * len(troubled),
                "yaxis": "y2",
                "mode": "markers+text",
                "name": "Diverged" if any(cell.diverged for cell in cells) else "Failed",
                "text": [f"{cells[i].diverged + cells[i].failed}/{len(cells[i].runs)}" for i in troubled],
                "textposition": "bottom center",
                "cliponaxis": False,
                "marker": {"symbol": "x", "size": 11, "color": palette.NEGATIVE},
                **clickable(summary, troubled),
            }
        )
    medians = [spread.median for *_, spreads in parts for spread in spreads if spread.median is not None]
    # The range is fixed, so that the chart holds still while it fills in.
    low, high = (math.log10(x) if axis.scale == "log" else x for x in (places[0], places[-1]))
    margin = 0.04 * (high - low) or 1
    scale = {"type": "log" if axis.scale == "log" else "linear", "range": [low - margin, high + margin]}
    layout = palette.layout(
        xaxis=palette.axis(axis.label, **scale, **ticks(axis, axis.positions)),
        yaxis=palette.loss_axis(medians, "Median loss"),
        yaxis2={"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True},
    )
    return {"data": data, "layout": layout}


def heatmap(summary: Summary) -> Figure:
    (across, up), cells = summary.axes, summary.cells
    width, height = len(across.labels), len(up.labels)
    validated = not summary.done or any(cell.validation_loss.median is not None for cell in cells)
    losses = [(cell.validation_loss if validated else cell.train_loss).median for cell in cells]
    # Colour follows the logarithm, or one bad cell would leave all the others looking alike.
    shades = [None if loss is None else math.log10(max(loss, 1e-12)) for loss in losses]
    known = [shade for shade in shades if shade is not None] or [0]
    low, high = min(known), max(max(known), min(known) + 0.01)
    marks = [low + (high - low) * step / 4 for step in range(5)]

    def grid(values: list[Any]) -> list[list[Any]]:
        return [values[row::height] for row in range(height)]

    def written(index: int) -> str:
        loss = losses[index]
        figure = f"{loss:.3g}" if loss is not None and len(cells) <= MOST_CELLS_WRITTEN else ""
        return "<br>".join(filter(None, [figure, cells[index].mishaps]))

    every = list(range(len(cells)))
    data: list[dict[str, Any]] = [
        {
            "type": "heatmap",
            "x": list(range(width)),
            "y": list(range(height)),
            "z": grid(shades),
            "zmin": low,
            "zmax": high,
            "customdata": grid(every),
            "hovertext": grid([describe(summary, index) for index in every]),
            "hoverinfo": "text",
            "text": grid([written(index) for index in every]),
            "texttemplate": "%{text}",
            "textfont": {"size": 12},
            "xgap": 2,
            "ygap": 2,
            "colorscale": [[0, "#fbf0f6"], [1, palette.VALIDATION if validated else palette.TRAINING]],
            "colorbar": {
                "title": {
                    "text": f"Median {'validation' if validated else 'training'} loss",
                    "side": "right",
                },
                "tickvals": marks,
                "ticktext": [f"{10**mark:.3g}" for mark in marks],
                "thickness": 14,
                "outlinewidth": 0,
            },
        }
    ]
    shapes = []
    if summary.best is not None:
        x, y = divmod(summary.best, height)
        data.append(best_mark(summary, summary.best, x - 0.38, y + 0.3, symbol="star", size=8))
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        shapes.append({"type": "rect", **corners, "line": {"color": palette.ACTION, "width": 3}})

    def side(axis: SweepAxis, count: int) -> dict[str, Any]:
        return palette.axis(
            axis.label, showgrid=False, range=[-0.5, count - 0.5], **ticks(axis, [*range(count)])
        )

    layout = palette.layout(xaxis=side(across, width), yaxis=side(up, height), shapes=shapes)
    return {"data": data, "layout": layout}

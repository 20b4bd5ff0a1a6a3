"""A run as Plotly figures, for notebooks and reports."""

from typing import Any

import numpy as np

from descent_lab.engine import palette
from descent_lab.engine.model import Model
from descent_lab.engine.palette import Figure, plain
from descent_lab.engine.plane import Plane, Span
from descent_lab.engine.prediction_grid import PredictionGrid
from descent_lab.engine.problem import Problem
from descent_lab.engine.result import Result
from descent_lab.engine.spec import LOSS_NAMES

CELLS = 100
MOST_POINTS = 1500  # Of each part.
MOST_MARKS = 50
CLASS_COLOURS = [palette.NEGATIVE, palette.POSITIVE, "#2f9e62", "#8256c7", "#c9a20a", "#5d6b7a", "#0f9fb5"]
TWO_WAYS = [[0, palette.NEGATIVE], [0.5, "#ffffff"], [1, palette.POSITIVE]]


def loss_figure(result: Result) -> Figure:
    history = result.history
    line = {"type": "scatter", "x": history.epoch, "mode": "lines" if result.epoch else "markers"}
    data = [{**line, "y": history.train_loss, "name": "Training", "line": {"color": palette.TRAINING}}]
    if result.validation:
        gap = {"fill": "tonexty", "fillcolor": palette.faded(palette.VALIDATION, 0.08)}
        colour = {"color": palette.VALIDATION}
        data.append({**line, **gap, "y": history.validation_loss, "name": "Validation", "line": colour})

    def upright(epoch: int, colour: str, dash: str, **more: Any) -> dict[str, Any]:
        place = {"type": "line", "x0": epoch, "x1": epoch, "yref": "paper", "y0": 0, "y1": 1}
        return {**place, "line": {"color": colour, "dash": dash, "width": 1.5}, **more}

    made = [change.epoch for change in result.changes if change.moment <= (result.epoch, result.batch)]
    shapes = [
        upright(
            result.best_epoch, palette.ACTION, "dash", name=f"Best: {result.best_epoch:,}", showlegend=True
        )
    ]
    shapes += [
        upright(epoch, "#808894", "dot", name="Change", showlegend=index == 0)
        for index, epoch in enumerate(made[:MOST_MARKS])
    ]
    losses = [loss for loss in (*history.train_loss, *history.validation_loss) if loss is not None]
    layout = palette.layout(
        xaxis=palette.axis("Epoch"),
        yaxis=palette.loss_axis(losses, LOSS_NAMES[str(result.spec.loss)]),
        shapes=shapes,
        hovermode="x unified",
        showlegend=True,
    )
    return {"data": data, "layout": layout}


def map_figure(model: Model, problem: Problem, plane: Plane, *, points: bool = True) -> Figure:
    """What the model predicts, under the training and validation rows. Never a test row."""
    grid, target = PredictionGrid.of(model, problem, plane, CELLS), model.target
    column = problem.seen.column(target.name)
    truths = column.values if target.classes is None else target.encode(column)
    classes = [plain(label) for label in target.classes or ()]
    if len(classes) > 2:
        colours = [CLASS_COLOURS[index % len(CLASS_COLOURS)] for index in range(len(classes))]
        scale = [[(i + edge) / len(colours), colour] for i, colour in enumerate(colours) for edge in (0, 1)]
        values, title = np.argmax(grid.probabilities or [], axis=2), target.name
        low, high, ticks = -0.5, len(classes) - 0.5, {"tickvals": [*range(len(classes))], "ticktext": classes}
    elif target.classes:
        values, title = (
            np.array(grid.probabilities)[..., 1],
            f"Chance that {target.name} is {target.classes[1]}",
        )
        scale, low, high, ticks = TWO_WAYS, 0, 1, {}
    else:
        values, title, scale, ticks = np.array(grid.predictions), target.name, TWO_WAYS, {}
        low, high = np.quantile(truths, [0.02, 0.98]).tolist()
        if low < 0 < high:  # Orange and blue mean negative and positive.
            low, high = min(low, -high), max(-low, high)

    places = [span.positions(problem.seen.column(span.name)) for span in plane.axes]
    data: list[dict[str, Any]]
    if grid.y is None:
        curve = {"x": grid.x, "y": values[0].tolist(), "line": {"color": palette.ACTION, "width": 3}}
        data = [{"type": "scatter", "mode": "lines", "name": "Prediction", **curve}]
        places.append(truths)
        is_number = plane.height is not None and not classes
        up = side(plane.height) if plane.height and is_number else palette.axis(title, **ticks)
    else:
        shades = {"x": grid.x, "y": grid.y, "z": values.round(4).tolist() if classes else values.tolist()}
        smooth = "best" if len(classes) <= 2 else False
        data = [{"type": "heatmap", "coloraxis": "coloraxis", "opacity": 0.5, "zsmooth": smooth, **shades}]
        data[0]["name"], up = "Prediction", side(plane.axes[1])

    size = problem.training.size
    parts = [("Training", "circle", palette.TRAINING, range(size))]
    parts += [("Validation", "diamond", palette.VALIDATION, range(size, len(truths)))]
    for name, symbol, colour, part in parts if points else ():
        rows = [row for row in part[:MOST_POINTS] if not np.isnan(places[0][row] + places[1][row])]
        shaded = {"color": truths[rows].tolist(), "colorscale": scale, "cmin": low, "cmax": high}
        fill = {"color": colour} if grid.y is None else shaded
        outline = {"width": 1, "color": colour if grid.y and name == "Training" else "#ffffff"}
        marker = {"symbol": symbol, "size": 8, "line": outline, **fill}
        x, y = (axis[rows].tolist() for axis in places)
        data.append({"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": marker})
    bar = {"title": {"text": plain(title), "side": "right"}, "thickness": 12, "outlinewidth": 0, **ticks}
    colouring = {"colorscale": scale, "cmin": low, "cmax": high, "colorbar": bar}
    return {"data": data, "layout": palette.layout(xaxis=side(plane.axes[0]), yaxis=up, coloraxis=colouring)}


def side(span: Span) -> dict[str, Any]:
    names = [plain(name) for name in span.categories or ()]
    ticks = {"tickvals": [*range(len(names))], "ticktext": names} if names else {}
    return palette.axis(span.name, range=[span.low, span.high], showgrid=False, **ticks)

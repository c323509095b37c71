"""A finished run's loss curve. The curves that move are drawn by player.js."""

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, guide
from catlab.embedding.history import History

LINES = {"training": palette.GREY, "validation": palette.VIOLET}  # unlike the first groups of dots


def loss_curve(history: History, height: int = 250) -> Figure:
    points = history.thinned_curve()
    lines = [
        {
            "name": name,
            "x": [round(point.epoch, 3) for point in points],
            "y": [getattr(point, field) for point in points],
            "mode": "lines+markers" if len(points) < 40 else "lines",
            "line": {"color": colour, "width": 2.5},
            "hovertemplate": "%{y:.3f}",
        }
        for (name, colour), field in zip(LINES.items(), ["loss", "val_loss"], strict=True)
    ]
    return figure(
        lines,
        height,
        xaxis={"title": {"text": "Epoch"}, "rangemode": "tozero"},
        yaxis={"title": {"text": "Loss"}, "nticks": 4},
        shapes=[guide("best epoch", x=history.chosen.epoch)] if history.chosen else [],
        hovermode="x unified",
    )

"""The live loss curves."""

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, guide
from catlab.embedding.history import History

MAX_POINTS = 400


def loss_curve(history: History, part: str = "loss", height: int = 250) -> Figure:
    """Training and validation values of "loss", "reconstruction" or "kl"."""
    points = history.curve[:: -(len(history.curve) // MAX_POINTS + 1)][::-1]
    lines = [
        {
            "name": name,
            "x": [round(point.epoch, 3) for point in points],
            "y": [getattr(point, prefix + part) for point in points],
            "mode": "lines+markers" if len(points) < 40 else "lines",
            "line": {"color": colour, "width": 2.5, "dash": dash},
            "hovertemplate": "%{y:.3f}",
        }
        for name, prefix, colour, dash in [
            ("Training", "", palette.BLUE, "dash"),
            ("Validation", "val_", palette.ORANGE, "solid"),
        ]
    ]
    best = [guide("best", x=history.best.epoch)] if part == "loss" and history.best else []
    return figure(
        lines,
        height,
        xaxis={"title": {"text": "Epoch"}, "range": [0, 1.02 * history.planned_epochs]},
        yaxis={"nticks": 4},
        shapes=best,
        showlegend=part == "loss",
        hovermode="x unified",
    )

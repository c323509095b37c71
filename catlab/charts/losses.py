"""The live loss curves."""

from catlab.charts import palette
from catlab.charts.options import Options, chart, guide, line, number, value_axis
from catlab.embedding.history import History

MAX_POINTS = 400


def loss_curve(history: History, part: str = "loss") -> Options:
    """Training and validation values of "loss", "reconstruction" or "kl"."""
    points = history.curve[:: -(len(history.curve) // MAX_POINTS + 1)][::-1]
    series = [
        line(
            name,
            [[round(point.epoch, 3), number(getattr(point, prefix + part))] for point in points],
            colour,
            dashed=not prefix,
            showSymbol=len(points) < 40,
        )
        for name, prefix, colour in [
            ("Training", "", palette.BLUE),
            ("Validation", "val_", palette.ORANGE),
        ]
    ]
    if part == "loss" and history.best:
        series[1]["markLine"] = guide("best", xAxis=history.best.epoch)
    x_axis = value_axis("Epoch", min=0, max=history.planned_epochs)
    options = chart(x_axis, value_axis("", splitNumber=3), series, animation=False)
    if part != "loss":
        options["legend"]["show"], options["grid"]["top"] = False, 10
    return options

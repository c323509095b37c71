"""The picture for filling and checking: how well the model guesses each column."""

import pandas as pd

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, name_axis

RATING_COLOURS = {"good": palette.GREEN, "some": palette.SKY, "unproven": palette.GREY}


def validation_bars(report: pd.DataFrame) -> Figure:
    """From `validation_scores`: how much of the plain guess's error the model removes."""
    report = report[report["trust"].isin(RATING_COLOURS)].fillna({"gain": 0})
    report = report.sort_values("gain", ascending=False, ignore_index=True)
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": rating.capitalize(),
            "x": own["gain"].clip(lower=-0.25).tolist(),
            "y": own.index.tolist(),
            "customdata": own["gain"].tolist(),
            "marker": {"color": colour},
            "hovertemplate": "%{customdata:.0%}<extra></extra>",
        }
        for rating, colour in RATING_COLOURS.items()
        if len(own := report[report["trust"] == rating])
    ]
    title = {"text": "Error removed, against the most<br>common value or the median"}
    return figure(
        bars,
        120 + 20 * len(report),
        barmode="overlay",
        showlegend=True,
        xaxis={"title": title, "tickformat": ".0%", "zeroline": True},
        yaxis=name_axis(list(report["column"])) | {"showgrid": False},
        dragmode=False,
    )

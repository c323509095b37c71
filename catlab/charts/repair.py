"""Pictures for filling and checking: validation scores, and the oddest cells."""

import pandas as pd

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, name_axis, plain

RATING_COLOURS = {"good": palette.GREEN, "some": palette.SKY, "unproven": palette.GREY}
SHOWN_CELLS = 12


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
    title = {"text": "Error removed, against the most common value or the median"}
    return figure(
        bars,
        100 + 20 * len(report),
        barmode="overlay",
        showlegend=True,
        xaxis={"title": title, "tickformat": ".0%", "zeroline": True},
        yaxis=name_axis(list(report["column"])) | {"showgrid": False},
        dragmode=False,
    )


def anomaly_bars(cells: pd.DataFrame) -> Figure:
    """From `odd_cells`: the first few, each with its value and the suggestion."""
    cells = cells.head(SHOWN_CELLS)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": cells["surprise"].tolist(),
        "text": [
            f"{plain(value, 24)} → {plain(suggestion, 24)}"
            for value, suggestion in zip(cells["value"], cells["suggestion"], strict=True)
        ],
        "textposition": "auto",
        "insidetextanchor": "start",
        "marker": {"color": palette.VERMILION},
        "hovertemplate": "%{x:.1f}<extra></extra>",
    }
    names = [f"row {row}: {name}" for row, name in zip(cells["row"], cells["column"], strict=True)]
    return figure(
        [bars],
        70 + 25 * len(cells),
        xaxis={"title": {"text": "Anomaly score"}},
        yaxis=name_axis(names, 40) | {"showgrid": False},
        dragmode=False,
    )

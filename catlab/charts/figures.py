"""Parts that the Plotly figures have in common, and the bar charts of columns."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from catlab.charts import palette
from catlab.embedding.quality import Quality
from catlab.tables.review import ColumnSummary
from catlab.wording import shorten

MAX_BARS = 30


def plain(text: object, at_most: int = 60) -> str:
    """A user's text for Plotly, which would otherwise read tags and %{…} in it."""
    escaped = html.escape(shorten(str(text), at_most), quote=False)
    return escaped.replace("%{", "&#37;{").replace("$", "&#36;")


def figure(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    base = {"height": height, "margin": {"l": 0, "r": 8, "t": 8, "b": 0}, "font": {"size": 13}}
    return go.Figure(list(traces), base | layout)


def missing_values(columns: Sequence[ColumnSummary], rows: int) -> go.Figure:
    """The columns with the most missing values."""
    worst = sorted((each for each in columns if each.missing), key=lambda each: -each.missing)
    worst = worst[:MAX_BARS]
    bars = go.Bar(
        x=[each.missing / rows for each in worst],
        text=[f"{each.missing:,}" for each in worst],
        textposition="outside",
        cliponaxis=False,
        orientation="h",
        marker_color=palette.BLUE,
        hovertemplate="%{text} rows, %{x:.2%}<extra></extra>",
    )
    x_axis = {"title": "Share of rows", "tickformat": ".1~%"}
    x_axis["range"] = [0, 1.2 * worst[0].missing / rows]  # type: ignore[assignment]
    names = _name_axis([each.name for each in worst])
    return figure([bars], 80 + 30 * len(worst), xaxis=x_axis, yaxis=names)


def quality_card(quality: Quality) -> go.Figure:
    scores = quality.scores.sort_values("vae", ascending=False).head(MAX_BARS)
    dots = [
        go.Scatter(
            x=scores[column],
            y=list(range(len(scores))),
            name=name,
            mode="markers",
            marker={"size": 11, "color": colour, "symbol": symbol},
            hovertemplate="%{x:.2f}",
        )
        for column, name, colour, symbol in [
            ("pca", "Plain PCA", palette.ORANGE, "diamond"),
            ("vae", "VAE", palette.VIOLET, "circle"),
        ]
    ]
    x_axis = {
        "title": "0 is chance, 1 is perfect",
        "range": [min(scores.min().min(), 0) - 0.03, 1.03],
    }
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    names = _name_axis(list(scores.index))
    return figure(dots, 110 + 21 * len(scores), xaxis=x_axis, yaxis=names, legend=legend)


def _name_axis(names: list[str]) -> dict[str, Any]:
    """Names go on numbered ticks, where Plotly cannot take them for numbers or dates."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name, 30) for name in names],
        "range": [len(names) - 0.5, -0.5],
        "zeroline": False,
    }

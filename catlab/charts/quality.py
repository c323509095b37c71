"""The quality card."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.charts import palette
from catlab.charts.columns import MAX_BARS
from catlab.charts.figures import Figure, Trace, figure, plain
from catlab.embedding.quality import Quality

NAME_WIDTH, LINE_PIXELS = 30, 17
METHODS = {
    "vae": ("VAE", palette.VIOLET, "circle"),
    "pca": ("Plain PCA", palette.ORANGE, "diamond"),
}


def card_order(quality: Quality) -> list[str]:
    """The columns with the widest gaps: from the VAE's best trade down to its worst."""
    gaps = quality.scores["vae"] - quality.scores["pca"]
    return list(gaps[quality.winners.index[:MAX_BARS]].sort_values(ascending=False).index)


def quality_card(quality: Quality, order: Sequence[str] | None = None) -> Figure:
    """Two dots per column. A line in the winner's colour joins them, unless it is a tie."""
    scores = quality.scores.reindex(card_order(quality) if order is None else order)
    winners = quality.winners.reindex(scores.index)
    x_axis = {
        "title": {"text": "0 is chance, 1 is perfect"},
        "range": [min(0, scores[list(METHODS)].min().min()) - 0.03, 1.03],
    }
    names = [
        textwrap.wrap(name + (f" ×{weight:g}" if weight > 0 and weight != 1 else ""), NAME_WIDTH)
        for name, weight in scores["weight"].items()
    ]
    # A long name takes several lines, and its row of the card is that much taller.
    heights = np.array([len(each) + 0.4 for each in names])
    places = heights.cumsum() - heights / 2
    y_axis = {
        "tickvals": places.tolist(),
        "ticktext": ["<br>".join(map(plain, each)) for each in names],
        "range": [heights.sum(), 0],
    }
    return figure(
        _traces(scores, winners, places),
        110 + round(LINE_PIXELS * heights.sum()),
        xaxis=x_axis,
        yaxis=y_axis,
        legend={"traceorder": "reversed"},
        dragmode=False,
        meta={"title": "How well a row's neighbours tell each of its columns"},
    )


def _traces(scores: pd.DataFrame, winners: pd.Series, places: FloatArray) -> list[Trace]:
    lines: list[Trace] = []
    dots: list[Trace] = []
    for method, (name, colour, symbol) in METHODS.items():
        won = scores.set_index(places)[(winners == method).to_numpy()]
        lines.append(
            {
                "x": [x for row in won.itertuples() for x in (row.vae, row.pca, None)],
                "y": [y for place in won.index for y in (place, place, None)],
                "mode": "lines",
                "line": {"color": colour, "width": 4},
                "opacity": 0.4,
                "hoverinfo": "skip",
                "showlegend": False,
            }
        )
        dots.append(
            {
                "x": scores[method].tolist(),
                "y": places.tolist(),
                "name": name,
                "mode": "markers",
                "marker": {"size": 11, "color": colour, "symbol": symbol},
                "hovertemplate": "%{x:.2f}",
            }
        )
    return lines + dots[::-1]

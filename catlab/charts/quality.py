"""The quality card."""

from collections.abc import Sequence

from catlab.charts import palette
from catlab.charts.columns import MAX_BARS
from catlab.charts.figures import Figure, Trace, figure, name_axis
from catlab.embedding.quality import Quality
from catlab.wording import shorten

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
    lines: list[Trace] = []
    dots: list[Trace] = []
    for method, (name, colour, symbol) in METHODS.items():
        won = scores.reset_index(drop=True)[(winners == method).to_numpy()]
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
                "y": list(range(len(scores))),
                "name": name,
                "mode": "markers",
                "marker": {"size": 11, "color": colour, "symbol": symbol},
                "hovertemplate": "%{x:.2f}",
            }
        )
    x_axis = {
        "title": {"text": "0 is chance, 1 is perfect"},
        "range": [min(0, scores[list(METHODS)].min().min()) - 0.03, 1.03],
    }
    labels = [
        shorten(name, 24) + (f" ×{weight:g}" if weight > 0 and weight != 1 else "")
        for name, weight in scores["weight"].items()
    ]
    return figure(
        lines + dots[::-1],
        110 + 21 * len(scores),
        xaxis=x_axis,
        yaxis=name_axis(labels, 32),
        legend={"xref": "container", "traceorder": "reversed"},
        dragmode=False,
    )

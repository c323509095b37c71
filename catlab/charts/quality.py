"""The quality card."""

from catlab.charts import palette
from catlab.charts.columns import MAX_BARS
from catlab.charts.figures import Figure, figure, name_axis
from catlab.embedding.quality import Quality


def quality_card(quality: Quality) -> Figure:
    scores = quality.scores.sort_values("vae", ascending=False).head(MAX_BARS)
    dots = [
        {
            "x": scores[column].tolist(),
            "y": list(range(len(scores))),
            "name": name,
            "mode": "markers",
            "marker": {"size": 11, "color": colour, "symbol": symbol},
            "hovertemplate": "%{x:.2f}",
        }
        for column, name, colour, symbol in [
            ("pca", "Plain PCA", palette.ORANGE, "diamond"),
            ("vae", "VAE", palette.VIOLET, "circle"),
        ]
    ]
    x_axis = {
        "title": {"text": "0 is chance, 1 is perfect"},
        "range": [min(scores.min().min(), 0) - 0.03, 1.03],
    }
    names = name_axis(list(scores.index))
    return figure(dots, 110 + 21 * len(scores), xaxis=x_axis, yaxis=names, dragmode=False)

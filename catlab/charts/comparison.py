"""A comparison's scores by encoding, and the reasons for one category's encoding."""

from collections.abc import Sequence

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, name_axis
from catlab.charts.scores import dots_by_encoding
from catlab.comparison.results import METRICS, Results
from catlab.encoders.explanation import Explanation


def comparison_scores(results: Results, subsets: Sequence[str]) -> Figure:
    """The best encoding first. The first subset has a bar of ± 1 sd over the folds."""
    frame = results.to_frame().rename(columns={"score": "all", "sd": "all_sd"})
    frame = frame.sort_values("all", ascending=False)
    values = {subset: frame[subset].tolist() for subset in subsets}
    spreads = frame[f"{subsets[0]}_sd"].tolist()
    return dots_by_encoding(list(frame.index), values, METRICS[results.metric], spreads)


def prior_reasons(explanation: Explanation) -> Figure:
    """A bar for each thing that moved a category's prior, up or down."""
    reasons, effects = (
        explanation.reasons["reason"].tolist(),
        explanation.reasons["effect"].tolist(),
    )
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": effects,
        "marker": {"color": [palette.BLUE if each > 0 else palette.ORANGE for each in effects]},
        "hovertemplate": "%{x:+.3g}<extra></extra>",
    }
    return figure(
        [bars],
        50 + 24 * len(reasons),
        xaxis={"tickformat": "+~g", "zeroline": True},
        yaxis=name_axis(reasons, at_most=34),
        dragmode=False,
        uirevision=explanation.category,
    )

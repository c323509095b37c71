"""The Compare page's charts: the target by level, the scores, and one category's reasons."""

from collections.abc import Sequence

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, guide, name_axis, plain
from catlab.charts.scores import dots_by_encoding
from catlab.comparison.preview import LevelMeans
from catlab.comparison.results import METRICS, Results
from catlab.encoders.explanation import Explanation
from catlab.wording import count

NEAR_GUESSING = 0.1


def comparison_scores(results: Results, subsets: Sequence[str]) -> Figure:
    """In the order of the verdict. The first subset has a bar of ± 1 sd over the folds."""
    frame = results.to_frame().rename(columns={"score": "all", "sd": "all_sd"})
    frame, metric = frame.loc[results.ranked], METRICS[results.metric]
    values = {subset: frame[subset].tolist() for subset in subsets}
    spreads = frame[f"{subsets[0]}_sd"].tolist()
    chart = dots_by_encoding(list(frame.index), values, f"{metric.name}: {metric.scale}", spreads)
    chart["layout"]["meta"] = {"title": f"{metric.name} by encoding"}
    # Far from the scores, the line would squeeze them together.
    if frame[list(subsets)].min(axis=None) < metric.guessing + NEAR_GUESSING:
        chart["layout"]["shapes"] = [guide("", x=metric.guessing)]
    return chart


def means_by_level(means: LevelMeans) -> Figure:
    levels = means.levels
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": levels["mean"].tolist(),
        "text": [count(rows, "row") for rows in levels["size"]],
        "textposition": "inside",
        "insidetextanchor": "start",
        "marker": {"color": palette.BLUE},
        "hovertemplate": "%{x:.4~g}<extra></extra>",
    }
    return figure(
        [bars],
        max(220, 70 + 30 * len(levels)),
        yaxis=name_axis(list(levels.index)),
        xaxis={"title": {"text": "The dashed line is the mean of all rows"}},
        shapes=[guide("", x=means.overall)],
        dragmode=False,
        meta={"title": plain(means.title, 120)},
    )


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
        meta={"title": plain(f"What moved the prior of {explanation.category}")},
    )

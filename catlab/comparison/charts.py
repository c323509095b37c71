"""A comparison's pictures: the target by level, the scores, and one category's encoding."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from catlab.comparison.question import Question
from catlab.comparison.results import METRICS, Results
from catlab.encoders.charts import dots_by_encoding
from catlab.encoders.explanation import Explanation
from catlab.encoders.targets import read_target
from catlab.encoders.training import MISSING, Categories
from catlab.table.table import Table
from catlab.theme import palette
from catlab.theme.figures import Figure, figure, guide, name_axis, plain
from catlab.wording import count, quote

SHOWN = 12  # levels

TALLEST = 290  # pixels, so that the chart is whole on a projector's first screen
NEAR_GUESSING = 0.1


class LevelMeans(NamedTuple):
    title: str
    levels: pd.DataFrame  # the commonest, by name and highest first: their mean and their size
    overall: float


def level_means(table: Table, question: Question, column: str) -> LevelMeans:
    """Of a target with classes, it is the share of the last one."""
    target = read_target(
        table, question.target, question.target_type, question.positive, question.above
    )
    y = pd.Series(target.outputs(target.labelled)[:, -1])
    categories = Categories.of(table[column].levels).take(target.labelled)
    levels = y.groupby(categories.codes).agg(["mean", "size"])
    shown = levels.nlargest(SHOWN, "size").sort_values("mean", ascending=False)
    shown = shown.set_axis(categories.labels[shown.index]).rename({MISSING: "(missing)"})

    name = quote(target.name)
    what = (
        f"Share of rows where {name} is {target.classes[-1]}" if target.classes else f"Mean {name}"
    )
    which = "each level" if len(levels) <= SHOWN else f"{SHOWN} of the {len(levels):,} levels"
    return LevelMeans(f"{what}, for {which} of {quote(column)}", shown, float(y.mean()))


def comparison_scores(results: Results, subsets: Sequence[str]) -> Figure:
    """In the order of the verdict. The first subset has a bar of ± 1 sd over the folds."""
    frame = results.to_frame().rename(columns={"score": "all", "sd": "all_sd"})
    frame, metric = frame.loc[results.ranked], METRICS[results.metric]
    values = {subset: frame[subset].tolist() for subset in subsets}
    spreads = frame[f"{subsets[0]}_sd"].tolist()
    chart = dots_by_encoding(list(frame.index), values, f"{metric.name}: {metric.scale}", spreads)
    chart["layout"]["meta"] = {"title": f"{metric.name} by encoding"}
    chart["layout"]["height"] = min(chart["layout"]["height"], TALLEST)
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

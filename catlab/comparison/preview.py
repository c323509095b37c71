"""What can be seen before any model is fitted: how the target differs between a column's levels."""

from typing import NamedTuple

import pandas as pd

from catlab.comparison.question import Question
from catlab.encoders.targets import read_target
from catlab.encoders.training import MISSING, Categories
from catlab.tables.table import Table
from catlab.wording import quote

SHOWN = 12  # levels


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

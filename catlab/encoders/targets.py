"""Reading a target: a quantity, two classes or several."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.table.columns.column import Column, plain_levels
from catlab.table.columns.judgement import CODE_WORDS, Judgement, name_words
from catlab.table.columns.number_roles import COUNT_WORDS
from catlab.table.kinds import numeric
from catlab.table.parsing.numbers import means_no_value
from catlab.table.table import Table
from catlab.wording import listing, quote

MAX_CLASSES = 60
FEW_VALUES = 20  # so few whole numbers are classes, unless something speaks for a quantity
RARE_VALUE = 5  # rows; a count thins out to fewer, as classes seldom do
PLAIN_NAMES = {"y", "target"}
CLASS_NAMES = {"label", "cluster", "segment", "branch", "store", "shop", "department", "district"}
SCALE_WORDS = COUNT_WORDS - {"size"} | {
    "rating",
    "score",
    "stars",
    "age",
    "year",
    "years",
    "days",
    "hours",
}
YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f", "1", "0"}
OFTEN_A_CLASS = ["none", "-", "--"]


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    values: FloatArray  # per table row: a class number or a quantity; NaN where there is none
    classes: list[str]  # empty for a quantity; of two, the second is the positive one
    blanks: tuple[str, ...] = ()  # the texts, such as NA, that were taken to mean no target

    @property
    def target_type(self) -> str:
        return {0: "continuous", 2: "binary"}.get(len(self.classes), "multiclass")

    @property
    def labelled(self) -> IntArray:
        return np.flatnonzero(~np.isnan(self.values))

    def outputs(self, rows: IntArray) -> FloatArray:
        """What target encoders average: (rows, 1), or one-hot if there are over two classes."""
        values = self.values[rows, None]
        return (values == np.arange(len(self.classes))) * 1.0 if len(self.classes) > 2 else values


def read_target(
    table: Table,
    name: str,
    target_type: str = "auto",
    positive: str | None = None,
    above: float | None = None,
) -> Target:
    """With "auto", `is_continuous` decides."""
    column = table[name]
    if positive is not None:
        [positive] = plain_levels(pd.Index([positive.strip()]))
    blanks = tuple(text for text in blank_levels(column.levels.categories) if text != positive)
    levels = column.levels.remove_categories(list(blanks))
    if above is not None:
        values, classes = _is_above(column, above), [f"{above:g} or below", f"above {above:g}"]
    elif positive is not None:
        values, classes = _has_level(name, levels, positive), [f"not {positive}", positive]
    elif target_type == "continuous" or (target_type == "auto" and is_continuous(table, name)):
        values, classes = _quantity(table, name), []
    else:
        classes = _classes(column, levels, target_type)
        values = np.where(levels.isna(), np.nan, levels.reorder_categories(classes).codes)
    if len(distinct := np.unique(values[~np.isnan(values)])) < 2:
        found = "only one class" if len(distinct) else "no values"
        raise CatlabError(f"The target {quote(name)} has {found}, so there is nothing to predict.")
    return Target(name, values, classes, blanks)


def is_continuous(table: Table, name: str, are_floats: bool = False) -> bool:
    """Whether a target is a quantity, and not classes.

    This follows the column's role, but whole numbers that are in doubt count as classes. The
    shares of the classes still tell a quantity's mean, whereas a mean of labels tells nothing.
    """
    column, role, words = table[name], table.roles[name], name_words(name)
    if (values := len(target_levels(table, name))) <= 2:
        return False
    if table.judgements[name] == Judgement.chosen(role) or table.kinds[name].is_time:
        return table.is_quantity(name)
    if not table.is_quantity(name) and numeric.KIND.unreadable(column).any():
        return False
    numbers = column.numbers()
    if (numbers[np.isfinite(numbers)] % 1).any():
        return table.is_quantity(name)
    if words & CODE_WORDS and not table.is_quantity(name):
        return bool(words & SCALE_WORDS) and values > FEW_VALUES  # region_score, but not age_group
    if values > MAX_CLASSES:
        return True
    if words & CLASS_NAMES and words <= CLASS_NAMES | {"no", "nr", "number"}:
        return False
    if are_floats or words & SCALE_WORDS:
        return True
    if values > FEW_VALUES:
        return table.is_quantity(name) or len(column.cells) < 2 * values
    has_tail = column.counts[~column.no_value].min() < RARE_VALUE
    return bool(table.is_quantity(name) and has_tail and not words <= PLAIN_NAMES)


def target_levels(table: Table, name: str) -> list[str]:
    """A target's levels, the most common first."""
    levels = table[name].levels
    counts = levels.value_counts().drop(blank_levels(levels.categories))
    return list(counts.sort_values(ascending=False, kind="stable").index)


def blank_levels(levels: pd.Index) -> pd.Index:
    """The levels of a target that mean that it is missing, such as NA and null.

    "None" and "-" are classes, except beside yes and no. So is NA among three or more codes in
    capitals, where it may be North America. Two levels are always left.
    """
    blank = means_no_value(levels)
    others = levels[~blank]
    if len(others) != 2 or not set(others.str.lower()) <= YES_OR_NO:
        blank = blank & ~levels.str.lower().isin(OFTEN_A_CLASS)
    if len(others) > 2 and others.str.isupper().all():
        blank = blank & (levels != "NA")
    return levels[blank] if (~blank).sum() >= 2 else levels[:0]


def _is_above(column: Column, threshold: float) -> FloatArray:
    numbers = column.numbers()
    if np.isnan(numbers).all():
        raise CatlabError(
            f"The target {quote(column.name)} holds no numbers, so none is above a value."
        )
    return np.where(np.isnan(numbers), np.nan, numbers > threshold)


def _has_level(name: str, levels: pd.Categorical, level: str) -> FloatArray:
    if level not in levels.categories:
        known = listing(map(quote, levels.categories), at_most=10)
        raise CatlabError(f"The target {quote(name)} has no level {quote(level)}. It has {known}.")
    return np.where(levels.isna(), np.nan, levels == level)


def _quantity(table: Table, name: str) -> FloatArray:
    column = table[name]
    if table.is_quantity(name):
        values = table.quantity(name)
    elif set(column.texts) == {"False", "True"}:
        values = column.spread((column.texts == "True") * 1.0)
    elif len(words := column.texts[numeric.KIND.unreadable(column)]):
        raise CatlabError(
            f"The target {quote(name)} cannot be continuous: {quote(words[0])} is not a number. "
            "Give numbers, or another target type."
        )
    else:
        values = column.numbers()
    return np.where(np.isfinite(values), values, np.nan)


def _classes(column: Column, levels: pd.Categorical, target_type: str) -> list[str]:
    """Numbers in order of size, so that of two the greater is positive; then texts, sorted."""
    limit = 2 if target_type == "binary" else MAX_CLASSES
    if (found := len(levels.categories)) > limit:
        raise CatlabError(
            f"The target {quote(column.name)} has {found:,} classes; the limit is {limit}. "
            "Choose one of them as the positive level, or another target type."
        )
    numbers = pd.Series(column.numbers()).groupby(levels, observed=False).first()
    texts = numbers.index.to_numpy(str)
    return list(map(str, texts[np.lexsort((texts, numbers.to_numpy()))]))

"""How each encoding arrives at one row's numbers, in words and as a sum."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.encoders.training import TrainingData
from catlab.simulation.run import COLUMN
from catlab.simulation.scenario import category_name
from catlab.wording import count, figure


@dataclass(frozen=True, eq=False)
class Row:
    training: TrainingData
    category: int
    number: int | None  # among the training rows; None for a test row

    @property
    def name(self) -> str:
        return category_name(self.category)

    @property
    def all_rows(self) -> IntArray:
        return np.arange(len(self.training.y))

    @property
    def in_category(self) -> BoolArray:
        return np.asarray(self.training.columns[COLUMN].codes == self.category)

    @property
    def category_rows(self) -> IntArray:
        return np.flatnonzero(self.in_category)

    @property
    def fold(self) -> int:
        return next(i for i, (_, rows) in enumerate(self.training.folds) if self.number in rows)


class Working(NamedTuple):
    text: str  # the cell's
    words: str
    sum: str = ""
    used: IntArray | None = None  # the category's training rows that it came from, if any did


class Column(NamedTuple):
    title: str
    work: Callable[[Row, float], Working]


def _code(order: str) -> Column:
    def work(row: Row, value: float) -> Working:
        if not len(row.category_rows):
            return Working("−1", f"No training row has {row.name}, so it has no code and gets −1.")
        words = f"Categories are numbered from 0, {order}. {row.name} gets {value:.0f}."
        return Working(f"{value:.0f}", words)

    return Column("code", work)


def _count(row: Row, value: float) -> Working:
    words = f"{row.name} has {count(int(value), 'training row')}. Their targets are not looked at."
    return Working(f"{value:.0f}", words, used=row.category_rows)


def _count_in_other_folds(row: Row, value: float) -> Working:
    if row.number is None:
        return _count(row, value)
    words = f"{row.name} has {count(int(value), 'training row')} outside fold {row.fold + 1}."
    return Working(f"{value:.0f}", words, used=_of_category(row, _other_folds(row)[0]))


def _all_rows(row: Row) -> tuple[IntArray, str]:
    if row.number is None:
        return row.all_rows, "A test row is encoded from all the training rows."
    return row.all_rows, "All the training rows are used, so this row's own label is in the sum."


def _other_folds(row: Row) -> tuple[IntArray, str]:
    if row.number is None:
        return _all_rows(row)
    why = f"This row's fold, {row.fold + 1}, is left out, so its own label is not in the sum."
    return row.training.folds[row.fold][0], why


def _earlier_rows(row: Row) -> tuple[IntArray, str]:
    if row.number is None:
        return _all_rows(row)
    turns = row.training.turns
    why = "The rows are shuffled, and only those before this one are used, so not its own label."
    return np.flatnonzero(turns < turns[row.number]), why


def _of_category(row: Row, rows: IntArray) -> IntArray:
    return rows[row.in_category[rows]]


def _mean(learns_from: Callable[[Row], tuple[IntArray, str]], own_prior: bool = False) -> Column:
    """(yeses + M × prior) / (rows + M), over the rows that the encoding lets this row see."""

    def work(row: Row, value: float) -> Working:
        pool, why = learns_from(row)
        y, m = row.training.y[:, 0], row.training.smoothing or 0
        used = _of_category(row, pool)
        yeses, rows = int(y[used].sum()), len(used)
        if own_prior:  # the encoder keeps no fold's prior, but the formula gives it back
            prior = (value * (rows + m) - yeses) / m if m else value
            source = f"The prior is {row.name}'s own, guessed from its attribute."
        else:
            prior = y[pool].mean() if len(pool) else np.nan
            source = f"The prior is the share of yeses in all {len(pool):,} rows, of any category."
        if not rows:
            words = f"{why} That gives no row of {row.name}, so it gets the prior. {source}"
            return Working(figure(value), words, f"prior = {figure(value)}", used)
        words = (
            f"{why} That gives {count(rows, 'row')} of {row.name}, {yeses:,} with a yes. {source}"
        )
        numbers = f"({yeses} + {m:g} × {figure(prior) if m else 'prior'}) / ({rows} + {m:g})"
        formula = f"(yeses + M × prior) / (rows + M) = {numbers} = {figure(value)}"
        return Working(figure(value), words, formula, used)

    return Column("mean", work)


def _mean_or_zero(row: Row, value: float) -> Working:
    if len(row.category_rows):
        return _mean(_other_folds).work(row, value)
    words = f"No training row has {row.name}, so it gets 0, as if its target were never a yes."
    return Working(figure(value), words)


def _given(title: str, words: str) -> Column:
    return Column(title, lambda row, value: Working(figure(value), words.format(row.name)))


def _one_hot(at: int, lookup: FloatArray) -> Column:
    width, members = lookup.shape[1], np.flatnonzero(lookup[:, at])
    is_rest = at == width - 1
    title = "other" if is_rest else category_name(members[0])
    meaning = (
        f"Only the {width - 1} commonest categories have a column. This one is for all the others."
        if is_rest
        else f"This column asks whether the category is {title}."
    )

    def work(row: Row, value: float) -> Working:
        return Working(f"{value:.0f}", f"{meaning} So a row of {row.name} has {value:.0f} here.")

    return Column(title, work)


def _bucket(at: int, lookup: FloatArray) -> Column:
    def work(row: Row, value: float) -> Working:
        bucket = lookup[row.category].argmax()
        words = (
            f"A formula on its name sends {row.name} to column {bucket + 1} of {lookup.shape[1]}, "
            f"along with {lookup[:, bucket].sum() - 1:,.0f} unrelated categories. "
            "It has 1 there, and 0 in every other column."
        )
        return Working(f"{value:.0f}", words)

    return Column(str(at + 1), work)


COUNT = Column("count", _count)
# Each encoding's first columns.
COLUMNS = {
    "none": [],
    "label": [_code("in the order in which the training rows first show them")],
    "label_random": [_code("in a random order")],
    "frequency": [COUNT],
    "target_prior": [_mean(_other_folds), COUNT],
    "target_zero": [Column("mean", _mean_or_zero), COUNT],
    "target_naive": [_mean(_all_rows)],
    "target": [_mean(_other_folds)],
    "ordered": [_mean(_earlier_rows)],
    "attributes": [_given("attribute", "A fact about {} itself, known without any of its rows.")],
    "informed": [_mean(_other_folds, own_prior=True), Column("count", _count_in_other_folds)],
    "truth": [_given("effect", "The hidden effect of {}, which only a simulation can know.")],
}
# Encodings with many columns of zeros and ones.
INDICATORS = {"one_hot": _one_hot, "hashing": _bucket}


def columns_of(encoding: str, lookup: FloatArray, categories: IntArray) -> dict[int, Column]:
    """The columns worth showing for these categories, by position. Those of all zeros are not."""
    if encoding in INDICATORS:
        lit = np.flatnonzero(lookup[categories].any(axis=0))
        return {at: INDICATORS[encoding](at, lookup) for at in lit.tolist()}
    return dict(enumerate(COLUMNS[encoding]))

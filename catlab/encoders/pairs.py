"""Pairs of columns: what a maker and a product say together that neither says alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.encoders.entities import Entities
from catlab.encoders.means import cross_fit, smoothing_of, target_means
from catlab.encoders.outliers import working_unit
from catlab.encoders.parts import FittedPart, Part, numbered
from catlab.encoders.training import Categories, Columns, TrainingData
from catlab.encoders.trials import CONVINCING, standard_errors_above_0
from catlab.stored import stored

MAX_COLUMNS = 12  # those with the most levels are paired
MAX_PAIRS = 15
ROWS_TESTED = 50_000


@stored("pair")
@dataclass(frozen=True, eq=False)
class PairMeans(Part):
    """The shrunk mean of each combination of two columns' levels."""

    other: str
    labels: pd.Index
    other_labels: pd.Index
    combinations: IntArray  # those met in training, numbered by `_combine`
    values: FloatArray  # a row for each combination, and a last one for any other

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.combinations) + 1, len(self.names)):
            raise ValueError("each combination needs one row of values")

    def encode(self, columns: Columns, entities: Entities) -> FloatArray:
        first = columns[self.column].codes_in(self.labels)
        second = columns[self.other].codes_in(self.other_labels)
        combined = np.where(np.minimum(first, second) < 0, -1, _combine(first, second))
        return self.values[pd.Index(self.combinations).get_indexer(combined)]


def pair_means(
    columns: Columns, singles: Mapping[str, FloatArray], training: TrainingData
) -> Iterator[FittedPart]:
    """The pairs whose means add to `singles`, which are each column's own cross-fitted means."""
    for one, other in _candidates(columns):
        codes, met = pd.factorize(_combine(columns[one].codes, columns[other].codes))
        train = cross_fit(codes, training)
        if _evidence(train, list(singles.values()), training) <= CONVINCING:
            continue
        part = PairMeans(
            column=one,
            names=numbered(f"{one}_and_{other}_target", training.y.shape[1]),
            other=other,
            labels=columns[one].labels,
            other_labels=columns[other].labels,
            combinations=met,
            values=target_means(
                codes, len(met) + 1, training.y, smoothing_of(codes, training), training.weights
            ),
        )
        yield FittedPart(part, train)


def _candidates(columns: Columns) -> list[tuple[str, str]]:
    """The pairs with the most combinations that repeat."""
    widest = sorted(columns, key=lambda name: -columns[name].size)[:MAX_COLUMNS]
    pairs = combinations([name for name in columns if name in widest], 2)
    worth = {pair: _worth(columns[pair[0]], columns[pair[1]]) for pair in pairs}
    chosen = sorted(worth, key=lambda pair: -worth[pair])[:MAX_PAIRS]
    return [pair for pair in worth if pair in chosen and worth[pair]]


def _evidence(pair: FloatArray, singles: list[FloatArray], training: TrainingData) -> float:
    """How surely the pair's means go with what a linear model of the singles leaves unexplained."""
    rows = np.flatnonzero(~np.isnan(pair[:, 0]))
    rows = rows[sample_rows(len(rows), ROWS_TESTED)]
    agreement, unit = np.zeros(len(rows)), working_unit(training.y)
    for output in range(pair.shape[1]):
        means = (each[rows, output] / unit for each in singles)
        known = np.column_stack([np.ones(len(rows)), *means])
        both = np.column_stack([pair[rows, output], training.y[rows, output]]) / unit
        agreement += (both - known @ np.linalg.lstsq(known, both)[0]).prod(axis=1)
    return standard_errors_above_0(agreement)


def _worth(one: Categories, other: Categories) -> int:
    """How many combinations repeat, among those that are not simply all the rows of a level."""
    _, first, rows = np.unique(
        _combine(one.codes, other.codes), return_index=True, return_counts=True
    )
    whole = np.minimum(one.counts[one.codes[first]], other.counts[other.codes[first]])
    return int(((rows > 1) & (rows < whole)).sum())


def _combine(first: IntArray, second: IntArray) -> IntArray:
    return (first.astype(np.int64) << 32) + second

"""What numbers, dates and any other kind of quantity have in common."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.stored import stored
from catlab.table.columns.column import Column
from catlab.table.columns.conditions import Conditions, cut_conditions, round_numbers
from catlab.table.columns.facets import Facet, QuantityFacet
from catlab.table.columns.features import Feature, Known
from catlab.table.columns.kind import Holds, Kind
from catlab.table.columns.preservation import Scorer, rank_preservation
from catlab.table.columns.scales import interpolate, mid_ranks

RANK_KNOTS = 64
GROUPED_BINS = 12


class QuantityKind(Kind):
    """A kind whose cells can be ranked. It need only say what their `values` are."""

    holds = Holds.QUANTITY

    def unreadable(self, column: Column) -> BoolArray:
        return np.isnan(self.values(column)) & ~column.no_value

    def count(self, column: Column) -> tuple[int, int]:
        values = self.quantity(column)
        missing = np.isnan(values)
        return len(np.unique(values[~missing])), int(missing.sum())

    def fit_feature(self, attribute: str, labels: pd.Index, known: Known) -> Feature:
        return RankFeature.fit(attribute, known.numbers(attribute, labels))

    def preservation(self, column: Column, rows: IntArray) -> Scorer:
        return partial(rank_preservation, self.quantity(column)[rows])

    def facet(self, column: Column) -> Facet:
        return QuantityFacet(column.name, self.quantity(column))

    def conditions(self, column: Column) -> Conditions:
        return cut_conditions(self.quantity(column), round_numbers, cut_is_above=False)

    def groupings(self, column: Column, rows: IntArray) -> list[np.ndarray]:
        ranks = pd.Series(self.quantity(column)[rows]).rank(pct=True).fillna(-1)
        return [np.ceil(ranks.to_numpy() * GROUPED_BINS)]


@stored("rank")
@dataclass(frozen=True, eq=False)
class RankFeature(Feature):
    """A number's place among the training entities', from −1 to 1."""

    attribute: str
    knots: FloatArray
    ranks: FloatArray

    @classmethod
    def fit(cls, attribute: str, values: FloatArray) -> Self:
        ordered = np.sort(values[np.isfinite(values)])
        if not len(ordered):
            return cls(attribute, np.zeros(1), np.zeros(1))
        knots = np.unique(np.quantile(ordered, np.linspace(0, 1, RANK_KNOTS), method="nearest"))
        return cls(attribute, knots, 2 * mid_ranks(ordered, knots) - 1)

    @property
    def names(self) -> list[str]:
        return [f"rank of {self.attribute}"]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        values = known.numbers(self.attribute, labels)
        ranks = np.where(np.isnan(values), 0, interpolate(values, self.knots, self.ranks))
        return sparse.csr_array(ranks[:, None], dtype=np.float32)

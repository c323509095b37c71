"""Which of a table's columns a map shows, measured on each point's nearest points."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import entropy

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.neighbours import NEIGHBOURS, nearest_others
from catlab.table.columns.colours import LARGEST, MISSING, OTHER
from catlab.table.columns.facets import Facet, LevelFacet, QuantityFacet
from catlab.table.columns.kind import Holds
from catlab.table.columns.preservation import level_preservation, rank_preservation
from catlab.table.table import Table
from catlab.wording import listing, quote

POINTS, QUERIES = 10_000, 2_000  # a map draws about as many points
FAINT = 0.05  # a column that is preserved less than this is not in the map
DRIVING = 0.1  # the least share of an axis's variance that a column must explain to name it


@dataclass(frozen=True, eq=False)
class ColumnSample:
    """Some rows of a table, with the colour group that each column would give them."""

    rows: IntArray
    groups: dict[str, IntArray]

    @classmethod
    def of(cls, table: Table, rows: IntArray | None = None) -> "ColumnSample":
        rows = sample_rows(len(table), POINTS) if rows is None else rows
        names = table.holding(Holds.LEVELS, Holds.MEMBERS, Holds.QUANTITY)
        return cls(rows, {name: _groups(table, name, rows) for name in names})

    def best_shown(self, points: FloatArray, expected: str | None = None) -> list[str]:
        """The columns, from the one whose colours would show most on these rows' points.

        Two colours are easier to keep apart than ten, and say less. So the score is the entropy
        of a column's colours, times the square of how well they are preserved: half-mixed colours
        look like confetti. The column that a reader has `expected` to see counts double.
        """
        if len(points) <= NEIGHBOURS:
            return list(self.groups)
        queries, near = nearest_points(points)

        def shown(name: str) -> float:
            codes = self.groups[name]
            kept = np.nan_to_num(level_preservation(codes, queries, near).mean())
            score = float(max(kept, 0) ** 2 * entropy(np.unique_counts(codes).counts))
            return 2 * score if name == expected else score

        return sorted(self.groups, key=shown, reverse=True)

    def first_guess(self) -> list[str]:
        """As `best_shown`, before there is a map: on a plain PCA of the groups themselves."""
        if not self.groups:
            return []
        one_hot = pd.get_dummies(pd.DataFrame(self.groups).iloc[:, :50].astype("category"))
        centred = one_hot.to_numpy(np.float32) - one_hot.mean().to_numpy(np.float32)
        return self.best_shown(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:])

    def driving(self, axis: FloatArray) -> str:
        """The two columns whose groups explain most of the variance along an axis."""
        centred = axis[self.rows].astype(float) - axis[self.rows].mean()

        def explained(name: str) -> float:
            codes = self.groups[name] - MISSING
            between = np.bincount(codes, centred) ** 2 / np.maximum(np.bincount(codes), 1)
            return float(between.sum() / (centred @ centred or 1))

        best = sorted(self.groups, key=explained, reverse=True)[:2]
        return listing(name for name in best if explained(name) >= DRIVING)


def nearest_points(points: FloatArray) -> tuple[IntArray, IntArray]:
    """Some of the points, and the nearest others of each."""
    queries = sample_rows(len(points), QUERIES)
    return queries, nearest_others(points, queries)[1]


def what_it_shows(
    column: str, facet: Facet, rows: IntArray, queries: IntArray, near: IntArray
) -> str:
    """A sentence on how well a map keeps a facet together, from the `nearest_points` of `rows`."""
    name = quote(column.strip(), 40)
    if isinstance(facet, QuantityFacet):
        kept = rank_preservation(facet.values[rows], queries, near).mean()
        said = f"A row's nearest points explain {max(kept, 0):.0%} of the variation in its {name}."
    else:
        is_level = isinstance(facet, LevelFacet)
        codes = (facet if isinstance(facet, LevelFacet) else facet.colours()).codes[rows]
        kept = level_preservation(codes, queries, near).mean()
        same = (codes[near] == codes[queries, None]).mean()
        chance = ((np.unique_counts(codes).counts / len(codes)) ** 2).sum()
        said = (
            f"{same:.0%} of a row's nearest points share its {'' if is_level else 'colour in '}"
            f"{name}. By chance it would be {chance:.0%}."
        )
    if np.isnan(kept):
        return f"{name} does not tell these rows apart."
    return said if kept >= FAINT else f"This map does not show {name}. {said}"


def _groups(table: Table, name: str, rows: IntArray) -> IntArray:
    if table.is_quantity(name):
        return QuantityFacet(name, table.quantity(name)[rows]).colours().codes
    if table.kinds[name].holds is Holds.MEMBERS:
        return table.facet(name).colours().codes[rows]
    codes = pd.Series(table[name].levels.codes[rows])
    largest = codes[codes >= 0].value_counts().index[:LARGEST]
    return np.where(codes.isin(largest), largest.get_indexer(codes), OTHER)

"""A fitted booster's trees as lookup tables, which give its scores several times sooner.

The sliders' stops need thousands of predictions from a hundred models. The method is QuickScorer's
(Lucchese and others, 2015). Number a tree's leaves from left to right, and give each one bit. A
split that sends a row to the right rules out the leaves to its left, and the row ends in the first
leaf that no split rules out. What one feature rules out depends only on where its value lies among
that feature's thresholds, so it can be tabulated for all trees at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.scoring import Booster

# scikit-learn has no public way to a booster's trees, so `Trees` reads two private names, and
# requirements.txt bounds its version. On 6,000 test rows, its public `decision_function` takes
# 10.7 ms and these tables take 1.8 ms; a new unseen share needs 36 such predictions.
MAX_LEAVES = 16
ALL_LEAVES = 2**MAX_LEAVES - 1


class Split(NamedTuple):
    threshold: float  # a greater value goes to the right
    tree: int
    left_leaves: int  # one bit each


class Feature(NamedTuple):
    """A column of features, as `values[places]`. Each value is looked up once, for all its rows."""

    values: FloatArray
    places: IntArray

    @classmethod
    def sorted(cls, column: FloatArray) -> "Feature":
        """Worth it for a column that many models will read, as values in order are found sooner."""
        return cls(*np.unique(column, return_inverse=True))


class Trees:
    """For a booster with one output, at most `MAX_LEAVES` leaves a tree, and no missing values."""

    def __init__(self, model: Booster) -> None:
        trees = [predictor.nodes for (predictor,) in model._predictors]
        self.baseline = model._baseline_prediction.item()
        self.leaf_values = np.zeros((len(trees), MAX_LEAVES))
        splits: dict[int, list[Split]] = defaultdict(list)
        for tree, nodes in enumerate(trees):
            leaves = nodes["value"][nodes["is_leaf"] == 1]
            self.leaf_values[tree, : len(leaves)] = leaves
            for feature, threshold, left_leaves in _splits_of(nodes):
                splits[feature].append(Split(threshold, tree, left_leaves))
        self.tables = {feature: _tabulate(each, len(trees)) for feature, each in splits.items()}

    def decision_function(self, features: Sequence[Feature]) -> FloatArray:
        """A score for each row, as the booster's own method gives it."""
        n_rows, n_trees = len(features[0].places), len(self.leaf_values)
        possible = np.full((n_rows, n_trees), ALL_LEAVES, np.uint16)
        for feature, (thresholds, table) in self.tables.items():
            values, places = features[feature]
            possible &= table.take(np.searchsorted(thresholds, values)[places], axis=0)
        first_leaf = np.bitwise_count(~possible & (possible - 1))  # the zeros below its bit
        scores = np.full(n_rows, self.baseline)
        for leaf_values, leaves in zip(self.leaf_values, first_leaf.T, strict=True):
            scores += leaf_values.take(leaves)
        return scores


def _splits_of(nodes: NDArray[np.void]) -> Iterator[tuple[int, float, int]]:
    """Each split's feature, threshold and left leaves. Nodes are stored depth first, left first."""
    leaves_before = (np.cumsum(nodes["is_leaf"]) - nodes["is_leaf"]).tolist()
    fields = ["feature_idx", "num_threshold", "left", "right"]
    for feature, threshold, left, right in nodes[nodes["is_leaf"] == 0][fields].tolist():
        yield feature, threshold, 2 ** leaves_before[right] - 2 ** leaves_before[left]


def _tabulate(splits: list[Split], n_trees: int) -> tuple[FloatArray, NDArray[np.uint16]]:
    """A feature's thresholds, and in row k the leaves still possible above the first k of them."""
    thresholds, trees, left_leaves = map(np.array, zip(*splits, strict=True))
    distinct, position = np.unique(thresholds, return_inverse=True)
    table = np.full((len(distinct) + 1, n_trees), ALL_LEAVES, np.uint16)
    np.bitwise_and.at(table, (position + 1, trees), ALL_LEAVES - left_leaves.astype(np.uint16))
    return distinct, np.bitwise_and.accumulate(table)

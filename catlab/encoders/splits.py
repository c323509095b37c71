"""Which rows are tested on, and which may learn from which within the training rows.

Folds hold positions within the rows that they were asked for. Inner folds never look at labels.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.training import Categories, Fold
from catlab.errors import CatlabError
from catlab.table.table import Table
from catlab.wording import quote

INNER_FOLDS = 5


def cross_fitted_rows(folds: list[Fold]) -> IntArray:
    """The rows that some fold is applied to: all but the earliest, in a split by time."""
    return np.sort(np.concatenate([np.empty(0, int), *(apply for _, apply in folds)]))


@dataclass(frozen=True, eq=False)
class RandomSplit:
    seed: int

    def outer(self, rows: IntArray, folds: int, classes: FloatArray | None) -> list[Fold]:
        if classes is None:
            return self._folds(rows, folds)
        return list(
            StratifiedKFold(folds, shuffle=True, random_state=self.seed).split(rows, classes)
        )

    def inner(self, rows: IntArray) -> list[Fold]:
        return self._folds(rows, INNER_FOLDS)

    def turns(self, rows: IntArray) -> IntArray:
        return np.random.default_rng(self.seed).permutation(len(rows))

    def _folds(self, rows: IntArray, folds: int) -> list[Fold]:
        splitter = KFold(min(folds, len(rows)), shuffle=True, random_state=self.seed)
        return list(splitter.split(rows))


@dataclass(frozen=True, eq=False)
class GroupSplit(RandomSplit):
    groups: IntArray  # per table row

    def outer(self, rows: IntArray, folds: int, classes: FloatArray | None) -> list[Fold]:
        if (found := len(np.unique(self.groups[rows]))) < folds:
            raise CatlabError(
                f"{folds} folds need as many groups, and the group column has {found}. "
                "Use fewer folds, or another column."
            )
        return self._folds(rows, folds)

    def turns(self, rows: IntArray) -> IntArray:
        order = np.random.default_rng(self.seed).permutation(self.groups.max() + 1)
        return order[self.groups[rows]]

    def _folds(self, rows: IntArray, folds: int) -> list[Fold]:
        folds = min(folds, len(np.unique(self.groups[rows])))
        if folds < 2:
            return []
        splitter = GroupKFold(folds, shuffle=True, random_state=self.seed)
        return list(splitter.split(rows, groups=self.groups[rows]))


@dataclass(frozen=True, eq=False)
class TimeSplit(RandomSplit):
    times: FloatArray  # per table row

    def outer(self, rows: IntArray, folds: int, classes: FloatArray | None) -> list[Fold]:
        found = self._folds(rows, folds)
        if len(found) < 2:
            raise CatlabError("The time column has too few different values to split by.")
        return found

    def turns(self, rows: IntArray) -> IntArray:
        return rankdata(self.times[rows], method="min").astype(int) - 1

    def _folds(self, rows: IntArray, folds: int) -> list[Fold]:
        """Each block learns from all earlier ones. Rows of one moment stay in one block."""
        blocks = self.turns(rows) * (folds + 1) // len(rows)
        return [
            (np.flatnonzero(blocks < block), np.flatnonzero(blocks == block))
            for block in np.unique(blocks)[1:]
        ]


@dataclass(frozen=True, eq=False)
class HoldOutSplit(RandomSplit):
    categories: IntArray  # per table row
    share: float

    def outer(self, rows: IntArray, folds: int, classes: FloatArray | None) -> list[Fold]:
        """Independent draws, each of a fold's size."""
        rng = np.random.default_rng(self.seed)
        tests = [self._draw(rng, self.categories[rows], len(rows) // folds) for _ in range(folds)]
        if not all(len(test) for test in tests):
            raise CatlabError(
                f"No test set has an unseen share of {self.share:.0%}: the categories are too "
                "large or too small. Choose another share, or another split."
            )
        return [(np.setdiff1d(np.arange(len(rows)), test), test) for test in tests]

    def _draw(self, rng: np.random.Generator, categories: IntArray, size: int) -> IntArray:
        counts = np.bincount(categories)
        held = np.zeros(len(counts), bool)
        room = round(self.share * size)
        for category in rng.permutation(len(counts)):
            if counts[category] <= room:
                held[category], room = True, room - counts[category]
        unseen = np.flatnonzero(held[categories])

        # The other test rows must be seen, so each category leaves its first row to training.
        rest = rng.permutation(np.flatnonzero(~held[categories]))
        spare = np.delete(rest, np.unique(categories[rest], return_index=True)[1])
        return np.sort(np.r_[unseen, rng.permutation(spare)[: size - round(self.share * size)]])


def split_by(table: Table, seed: int, group: str | None, time: str | None) -> RandomSplit:
    """Folds that follow the `group` column or the `time` column, or else random ones."""
    if group is not None:
        return GroupSplit(seed, Categories.of(table[group].levels).codes)
    if time is None:
        return RandomSplit(seed)
    if not table.is_quantity(table[time].name):
        raise CatlabError(f"The time column {quote(time)} needs dates or numbers.")
    return TimeSplit(seed, table.quantity(time))

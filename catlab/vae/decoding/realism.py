"""How samples compare with real rows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.table.columns.levels import UNKNOWN
from catlab.table.table import Table
from catlab.vae.decoding.columns import Decoded, DecodedLevel, DecodedNumber
from catlab.vae.decoding.decoder import DecodedRows, Decoder
from catlab.vae.population import hash_cells
from catlab.wording import quote

GROUPS = 8  # a column's commonest levels, or a number's ranges
PILE = 0.1  # a number that this share of the rows have is a group of its own
JUDGED_ROWS, FEWEST_JUDGED = 2_000, 30  # real ones, and as many samples, for the classifier
GOOD_AUC, POOR_AUC = 0.65, 0.8
REAL_ROWS = 20_000
MAX_PAIRED = 40  # columns


@dataclass(frozen=True, eq=False)
class GroupedColumn:
    """One column, real and sampled, with its cells in a few groups. UNKNOWN is in none."""

    name: str
    labels: list[str]
    real: IntArray
    sampled: IntArray

    @property
    def shares(self) -> tuple[FloatArray, FloatArray]:
        real, sampled = (
            np.bincount(each[each != UNKNOWN], minlength=len(self.labels))
            for each in (self.real, self.sampled)
        )
        return real / max(real.sum(), 1), sampled / max(sampled.sum(), 1)

    @property
    def overlap(self) -> float:
        """1 if the two distributions are the same, and 0 if they share nothing."""
        return float(np.minimum(*self.shares).sum())


@dataclass(frozen=True, eq=False)
class ColumnPair:
    """How often each group of one column comes with each group of another."""

    first: GroupedColumn
    second: GroupedColumn

    @property
    def real(self) -> FloatArray:
        return self._joint(self.first.real, self.second.real)

    @property
    def sampled(self) -> FloatArray:
        return self._joint(self.first.sampled, self.second.sampled)

    def _joint(self, first: IntArray, second: IntArray) -> FloatArray:
        counts = np.zeros((len(self.first.labels) + 1, len(self.second.labels) + 1))
        np.add.at(counts, (first, second), 1)  # UNKNOWN, which is -1, lands in the last
        return np.asarray(counts[:-1, :-1] / max(counts[:-1, :-1].sum(), 1))


@dataclass(frozen=True, eq=False)
class Likeness:
    columns: list[GroupedColumn]
    pairs: list[ColumnPair]  # the strongest among the real rows first
    copies: int  # samples that equal a real row in every decoded column
    real: IntArray  # (rows, columns) of positions in each column's `texts`
    sampled: IntArray

    @property
    def overlap(self) -> float:
        return float(np.mean([each.overlap for each in self.columns]))

    @property
    def ties_kept(self) -> float:
        """The samples' strength of the strongest pairs, as a share of the real rows'."""
        real = sum(strength(pair.real) for pair in self.pairs)
        return sum(strength(pair.sampled) for pair in self.pairs) / real if real else np.nan

    @cached_property
    def auc(self) -> float:
        """Of a classifier that tells samples from real rows: 0.5 if it cannot, and 1 at worst."""
        return told_apart(self.real, self.sampled)

    @cached_property
    def shuffled_auc(self) -> float:
        """The same for real rows with each column shuffled, which takes no model at all."""
        return told_apart(self.real, np.random.default_rng(0).permuted(self.real, axis=0))

    @property
    def can_be_told(self) -> bool:
        return self.auc > GOOD_AUC

    @property
    def is_poor(self) -> bool:
        return self.auc > POOR_AUC

    @property
    def verdict(self) -> str:
        if self.is_poor:
            return "These samples are poor: they are easy to tell from real rows."
        if self.can_be_told:
            return "These samples can often be told from real rows."
        return "These samples are hard to tell from real rows."

    @property
    def telling_columns(self) -> list[str]:
        """Those whose samples differ most come first."""
        return [each.name for each in sorted(self.columns, key=lambda each: each.overlap)]

    @property
    def summary(self) -> list[str]:
        """How alike the two are, and then what that means for privacy."""
        worst = min(self.columns, key=lambda each: each.overlap)
        alike = (
            f"The column that differs most is {quote(worst.name)}, where the bars overlap by "
            f"{worst.overlap:.0%}."
        )
        if not np.isnan(self.ties_kept):
            alike += f" The strongest pairs keep {self.ties_kept:.0%} of their strength."
        return [
            alike,
            f"Copies of a real row: {self.copies:,} of {len(self.sampled):,}. That is no "
            "guarantee of privacy: a sample that differs in one cell can still give a row away.",
        ]


def likeness(decoder: Decoder, samples: DecodedRows, table: Table, pairs: int = 6) -> Likeness:
    table = decoder.model.inputs.read(table)
    cells = {each: found for each, found in samples.as_read.items() if each.name in table.columns}
    some = sample_rows(len(table), REAL_ROWS)
    real = {each: each.cells_of(table[each.name]) for each in cells}
    columns = [_grouped(each, real[each][some], cells[each]) for each in cells]
    paired = [ColumnPair(*two) for two in combinations(columns[:MAX_PAIRED], 2)]
    strongest = sorted(paired, key=lambda pair: -strength(pair.real))[:pairs]
    real_rows, sampled_rows = (
        np.stack(list(each.values()), axis=1, dtype=np.int32) for each in (real, cells)
    )
    copies = np.isin(hash_cells(cells.values()), hash_cells(real.values()))
    return Likeness(columns, strongest, int(copies.sum()), real_rows[some], sampled_rows)


def strength(joint: FloatArray) -> float:
    """Cramér's V, from joint shares: 0 for independent columns, 1 if one fixes the other."""
    joint = joint[joint.sum(axis=1) > 0][:, joint.sum(axis=0) > 0]
    if min(joint.shape) < 2:
        return 0.0
    expected = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return float(np.sqrt(((joint - expected) ** 2 / expected).sum() / (min(joint.shape) - 1)))


def told_apart(real: IntArray, made: IntArray) -> float:
    """The cross-validated AUC of boosted trees, on equally many of each. NaN for too few rows."""
    from sklearn.ensemble import HistGradientBoostingClassifier  # `catlab --help` does without
    from sklearn.model_selection import StratifiedKFold, cross_val_score

    if (rows := min(len(real), len(made), JUDGED_ROWS)) < FEWEST_JUDGED:
        return np.nan
    both = np.vstack([each[sample_rows(len(each), rows)] for each in (real, made)])
    trees = HistGradientBoostingClassifier(learning_rate=0.2, max_iter=40, max_bins=127)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    is_real = np.arange(len(both)) < rows
    with threadpool_limits(1, "openmp"):  # the web server shares its cores with training
        auc = cross_val_score(trees, both, is_real, cv=folds, scoring="roc_auc").mean()
    return max(float(auc), 0.5)  # equal rows on both sides can take it lower, which means no more


def _grouped(column: Decoded, real: IntArray, sampled: IntArray) -> GroupedColumn:
    """The commonest levels and the rest, or a number's piles and ranges; and then any blanks."""
    if isinstance(column, DecodedNumber):
        groups = _piles_and_ranges(np.array(column.quantiles.shares))
        labels = [column.range_label(np.flatnonzero(groups == each)) for each in np.unique(groups)]
    else:
        groups, labels = np.minimum(np.arange(len(column.labels)), GROUPS), column.labels
        if len(labels) > GROUPS + 1:
            labels = [*labels[:GROUPS], "(others)"]
    # Where blanks are a level, an UNKNOWN cell is not a blank but a level that the model lacks.
    is_level = isinstance(column, DecodedLevel) and not column.input.blank_is_unknown
    has_blanks = not is_level and (UNKNOWN in real or UNKNOWN in sampled)
    groups = np.append(groups, len(labels) if has_blanks else UNKNOWN)
    labels = labels + ["(blank)"] * has_blanks
    return GroupedColumn(column.name, labels, groups[real], groups[sampled])


def _piles_and_ranges(shares: FloatArray) -> IntArray:
    """A group for each value. Those that are not piles make ranges of about equally many rows."""
    is_pile = shares >= PILE
    rest = np.where(is_pile, 0, shares)
    ranges = max(round(GROUPS * rest.sum()), GROUPS // 2)
    by_rank = ((np.cumsum(rest) - rest / 2) / (rest.sum() or 1) * ranges).astype(int)
    return np.cumsum(np.r_[0, (np.diff(by_rank) > 0) | is_pile[1:] | is_pile[:-1]])

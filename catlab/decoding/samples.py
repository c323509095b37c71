"""New rows drawn from a model, and how they compare with real ones."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.columns.levels import UNKNOWN
from catlab.decoding.columns import Decoded, DecodedLevel, DecodedNumber
from catlab.decoding.decoder import DecodedRows, Decoder
from catlab.settings import Settings, seed_setting, setting
from catlab.tables.table import Table

GROUPS = 8  # a column's choices are shown in at most this many, and one for all the others
REAL_ROWS = 20_000
MAX_PAIRED = 40  # columns


@dataclass(frozen=True)
class SampleSettings(Settings):
    rows: int = setting(1_000, "Rows to sample", low=1, high=1_000_000, step=500)
    seed: int = seed_setting()


def sample(decoder: Decoder, settings: SampleSettings) -> DecodedRows:
    """Draw z from the prior, N(0, I), and then each cell by the chances that it decodes to."""
    rng = np.random.default_rng(settings.seed)
    z = rng.standard_normal((settings.rows, decoder.model.settings.latent_size), np.float32)
    return decoder.rows(z, rng)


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

    @property
    def overlap(self) -> float:
        return float(np.mean([each.overlap for each in self.columns]))

    @property
    def ties_kept(self) -> float:
        """The samples' strength of the strongest pairs, as a share of the real rows'."""
        real = sum(strength(pair.real) for pair in self.pairs)
        return sum(strength(pair.sampled) for pair in self.pairs) / real if real else np.nan

    @property
    def telling_columns(self) -> list[str]:
        """Those that vary most come first."""
        return [each.name for each in sorted(self.columns, key=lambda each: each.shares[0].max())]

    @property
    def summary(self) -> list[str]:
        """How alike the two are, and then what that means for privacy."""
        alike = f"Column by column, samples and real rows overlap by {self.overlap:.0%}."
        if not np.isnan(self.ties_kept):
            alike += f" The strongest pairs keep {self.ties_kept:.0%} of their strength."
        return [
            alike,
            f"Copies of a real row: {self.copies:,} of {len(self.columns[0].sampled):,}. That is "
            "no guarantee of privacy: a sample that differs in one cell can still give a row away.",
        ]


def likeness(decoder: Decoder, samples: DecodedRows, table: Table, pairs: int = 6) -> Likeness:
    table = decoder.model.inputs.read(table)
    cells = {each: found for each, found in samples.cells.items() if each.name in table.columns}
    some = sample_rows(len(table), REAL_ROWS)
    real = {each: each.cells_of(table[each.name]) for each in cells}
    columns = [_grouped(each, real[each][some], cells[each]) for each in cells]
    paired = [ColumnPair(*two) for two in combinations(columns[:MAX_PAIRED], 2)]
    strongest = sorted(paired, key=lambda pair: -strength(pair.real))[:pairs]
    copies = np.isin(_fingerprints(cells), _fingerprints(real))
    return Likeness(columns, strongest, int(copies.sum()))


def strength(joint: FloatArray) -> float:
    """Cramér's V, from joint shares: 0 for independent columns, 1 if one fixes the other."""
    joint = joint[joint.sum(axis=1) > 0][:, joint.sum(axis=0) > 0]
    if min(joint.shape) < 2:
        return 0.0
    expected = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return float(np.sqrt(((joint - expected) ** 2 / expected).sum() / (min(joint.shape) - 1)))


def _grouped(column: Decoded, real: IntArray, sampled: IntArray) -> GroupedColumn:
    """The commonest levels and the rest, or ranges that hold about equally many rows."""
    if isinstance(column, DecodedNumber):
        groups = np.unique((column.quantiles.ranks * GROUPS).astype(int), return_inverse=True)[1]
        labels = [column.range_label(np.flatnonzero(groups == each)) for each in np.unique(groups)]
    else:
        assert isinstance(column, DecodedLevel)
        groups, labels = np.minimum(np.arange(len(column.labels)), GROUPS), column.labels
        if len(labels) > GROUPS + 1:
            labels = [*labels[:GROUPS], "(others)"]
    groups = np.append(groups, UNKNOWN)
    return GroupedColumn(column.name, labels, groups[real], groups[sampled])


def _fingerprints(cells: dict[Decoded, IntArray]) -> IntArray:
    frame = pd.DataFrame(dict(enumerate(cells.values())), dtype=np.int64)
    return np.asarray(pd.util.hash_pandas_object(frame, index=False))

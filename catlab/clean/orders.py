"""Columns that keep an order, as an end follows its start, and the rows that break it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catlab.arrays import FloatArray, sample_rows
from catlab.clean.findings import Finding, shown
from catlab.clean.writing import write_like
from catlab.table.parsing.words import name_words
from catlab.table.table import Table

SAMPLE = 2_000
MIN_ROWS = 12
ENDS = {"min", "max", "low", "high", "lower", "upper", "start", "end", "first", "last", "total"}
BROKEN = 0.03  # the share of the rows that may break an order; one row always may
OVERLAP = 0.1  # the share that would break it if the rows were paired at random


@dataclass(frozen=True, eq=False)
class Order:
    first: str
    second: str
    gaps: FloatArray  # second - first in each row, or NaN

    def usual_gaps(self, *shares: float) -> FloatArray:
        """Quantiles of the gap, among the rows that keep the order."""
        return np.asarray(np.quantile(self.gaps[self.gaps >= 0], shares, method="nearest"))

    def conflicts(self, table: Table) -> Iterator[tuple[int, Finding]]:
        """A real order has an edge: many gaps are just above 0, and hardly any just below.

        Two measurements that are merely correlated thin out toward 0, and some pass it by chance.
        """
        kept, rows = np.sort(self.gaps[self.gaps >= 0]), np.flatnonzero(self.gaps < 0)
        mirrored = np.searchsorted(kept, -self.gaps[rows], side="right")
        kind, (low, middle, high) = table.kinds[self.second], self.usual_gaps(0.25, 0.5, 0.75)
        scores = np.log((mirrored + 1) / max(len(rows), 1)) + self._prior(kind.is_time)
        is_steady = high - low < table.quantity(self.second)[self.gaps >= 0].std() / 2
        usual = write_like(table[self.second], kind, table.quantity(self.first)[rows] + middle)
        for row, score, suggestion in zip(rows.tolist(), scores.tolist(), usual, strict=True):
            reason = (
                f"it is {'before' if kind.is_time else 'below'} {self.first} "
                f"{shown(table[self.first].cells[row])}, unlike in {len(kept):,} other rows"
            )
            yield row, Finding("order", score, reason, suggestion if is_steady else None)

    def _prior(self, is_time: bool) -> float:
        """Dates are expected to keep an order. So are numbers that are named like a pair."""
        first, second = name_words(self.first), name_words(self.second)
        return 5 if is_time else 1.5 if first & second or (first | second) & ENDS else -1


def find_orders(table: Table, pairs: list[tuple[str, str]]) -> list[Order]:
    """Among these pairs: dates with dates, and numbers with numbers of a like size."""
    rows = sample_rows(len(table), SAMPLE)
    sample = {}
    for name in {name for pair in pairs for name in pair}:
        values = np.append(table.kinds[name].values(table[name]), np.nan)
        sample[name] = np.where(np.isfinite(values), values, np.nan)[table[name].cells.codes[rows]]
    found = []
    for first, second in pairs:
        is_time = table.kinds[first].is_time
        is_known = ~np.isnan(sample[first]) & ~np.isnan(sample[second])
        a, b = sample[first][is_known], sample[second][is_known]
        if is_time != table.kinds[second].is_time or len(a) < MIN_ROWS:
            continue
        broken = np.sum(b < a)
        if broken > max(1, BROKEN * len(a)) or np.sum(b > a) < max(MIN_ROWS / 2, 10 * broken):
            continue
        by_chance = np.searchsorted(np.sort(b), a).mean() / len(a)
        if is_time or by_chance >= max(OVERLAP, 10 * broken / len(a), 8 / len(a)):
            with np.errstate(invalid="ignore", over="ignore"):
                gaps = table.quantity(second) - table.quantity(first)
            found.append(Order(first, second, np.where(np.isfinite(gaps), gaps, np.nan)))
    return found

"""Numbers and dates that lie far from all the others: outliers, slips of units and fillers.

A value is judged by the gap that parts it from the rest, against the gaps that the column's own
tail leads one to expect. A long tail has wide gaps all along, so it is no mistake.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.clean.findings import SUSPECT, Cell, Finding, cells_with, shown
from catlab.clean.writing import decimals_of, write_like
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Kind
from catlab.wording import count

MIN_VALUES = 8
MAX_OUTLIERS = 0.05  # of the rows, at each end
FAR = 5.0  # a gap that a tail leaves with a chance under exp(-FAR)
MIN_SCALE = 0.03  # so that a gap is never far if it is small beside the column's range
NINES = [float(f"{'9' * whole}.{'9' * places}") for whole in range(1, 13) for places in range(5)]
FILLERS = [-1, *NINES, *np.negative(NINES)]
FILLER_DAYS = {"1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01", "9999-12-31"}
MAX_FILLERS = 0.2  # of the rows; a filler that is commoner is the column's convention
MAX_ZEROS, ZERO_SDS = 0.35, 2.5  # their share of the rows, and their distance from the median
SWING = 5  # times: a series can rise or fall this much, and be true
FACTORS = np.array([10.0, 100, 1_000, 1e6, 0.1, 0.01, 0.001, 1e-6])
SMALLER = 8  # times, than nearly all other values
MIN_GROUP = 6
EXPLAINED = 0.5  # the share of a column's variance in ranks that its groups must explain
SAMPLE = 5_000


def far_from_column(column: Column, kind: Kind) -> Iterator[tuple[Cell, Finding]]:
    values = kind.values(column)
    usable = np.isfinite(values)
    if column.counts[usable].sum() < MIN_VALUES:
        return
    found = {} if kind.is_time else _fillers(column, values) | _unmeasured(column, values)
    usable[list(found)] = False
    scores = np.zeros(len(values))
    for scaled in _tails(values[usable], column.counts[usable]):
        scores[usable] = np.maximum(scores[usable], _gap_scores(scaled, column.counts[usable]))

    far, rest = np.flatnonzero(scores >= SUSPECT), np.flatnonzero(usable & (scores == 0))
    if len(far) and len(rest):
        ends = column.texts[rest[[values[rest].argmin(), values[rest].argmax()]]]
        reason = f"the rest of the column runs from {shown(ends[0])} to {shown(ends[1])}"
        others = values[rest].repeat(column.counts[rest])
        for at in far.tolist():
            found[at] = _outlier(column, kind, values[at], others, scores[at], reason)
    for at in np.flatnonzero(np.isinf(values)).tolist():
        found[at] = Finding("filler", SUSPECT, "no measurement is infinite", "")
    yield from cells_with(column.name, column.cells.codes, found)


def _fillers(column: Column, values: FloatArray) -> dict[int, Finding]:
    """Nines, or -1, that stand apart from the other values by their size or by their sign."""
    counts, is_finite = column.counts, np.isfinite(values)
    candidates = np.flatnonzero(np.isin(values, FILLERS)).tolist()
    is_other = is_finite & ~np.isin(np.arange(len(values)), candidates)
    if not candidates or is_other.sum() < 2:
        return {}
    others, found = values[is_other], {}
    for at in candidates:
        if others.min() <= values[at] <= others.max() or counts[at] > MAX_FILLERS * counts.sum():
            continue
        with_it = np.append(others, values[at]), np.append(counts[is_other], 1)
        gap = max(_gap_scores(scaled, with_it[1], far=0, most=1)[-1] for scaled in _tails(*with_it))
        only_negative = values[at] < 0 <= others.min() and (values[at] < -1 or len(others) > 10)
        recurs_apart = counts[at] > 2 and abs(values[at]) >= max(99, 2 * abs(others).max())
        if gap >= FAR / 2 or only_negative or recurs_apart:
            ends = column.texts[is_other][[others.argmin(), others.argmax()]]
            reason = (
                "it often stands for a missing value, and the rest of the column runs "
                f"from {shown(ends[0])} to {shown(ends[1])}"
            )
            score = 6 + 1.5 * min(len(f"{values[at]:.0f}"), 4) - 1.5 * np.log(counts[at])
            found[at] = Finding("filler", max(score, SUSPECT), reason, "")
    return found


def _unmeasured(column: Column, values: FloatArray) -> dict[int, Finding]:
    """Zeros far below a bell of other values, as no blood pressure is. Counts and gains reach 0."""
    is_zero, is_other = values == 0, np.isfinite(values) & (values != 0)
    zeros, others = column.counts[is_zero].sum(), values[is_other]
    if not 1 < zeros <= MAX_ZEROS * column.counts.sum() or len(others) < 2 * MIN_VALUES:
        return {}
    weights = column.counts[is_other]
    low, middle, high = np.quantile(
        others, [0.16, 0.5, 0.84], weights=weights, method="inverted_cdf"
    )
    if others.min() < middle / 5 or middle < ZERO_SDS * (high - low) / 2:
        return {}
    ends = column.texts[is_other][[others.argmin(), others.argmax()]]
    reason = (
        f"{zeros:,} zeros lie far below the rest of the column, which runs from {shown(ends[0])} "
        f'to {shown(ends[1])}, so they may stand for "not measured"'
    )
    finding = Finding("filler", max(9 - np.log(zeros), SUSPECT), reason, "")
    return dict.fromkeys(np.flatnonzero(is_zero).tolist(), finding)


def _tails(values: FloatArray, counts: IntArray) -> Iterator[FloatArray]:
    """The values on log scales that each put one end of the column on top."""
    low, high = np.quantile(values, [0.05, 0.95], weights=counts, method="inverted_cdf")
    if low == high:
        low, high = values.min(), values.max()
    if margin := high / 2 - low / 2:
        yield np.log1p(np.maximum(values / 2 - low / 2, 0) / margin * 2)
        yield np.log1p(np.maximum(high / 2 - values / 2, 0) / margin * 2)
        if 0 < values.min() < low / SMALLER:  # 52 among incomes is far only by its ratio
            yield -np.log(values)


def _gap_scores(
    values: FloatArray, counts: IntArray, far: float = FAR, most: int | None = None
) -> FloatArray:
    """For the values above the lowest gap that is `far`, -log(the chance of one so high); else 0.

    The tail is taken to be exponential, with the scale that the rows below the gap show. At `most`
    so many rows are above it. The more there are, the more they look like a group of their own.
    """
    top = np.sort(values.repeat(counts))[::-1]
    edges = 1 + np.arange(most or max(2, int(MAX_OUTLIERS * len(top))))
    edges = edges[(top[edges - 1] > top[edges]) & (top[edges] > top[-1])]
    edges = edges[edges <= max(1, np.sum(top > top[-1]) / 4)]  # among zeros, the rest is no outlier
    # A tail's scale is its mean excess over a lower value, and at least half the step to the next.
    totals, distinct = np.append(0, top.cumsum()), np.unique(values)
    scales = (top[edges] - distinct[np.searchsorted(distinct, top[edges]) - 1]) / 2
    scales = np.maximum(scales, MIN_SCALE)
    for rows in 10, max(10, len(top) // 10):
        lower = np.minimum(edges + rows, len(top) - 1)
        scales = np.maximum(scales, (totals[lower] - totals[edges]) / (lower - edges) - top[lower])

    def score(gaps: FloatArray) -> FloatArray:
        known_from = np.clip(len(top) / 10, 10, 30)  # rows, so the scale is itself unsure
        return np.asarray(known_from * np.log1p(gaps / known_from))

    wide = np.flatnonzero(score((top[edges - 1] - top[edges]) / scales) > far)
    if not len(wide):
        return np.zeros(len(values))
    edge, scale = edges[wide[-1]], scales[wide[-1]]
    scores = score(np.maximum(values - top[edge], 0) / scale)
    return np.where(scores > 0, np.minimum(scores, 14) - np.log(edge), 0)


def _outlier(
    column: Column, kind: Kind, value: float, others: FloatArray, score: float, reason: str
) -> Finding:
    """A slip of units, if a power of ten makes an ordinary value of it with no digit lost."""
    if kind.is_time:
        if str(np.datetime64(int(value), "s"))[:10] in FILLER_DAYS:
            return Finding("filler", score, f"this day often stands for none, and {reason}", "")
        return Finding("outlier", score, reason)
    low, middle, high = np.quantile(others, [0.01, 0.5, 0.99])
    mended = np.array([float(f"{each:.12g}") for each in value / FACTORS])
    fits = (low <= mended) & (mended <= high) & (mended * middle > 0) & (not column.clock)
    decimals = decimals_of(others[sample_rows(len(others), SAMPLE)])
    fits &= mended.round(decimals) == mended
    if not decimals and value % 1 == 0:  # any small whole number could be multiplied to fit
        fits &= (FACTORS > 1) | (FACTORS <= 0.001)
    if not fits.any():
        return Finding("outlier", score, reason)
    best = np.flatnonzero(fits)[abs(np.log(mended[fits] / middle)).argmin()]
    factor = FACTORS[best]
    how = f"divided by {factor:,.0f}" if factor > 1 else f"multiplied by {1 / factor:,.0f}"
    suggestion = write_like(column, kind, mended[[best]])[0]
    return Finding("unit", score, f"{reason}; {how}, this value would fit", suggestion)


def far_from_group(
    column: Column,
    kind: Kind,
    groupings: dict[str, pd.Categorical],
    known: BoolArray,
    over_time: bool,
) -> Iterator[tuple[Cell, Finding]]:
    """Among the levels of the column that predicts this one best. `known` rows are left out.

    If the rows were taken `over_time`, a war or a boom may lie between them.
    """
    values = np.where(known, np.nan, kind.quantity(column))
    rows = np.flatnonzero(np.isfinite(values))
    if len(rows) < 2 * MIN_GROUP or not (by := _best_grouping(values, rows, groupings)):
        return
    levels = groupings[by]
    rows = rows[levels.codes[rows] >= 0]
    codes, own = levels.codes[rows], values[rows]
    scaled = np.log(own) if own.min() > 0 else np.arcsinh(own / (np.median(abs(own)) or 1))
    groups = pd.Series(scaled).groupby(codes)
    low = groups.transform("quantile", 0.1, interpolation="higher").to_numpy()
    high = groups.transform("quantile", 0.9, interpolation="lower").to_numpy()
    is_judged = groups.transform("size").to_numpy() >= MIN_GROUP
    if not is_judged.any() or not (usual := np.median((high - low)[is_judged])):
        return
    # How far outside the middle 80% of its group each value is, in widths of that middle.
    reach = is_judged * np.maximum(scaled - high, low - scaled) / np.maximum(high - low, usual)
    reaches = np.sort(reach)
    for at in np.flatnonzero(reach > 2).tolist():
        rivals = len(reach) - np.searchsorted(reaches, reach[at] / 3)
        if (score := 3 + 3 * np.log(min(reach[at], 10)) - 1.5 * np.log(rivals)) >= SUSPECT:
            peers = rows[(codes == codes[at]) & (reach <= 2)]
            sizes = abs(values[peers])
            if over_time and sizes.min() / SWING < abs(own[at]) < sizes.max() * SWING:
                continue
            ends = column.cells[peers[[values[peers].argmin(), values[peers].argmax()]]]
            reason = (
                f"{count(len(peers), 'other row')} of {by} {shown(levels[rows[at]])} run from "
                f"{shown(ends[0])} to {shown(ends[1])}"
            )
            finding = _outlier(column, kind, own[at], values[peers], score, reason)
            yield (int(rows[at]), column.name), finding


def _best_grouping(
    values: FloatArray, rows: IntArray, groupings: dict[str, pd.Categorical]
) -> str | None:
    """By the adjusted R² of the values' ranks."""
    rows = rows[sample_rows(len(rows), SAMPLE)]
    ranks = pd.Series(values[rows]).rank().to_numpy()
    best, most_left = None, (1 - EXPLAINED) * ranks.var(ddof=1)
    for name, levels in groupings.items():
        codes = levels.codes[rows].astype(int) + 1
        sizes = np.bincount(codes)
        means, groups = np.bincount(codes, ranks) / np.maximum(sizes, 1), np.count_nonzero(sizes)
        if groups * MIN_GROUP <= len(rows):
            left = ((ranks - means[codes]) ** 2).sum() / (len(rows) - groups)
            best, most_left = (name, left) if left < most_left else (best, most_left)
    return best

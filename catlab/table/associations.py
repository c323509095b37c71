"""Which pairs of columns are the most strongly related.

One formula gives the three usual measures. A column of numbers stands for one direction among the
rows, that of its centred ranks, and a column of categories for one direction per level. The
overlap of two columns is the sum of the squared cosines between their directions. That is
Spearman's ρ² for two numbers, the correlation ratio η² for a number and a category, and χ²/n for
two categories, which Cramér's V scales to at most 1.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.table.columns.kind import Holds
from catlab.table.table import Table

ROWS = 20_000
MAX_COLUMNS = 300
SCREENING_WORK = 60_000_000  # rows × columns², for the first look at every pair
CANDIDATES = 40  # the pairs that get a second look, on more rows
WEAKEST = 0.1
FALSE_ALARMS = 0.01  # about the chance that a table of unrelated columns shows any pair


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    strength: float  # from 0 to 1


def related_columns(table: Table) -> list[str]:
    """Those that can be compared: categories, numbers and dates."""
    return table.holding(Holds.LEVELS, Holds.QUANTITY)


def sampled(table: Table, name: str, rows: IntArray) -> pd.Series:
    """These rows of one of `related_columns`, as floats or as categories."""
    if not table.is_quantity(name):
        return pd.Series(table[name].levels[rows], name=name)
    values = table.quantity(name)[rows]
    return pd.Series(np.where(np.isfinite(values), values, np.nan), name=name)


def strongest_pairs(table: Table, at_most: int = 8) -> list[Pair]:
    """The strongest first. Each is measured on the rows that have both of its values."""
    names = related_columns(table)[:MAX_COLUMNS]
    if len(names) < 2:
        return []
    rows = np.random.default_rng(0).permutation(sample_rows(len(table), ROWS))
    columns = [sampled(table, name, rows) for name in names]
    rough, _ = _associations([each[: SCREENING_WORK // len(names) ** 2] for each in columns])
    firsts, seconds = np.triu_indices(len(names), 1)

    pairs = []
    for at in np.argsort(-rough[firsts, seconds], kind="stable")[:CANDIDATES]:
        first, second = columns[firsts[at]], columns[seconds[at]]
        if (both := first.notna() & second.notna()).sum() > 2:
            strength, chance = (each[0, 1] for each in _associations([first[both], second[both]]))
            if strength >= WEAKEST and chance * len(firsts) < FALSE_ALARMS:
                pairs.append(Pair(str(first.name), str(second.name), float(strength)))
    return sorted(pairs, key=lambda pair: -round(pair.strength, 6))[:at_most]


def _associations(columns: list[pd.Series]) -> tuple[FloatArray, FloatArray]:
    """For every two columns: the strength, and the chance of such overlap if they are unrelated.

    Columns of many levels overlap by chance alone. That part is taken off, as in adjusted R².
    """
    blocks = list(map(_directions, columns))
    widths = np.array([block.shape[1] for block in blocks])
    together, starts = sparse.hstack(blocks, format="csr"), np.cumsum(widths) - widths
    overlap = np.array(
        [np.add.reduceat((block.T @ together).power(2).sum(axis=0), starts) for block in blocks]
    )
    # Any column's levels add up to a constant, which is no relation.
    has_levels = np.array([each.dtype == "category" for each in columns], int)
    overlap = np.maximum(overlap - np.outer(has_levels, has_levels), 0)
    free, rows = widths - has_levels, len(columns[0])

    by_chance = np.outer(free, free) / max(rows - 1, 1)
    room = np.minimum.outer(free, free) - by_chance
    share = np.divide(overlap - by_chance, room, out=np.zeros_like(room), where=room > 1e-9)
    chance = special.chdtrc(np.outer(free, free), (rows - 1) * overlap)
    return np.sqrt(share.clip(0, 1)), chance


def _directions(column: pd.Series) -> sparse.csc_array:
    """(rows, directions), each of length 1 and at right angles to the others."""
    if column.dtype == "category":
        codes = np.unique(column.cat.codes, return_inverse=True)[1]
        lengths = np.sqrt(np.bincount(codes))
        return sparse.csc_array((1 / lengths[codes], (np.arange(len(codes)), codes)))
    ranks = column.rank()
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    return sparse.csc_array(centred[:, None] / (np.linalg.norm(centred) or 1))

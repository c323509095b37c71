"""Looking up each row's entity. A lookup can neither multiply rows nor drop them.

Keys match as levels do: 7, "7" and 7.0 are one key, and "007" is another. Where the entity table
repeats a key, its first row is used. A missing key matches nothing.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import IntArray
from catlab.columns.column import Column
from catlab.errors import CatlabError
from catlab.tables.cells import cells_of_frame
from catlab.wording import count, listing, quote


@dataclass(frozen=True, eq=False)
class Join:
    positions: IntArray  # each row's position in the entity table; −1 if it has no match
    note: str  # how many rows found their entity

    @property
    def matched_share(self) -> float:
        return float((self.positions >= 0).mean())


def first_rows(keys: pd.Series) -> pd.Series:
    """The position of each key's first row, indexed by the key's label."""
    levels = levels_of(keys)
    first = np.flatnonzero(~pd.Series(levels).duplicated() & ~levels.isna())
    return pd.Series(first, pd.Index(levels[first], dtype="str"))


def positions_of(keys: pd.Series, entity_keys: pd.Series) -> IntArray:
    return _positions(levels_of(keys), first_rows(entity_keys))


def join(keys: pd.Series, entity_keys: pd.Series, what: str) -> Join:
    ours, theirs, first = levels_of(keys), levels_of(entity_keys), first_rows(entity_keys)
    positions = _positions(ours, first)
    if (positions < 0).all():
        here, there = (
            listing(map(quote, side.categories[:3])) or "none" for side in (ours, theirs)
        )
        raise CatlabError(
            f"No key matches. The table's {quote(keys.name)} has keys such as {here}; "
            f"{quote(entity_keys.name)} in the {what} has {there}. Choose another key column."
        )

    matched = f"{(positions >= 0).mean():.1%} of rows found their {quote(keys.name)} in the {what}."
    if unmatched := int((positions < 0).sum()):
        blank = int(ours.isna().sum())
        matched += (
            f" The other {unmatched:,} ({blank:,} with no key) are kept, with missing values."
        )
    if repeats := int((~theirs.isna()).sum()) - len(first):
        matched += f" A key is repeated in {count(repeats, 'row')} there; its first row is used."
    return Join(positions, matched)


def levels_of(keys: pd.Series) -> pd.Categorical:
    return Column(cells_of_frame(keys.to_frame("key")).frame["key"]).levels


def _positions(keys: pd.Categorical, first: pd.Series) -> IntArray:
    found = first.reindex(keys.categories, fill_value=-1).to_numpy()
    return np.asarray(np.append(found, -1)[keys.codes])

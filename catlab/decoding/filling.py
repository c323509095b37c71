"""Filling a table's blanks, and nothing else."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from catlab.columns.kind import Holds
from catlab.decoding.columns import DecodedLevel
from catlab.decoding.decoder import Imputer
from catlab.errors import CatlabError
from catlab.tables.table import Table
from catlab.wording import count, listing, quote

MIN_ROWS = 30
GUESSED = (Holds.LEVELS, Holds.QUANTITY)
FIELDS = {"row": "int64", "column": "str", "value": "str", "sure": "float64"}


def check_guessable(table: Table) -> None:
    """Refuse a table from which a model cannot learn to guess one cell from the others."""
    if len(table) < MIN_ROWS:
        raise CatlabError(
            f"The table has {count(len(table), 'row')}, which is too few to learn what goes with "
            f"what. At least {MIN_ROWS} are needed, and a few hundred are better."
        )
    table.check_usable()
    usable = [name for name in table.inputs if len(table[name].texts)]
    if not set(usable) & set(table.holding(*GUESSED)):
        raise CatlabError(
            "The table has no column of categories, numbers or dates, and ids and free text are "
            "never made up. If a role is wrong, correct it."
        )
    if len(usable) < 2:
        raise CatlabError(
            f"A cell is guessed from the other columns of its row, and {quote(usable[0])} is the "
            "only column to learn from. Add columns, or correct the role of one that is ignored."
        )


def blank_counts(table: Table) -> dict[str, int]:
    """For each column that has any. A word for no value, such as ?, is a blank too."""
    counts = {}
    for name, column in table.columns.items():
        if table.is_quantity(name):
            counts[name] = len(table) - int(column.counts[~column.no_value].sum())
        else:
            counts[name] = int((column.levels.codes < 0).sum())
    return {name: blanks for name, blanks in counts.items() if blanks}


def has_fillable_blanks(table: Table) -> bool:
    """A column that is all blank gives nothing to learn from."""
    blanks = blank_counts(table)
    return any(0 < blanks.get(name, 0) < len(table) for name in table.holding(*GUESSED))


def guess_blanks(imputer: Imputer) -> pd.DataFrame:
    """A line for each blank: its `row` and `column`, the `value`, and how `sure` that is.

    A level is always one that has a name, even where the pool of rare ones is likelier.
    """
    parts = []
    for column in imputer.columns:
        rows = np.flatnonzero(imputer.blanks[:, column.position])
        if len(rows) and (not isinstance(column, DecodedLevel) or column.is_named.any()):
            values, sure = imputer.commit(column, rows)
            found = {"row": rows, "column": imputer.header(column), "value": values, "sure": sure}
            parts.append(pd.DataFrame(found))
    return pd.concat(parts or [no_guesses()], ignore_index=True)


def no_guesses() -> pd.DataFrame:
    return pd.DataFrame(columns=list(FIELDS)).astype(FIELDS)


@dataclass(frozen=True, eq=False)
class Filled:
    table: Table
    guesses: pd.DataFrame  # as from `guess_blanks`

    def to_frame(self) -> pd.DataFrame:
        """The table's own text, but for the blanks. Columns that came as numbers stay numbers."""
        frame = self.table.cells.astype("str")
        for name, own in self.guesses.groupby("column"):
            frame.loc[own["row"].to_numpy(), name] = own["value"].to_numpy()
        numbers = {name: _as_numbers(frame[name]) for name in self.table.exact}
        return frame.assign(**{name: each for name, each in numbers.items() if each is not None})

    def preview(self, at_most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The first rows that had blanks, and how sure each of their cells is, if it was filled.

        The id and the filled columns come first, and each guess says how sure it is.
        """
        rows = np.unique(self.guesses["row"])[:at_most]
        own = self.guesses[self.guesses["row"].isin(rows)]
        own = own.assign(text=own["value"] + own["sure"].map(" ({:.0%})".format).astype("str"))
        first = [*self.table.named("id"), *own["column"].value_counts().index]
        frame = self.table.cells.iloc[rows].astype("str")
        frame = frame[list(dict.fromkeys([*first, *frame]))]
        texts, sure = (
            own.pivot(index="row", columns="column", values=each).reindex_like(frame)
            for each in ("text", "sure")
        )
        return frame.mask(sure.notna(), texts.astype("str")).fillna(""), sure

    @property
    def summary(self) -> list[str]:
        blanks, filled = blank_counts(self.table), self.guesses["column"].value_counts()
        if not blanks and filled.empty:
            return ["The table has no blanks, so there is nothing to fill."]
        said = [f"Filled {count(len(self.guesses), 'blank')} in {count(len(filled), 'column')}."]
        said = said if len(filled) else ["There is no blank that can be filled."]
        if unsure := int((self.guesses["sure"] < 0.5).sum()):
            said.append(f"Of those guesses, {unsure:,} are more likely wrong than right.")
        if left := [f"{quote(name)} ({n:,})" for name, n in blanks.items() if name not in filled]:
            said.append(
                f"Left blank: {listing(left)}. Ids, tags, free text, and columns that the model "
                "has not learnt are never made up."
            )
        return said


def _as_numbers(texts: pd.Series) -> pd.Series | None:
    """None if a cell is no plain number, as when a model from another table filled it."""
    for kind in (pa.int64(), pa.float64()):
        with suppress(pa.ArrowInvalid):
            return pd.Series(pa.array(texts).cast(kind), dtype=pd.ArrowDtype(kind))
    return None

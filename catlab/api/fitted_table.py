"""What is fitted to a whole table: its quantities, and encoders for its other columns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype

from catlab.api.encoder_input import table_of_categories
from catlab.arrays import FloatArray
from catlab.columns.conventions import Conventions
from catlab.columns.inputs import Novelty, tally
from catlab.columns.kinds import KINDS, numeric
from catlab.encoders.encoder import beside
from catlab.encoders.fitted_encoder import FittedEncoder
from catlab.encoders.parts import Matrix
from catlab.errors import CatlabError
from catlab.tables.layout import match_names, unique_names
from catlab.tables.table import Table
from catlab.wording import listing, quote

DATE_PARTS = ("year", "month", "day", "day_of_week", "day_of_year", "hour", "minute")
Tell = Callable[[list[Novelty]], object]


@dataclass(frozen=True)
class Quantity:
    """A number as it is; or a date as seconds since 1970, and then as its `parts`."""

    column: str
    role: str = numeric.KIND.role
    conventions: Conventions = field(default_factory=Conventions)
    parts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.role not in KINDS or not set(self.parts) <= set(DATE_PARTS):
            raise ValueError("there is no such role, or a date has no such part")

    @classmethod
    def fit(cls, table: Table, name: str, with_parts: bool) -> Self:
        """A date keeps the parts that vary in the table."""
        parts: tuple[str, ...] = ()
        if with_parts and table.kinds[name].is_time:
            moments = _moments(table[name].local_seconds())
            parts = tuple(part for part in DATE_PARTS if getattr(moments, part).nunique() > 1)
        return cls(name, table.roles[name], table.conventions(name), parts)

    @property
    def names(self) -> list[str]:
        if not KINDS[self.role].is_time:
            return [self.column]
        return [f"{self.column}_{part}" for part in ("seconds", *self.parts)]

    def transform(self, cells: pd.Series, tell: Tell) -> FloatArray:
        """(rows, names). A cell that is blank or cannot be read gives NaN."""
        kind = KINDS[self.role]
        if is_any_real_numeric_dtype(cells) and not kind.is_time:
            return cells.to_numpy(float, na_value=np.nan)[:, None]
        column = table_of_categories(cells.to_frame())[self.column].read_by(self.conventions)
        report = tally(self.column, column.texts, column.counts)
        tell(report(kind.unreadable(column), f"an unreadable {kind.noun}", "Counted as missing"))
        parts = (getattr(_moments(column.local_seconds()), each) for each in self.parts)
        return np.column_stack([kind.quantity(column), *parts])


@dataclass(frozen=True, eq=False)
class FittedTable:
    encoders: list[FittedEncoder]
    quantities: list[Quantity]
    output: list[int]  # which of all their columns are given, and in which order

    @property
    def names(self) -> list[str]:
        sources: list[Any] = [*self.encoders, *self.quantities]
        names = [name for source in sources for name in source.names]
        return unique_names(names[at] for at in self.output)

    def inputs(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns that it reads, under the names that they had in training."""
        encoded = (name for encoder in self.encoders for name in encoder.levels)
        wanted = list(dict.fromkeys([*encoded, *(each.column for each in self.quantities)]))
        found = match_names(wanted, frame.columns)
        if absent := [quote(name) for name in wanted if name not in found]:
            raise CatlabError(f"The table lacks {listing(absent)}, which it had in training.")
        return frame[list(found.values())].set_axis(list(found), axis="columns")

    def categories(self, inputs: pd.DataFrame) -> list[tuple[FittedEncoder, Table]]:
        """Each encoder, with its own columns read as they were in training."""
        return [
            (encoder, encoder.adopt(table_of_categories(inputs[list(encoder.levels)])))
            for encoder in self.encoders
        ]

    def beside_quantities(
        self, encoded: list[Matrix], inputs: pd.DataFrame, tell: Tell = lambda novelties: None
    ) -> Matrix:
        """(rows, names), given what each encoder makes of these rows."""
        numbers = [each.transform(inputs[each.column], tell) for each in self.quantities]
        return beside([*encoded, *numbers], len(inputs)).astype(float, copy=False)[:, self.output]


def _moments(seconds: FloatArray) -> pd.DatetimeIndex:
    return pd.to_datetime(np.floor(seconds), unit="s")

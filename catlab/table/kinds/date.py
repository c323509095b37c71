"""Dates and moments, as seconds since 1970."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.stored import stored
from catlab.table.columns.column import Column, Conventions
from catlab.table.columns.conditions import Conditions, cut_conditions
from catlab.table.columns.facets import Facet, Filter, QuantityFacet
from catlab.table.columns.judgement import Judgement, is_mostly_read
from catlab.table.columns.kind import Budget, Input, InputOptions, Novelty, tally, typed_values
from catlab.table.columns.levels import UNKNOWN, Levels
from catlab.table.columns.notes import stray_cells
from catlab.table.columns.quantity import QuantityKind
from catlab.table.kinds.numeric import NumberInput
from catlab.table.parsing.dates import date_part, parse_dates, short_years
from catlab.table.parsing.patterns import shaped
from catlab.wording import quote

PARTS = ("month", "weekday", "hour")
DAY = 86_400  # seconds
DOUBTLESS = (pd.Timestamp.now().year - 50, pd.Timestamp.now().year + 10)  # years


class DateKind(QuantityKind):
    role = "date"
    treatment = "Split into time, month, weekday, hour"
    is_time = True
    noun = "date"

    def judge(self, column: Column) -> Judgement | None:
        glimpse = column.glimpse[shaped(column.glimpse, r".{0,30}\d\d.{0,40}")]  # not most text
        if not len(glimpse) or np.isnan(parse_dates(glimpse).seconds).all():
            return None
        are_dates = is_mostly_read(column, self.values(column))
        return Judgement(self.role, "dates") if are_dates else None

    def check(self, column: Column) -> None:
        if np.isnan(self.values(column)).all():
            name = quote(column.name)
            raise CatlabError(f"Column {name} holds no dates in a spelling that catlab knows.")

    def conventions(self, column: Column) -> Conventions:
        dates = column.as_dates
        return column.conventions(
            day_first=dates.day_first,
            last_year=column.last_year,
            local_time=True,
            date_unit=dates.unit,
        )

    def values(self, column: Column) -> FloatArray:
        return column.as_dates.seconds

    def notes(self, column: Column) -> Iterator[str]:
        yield from stray_cells(column, np.isnan(column.as_dates.seconds), "holds dates")
        name, dates = quote(column.name), column.as_dates
        if text := dates.guessed:
            yield (
                f"In column {name}, dates such as {quote(text)} do not show whether the day or the "
                f"month comes first. They are read {'day' if dates.day_first else 'month'} first; "
                "write them as 2024-12-31 to be sure."
            )
        short = np.flatnonzero(np.isfinite(short_years(column.texts) + dates.local))
        years = pd.to_datetime(np.floor(dates.local[short]), unit="s").year
        if len(short) and not DOUBTLESS[0] <= years.min() <= years.max() <= DOUBTLESS[1]:
            yield (
                f"In column {name}, dates such as {quote(column.texts[short[0]])} do not show "
                f"their century. They are read as {years.min()} to {years.max()}; write the years "
                "in full to be sure."
            )

    def typed(self, column: Column) -> pd.Series:
        dates = column.as_dates
        if self.unreadable(column).any() or (abs(dates.local - dates.seconds) > 0).any():
            return typed_values(column)
        return typed_values(column, pd.to_datetime(np.round(column.seconds() * 1e6), unit="us"))

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        return DateInput.fit(column, options, budget)

    def facet(self, column: Column) -> Facet:
        return DateFacet(column.name, column.local_seconds())

    def conditions(self, column: Column) -> Conditions:
        """A cut is the start of a day, so that no condition depends on when a day ends."""
        return cut_conditions(column.local_seconds(), _round_moments, cut_is_above=True)


KIND = DateKind()


@stored("date")
@dataclass(frozen=True, eq=False, kw_only=True)
class DateInput(NumberInput):
    """Its time as a number, and its month, weekday and hour as levels."""

    kind = KIND

    parts: dict[str, Levels] = field(default_factory=dict)  # those that varied in training

    def __post_init__(self) -> None:
        super().__post_init__()
        if not set(self.parts) <= set(PARTS):
            raise ValueError("a date has no such part")

    @classmethod
    def fit(cls, column: Column, options: InputOptions, budget: Budget) -> Self:
        parts = {part: Levels.fit(date_part(column.local_seconds(), part)) for part in PARTS}
        varying = {part: levels for part, levels in parts.items() if levels.size > 1}
        return replace(super().fit(column, options, budget), parts=varying)

    @property
    def categories(self) -> list[Levels]:
        return [*super().categories, *self.parts.values()]

    def codes(self, column: Column) -> list[IntArray]:
        parts = [codes[column.cells.codes] for codes in self._codes_of_texts(column)]
        if not self.binned:
            return parts
        bins = self.bins(column)
        return [bins, *(np.where(bins == UNKNOWN, UNKNOWN, codes) for codes in parts)]

    def novelties(self, column: Column) -> list[Novelty]:
        found = super().novelties(column)
        report = tally(self.column, column.texts, column.counts)
        for part, codes in zip(self.parts, self._codes_of_texts(column), strict=True):
            new = (codes[:-1] == UNKNOWN) & ~np.isnan(self.kind.values(column))
            found += report(new, f"a new {part}", f"The {part} counts as average")
        return found

    def _codes_of_texts(self, column: Column) -> list[IntArray]:
        """For each distinct text, and then for a blank."""
        seconds = np.append(column.as_dates.local, np.nan)
        return [levels.encode(date_part(seconds, part)) for part, levels in self.parts.items()]


class DateFacet(QuantityFacet):
    is_date = True

    def text(self, value: float) -> str:
        return str(np.datetime64(int(value), "s").astype("datetime64[D]"))

    def keeps(self, wanted: Filter) -> BoolArray:
        """The upper end is the whole of that day."""
        return wanted.spans(self.values // DAY * DAY)


def _round_moments(value: float) -> Iterator[tuple[float, str]]:
    """The start of the value's day, minute and second."""
    for unit, length in [("D", DAY), ("m", 60), ("s", 1)]:
        start = int(value // length)
        yield start * length, str(np.datetime64(start, unit)).replace("T", " ")  # type: ignore[call-overload]

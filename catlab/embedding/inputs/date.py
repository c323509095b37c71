"""A date column: its time as a number, and its month, weekday and hour as levels."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.embedding.inputs.base import UNKNOWN, Fitting, Levels, Surprise, tally
from catlab.embedding.inputs.number import NumberInput
from catlab.stored import stored
from catlab.tables.column import Column
from catlab.tables.dates import date_part

PARTS = ("month", "weekday", "hour")


@stored("date")
@dataclass(frozen=True, eq=False, kw_only=True)
class DateInput(NumberInput):
    role = "date"
    treatment = "Split into time, month, weekday, hour"
    noun = "date"

    parts: dict[str, Levels] = field(default_factory=dict)  # those that varied in training

    def __post_init__(self) -> None:
        super().__post_init__()
        if not set(self.parts) <= set(PARTS):
            raise ValueError("a date has no such part")

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        parts = {part: Levels.fit(date_part(column.seconds(), part)) for part in PARTS}
        varying = {part: levels for part, levels in parts.items() if levels.size > 1}
        return replace(super().fit(column, fitting), parts=varying)

    @staticmethod
    def values(column: Column) -> FloatArray:
        return column.as_dates.seconds

    @property
    def categories(self) -> list[Levels]:
        return [*super().categories, *self.parts.values()]

    def codes(self, column: Column) -> list[IntArray]:
        parts = [codes[column.cells.codes] for codes in self._codes_of_texts(column)]
        if not self.binned:
            return parts
        bins = self.bins(column)
        return [bins, *(np.where(bins == UNKNOWN, UNKNOWN, codes) for codes in parts)]

    def surprises(self, column: Column) -> list[Surprise]:
        found = super().surprises(column)
        report = tally(self.column, column.texts, column.counts)
        for part, codes in zip(self.parts, self._codes_of_texts(column), strict=True):
            new = (codes[:-1] == UNKNOWN) & ~np.isnan(self.values(column))
            found += report(new, f"a new {part}", f"The {part} counts as average")
        return found

    def _codes_of_texts(self, column: Column) -> list[IntArray]:
        """For each distinct text, and then for a blank."""
        seconds = np.append(self.values(column), np.nan)
        return [levels.encode(date_part(seconds, part)) for part, levels in self.parts.items()]

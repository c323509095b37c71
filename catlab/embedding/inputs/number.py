"""A numeric column: one scaled number per row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.embedding.inputs.base import UNKNOWN, Fitting, Input, Levels, Surprise, tally
from catlab.embedding.inputs.ladder import Ladder, nearest
from catlab.embedding.scales import Scale
from catlab.stored import stored
from catlab.tables.column import Column


@stored("numeric")
@dataclass(frozen=True, eq=False, kw_only=True)
class NumberInput(Input):
    role = "numeric"
    treatment = "Ranked; missing becomes the median"
    noun = "number"

    scale: Scale
    ladder: Ladder | None = None  # None in format 1, and if the column had no value
    binned: bool = False  # whether the model also takes the number's bin, as a code

    def __post_init__(self) -> None:
        if self.binned and not self.ladder:
            raise ValueError("there are no bins without a ladder")

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        scale = fitting.preset.scale(column.spread(cls.values(column)))
        ladder = Ladder.fit(column.texts, cls.values(column), column.counts)
        return cls(
            column=column.name,
            conventions=column.conventions(cls.role),
            scale=scale,
            ladder=ladder,
            binned=fitting.preset.hides_cells and ladder is not None,
        )

    @staticmethod
    def values(column: Column) -> FloatArray:
        """The quantity that each of the column's distinct texts stands for."""
        return column.as_numbers.values

    @property
    def categories(self) -> list[Levels]:
        return self._bin_levels

    @cached_property
    def _bin_levels(self) -> list[Levels]:
        shares = self.ladder.bin_shares.tolist() if self.binned and self.ladder else []
        return [Levels(list(map(str, range(len(shares)))), shares)] if shares else []

    @cached_property
    def scaled_rungs(self) -> FloatArray:
        return self.scale.apply(np.array(self.ladder.values if self.ladder else []))

    @property
    def variance(self) -> float:
        """Of the scaled number over the training rows."""
        if not self.ladder:
            return 0.0
        mean = self.scaled_rungs @ self.ladder.shares
        return float((self.scaled_rungs - mean) ** 2 @ self.ladder.shares)

    def rungs(self, column: Column) -> IntArray:
        """Each row's nearest rung of the ladder, or UNKNOWN."""
        assert self.ladder
        values = np.append(self.values(column), np.nan)
        rungs = nearest(np.array(self.ladder.values), values)
        return np.where(np.isnan(values), UNKNOWN, rungs)[column.cells.codes]

    def bins(self, column: Column) -> IntArray:
        assert self.ladder
        return np.append(self.ladder.bins, UNKNOWN)[self.rungs(column)]

    def codes(self, column: Column) -> list[IntArray]:
        return [self.bins(column)] if self.binned else []

    @property
    def n_numbers(self) -> int:
        return 1

    def numbers(self, column: Column) -> FloatArray:
        return self.scale.apply(np.append(self.values(column), np.nan))[column.cells.codes, None]

    @property
    def usual_numbers(self) -> FloatArray:
        return np.array([self.scale.fill])

    def surprises(self, column: Column) -> list[Surprise]:
        report, values = tally(self.column, column.texts, column.counts), self.values(column)
        beyond = (values < self.scale.knots[0]) | (values > self.scale.knots[-1])
        return report(
            column.unreadable(self.role), f"an unreadable {self.noun}", "Counted as missing"
        ) + report(
            beyond & np.isfinite(values),
            f"a {self.noun} beyond the range of training",
            "Counted as the nearest end of that range",
            is_news=False,
        )

"""A numeric column: one scaled number per row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from catlab.arrays import FloatArray
from catlab.embedding.inputs.base import Fitting, Input, Surprise, tally
from catlab.embedding.scales import Scale
from catlab.tables.column import Column


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberInput(Input):
    role = "numeric"
    treatment = "Ranked; missing becomes the median"
    noun = "number"

    scale: Scale

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        scale = fitting.preset.scale(column.spread(cls.values(column)))
        return cls(column=column.name, conventions=column.conventions(cls.role), scale=scale)

    @staticmethod
    def values(column: Column) -> FloatArray:
        """The quantity that each of the column's distinct texts stands for."""
        return column.as_numbers.values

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

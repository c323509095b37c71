"""Numbers, and durations as their seconds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.stored import stored
from catlab.table.columns.column import Column, Conventions
from catlab.table.columns.conditions import Conditions, cut_conditions, round_numbers
from catlab.table.columns.judgement import Judgement, is_mostly_read
from catlab.table.columns.kind import (
    Budget,
    Input,
    InputOptions,
    Kind,
    Novelty,
    tally,
    typed_values,
)
from catlab.table.columns.levels import UNKNOWN, Levels
from catlab.table.columns.notes import (
    codes_or_amounts,
    day_numbers,
    marked_numbers,
    mixed_units,
    stray_cells,
)
from catlab.table.columns.number_roles import judge_numbers
from catlab.table.columns.quantity import QuantityKind
from catlab.table.columns.scales import QuantileBins, Scale, nearest
from catlab.table.parsing.dates import format_duration
from catlab.table.parsing.words import are_ticked_boxes, may_be_numbers
from catlab.wording import count, listing, quote


class NumericKind(QuantityKind):
    role = "numeric"
    treatment = "Ranked; missing becomes the median"
    noun = "number"

    def judge(self, column: Column) -> Judgement | None:
        """Numbers may also turn out to be codes, dates or the rows' own numbers."""
        if not may_be_numbers(column.glimpse) or not is_mostly_read(column, self.values(column)):
            return None
        if are_ticked_boxes(column.texts[~column.no_value]):
            return None
        if column.clock:
            return Judgement(self.role, "durations or times of day, in seconds")
        return judge_numbers(column)

    def check(self, column: Column) -> None:
        if not np.isfinite(self.values(column)).any():
            name = quote(column.name)
            raise CatlabError(f"Column {name} holds no numbers, so it cannot be numeric.")

    def conventions(self, column: Column) -> Conventions:
        notation = asdict(column.notation) if column.notation else {}
        return column.conventions(
            thousands=column.as_numbers.thousands, clock=column.clock, **notation
        )

    def notes(self, column: Column) -> Iterator[str]:
        numbers = column.as_numbers
        yield from stray_cells(column, np.isnan(numbers.values), "is numeric")
        yield from marked_numbers(column)
        yield from mixed_units(column)
        if text := numbers.guessed:
            mark = "," if "," in text else "."
            if mark == "," or numbers.thousands != ",":
                reading = "groups thousands" if mark == numbers.thousands else "is the decimal mark"
                yield (
                    f"In column {quote(column.name)}, {quote(text)} can be read two ways. catlab "
                    f'assumes that "{mark}" {reading}. If not, set the decimal mark.'
                )

    def joint_notes(self, columns: list[Column], judged: list[Column]) -> Iterator[str]:
        yield from codes_or_amounts(judged, taken_for="amounts", other_role="categorical")
        yield from (note for column in judged for note in day_numbers(column))
        if infinite := [column for column in columns if np.isinf(self.values(column)).any()]:
            cells = sum(int(np.isinf(column.numbers()).sum()) for column in infinite)
            names = listing(quote(column.name) for column in infinite)
            yield (
                f"inf occurs in {count(cells, 'cell')} of {names}. "
                "The standard preset ranks it beyond every other value; classic sets it to 0."
            )

    def typed(self, column: Column) -> pd.Series:
        return typed_values(column, None if column.clock else column.numbers())

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        return NumberInput.fit(column, options, budget)

    def conditions(self, column: Column) -> Conditions:
        spellings = _round_durations if column.clock else round_numbers
        return cut_conditions(column.numbers(), spellings, cut_is_above=False)


KIND = NumericKind()


@stored("numeric", quantiles="ladder")
@dataclass(frozen=True, eq=False, kw_only=True)
class NumberInput(Input):
    kind: ClassVar[Kind] = KIND

    scale: Scale
    quantiles: QuantileBins | None = None  # None if none were saved, or the column had no value
    binned: bool = False  # whether the model also takes the number's bin, as a code
    blank_share: float = 0.0  # of the rows, if blanks have a bin of their own after the others

    def __post_init__(self) -> None:
        if self.binned and not self.quantiles:
            raise ValueError("a binned number needs its bins")

    @classmethod
    def fit(cls, column: Column, options: InputOptions, budget: Budget) -> Self:
        numbers = cls.kind.quantity(column)
        quantiles = QuantileBins.fit(column.texts, cls.kind.values(column), column.counts)
        binned = options.bins_numbers and quantiles is not None
        bins_blanks = binned and not options.blank_is_unknown
        return cls(
            column=column.name,
            conventions=cls.kind.conventions(column),
            scale=options.scale(numbers),
            quantiles=quantiles,
            binned=binned,
            blank_share=float(np.isnan(numbers).mean()) if bins_blanks else 0.0,
        )

    @property
    def categories(self) -> list[Levels]:
        return self._bin_levels

    @cached_property
    def _bin_levels(self) -> list[Levels]:
        shares = self.bin_shares.tolist() if self.binned else []
        return [Levels(list(map(str, range(len(shares)))), shares)] if shares else []

    @cached_property
    def bin_shares(self) -> FloatArray:
        assert self.quantiles
        shares = self.quantiles.bin_shares * (1 - self.blank_share)
        return np.append(shares, self.blank_share) if self.blank_share else shares

    @property
    def blank_bin(self) -> int:
        return len(self.bin_shares) - 1 if self.blank_share else UNKNOWN

    @cached_property
    def scaled_values(self) -> FloatArray:
        return self.scale.apply(np.array(self.quantiles.values if self.quantiles else []))

    @property
    def variance(self) -> float:
        """Of the scaled number over the training rows."""
        if not self.quantiles:
            return 0.0
        mean = self.scaled_values @ self.quantiles.shares
        return float((self.scaled_values - mean) ** 2 @ self.quantiles.shares)

    def nearest_values(self, column: Column) -> IntArray:
        """For each row, the position of the nearest of the bins' values, or UNKNOWN."""
        assert self.quantiles
        values = np.append(self.kind.values(column), np.nan)
        positions = nearest(np.array(self.quantiles.values), values)
        return np.where(np.isnan(values), UNKNOWN, positions)[column.cells.codes]

    def bins(self, column: Column) -> IntArray:
        assert self.quantiles
        return np.append(self.quantiles.bins, self.blank_bin)[self.nearest_values(column)]

    def codes(self, column: Column) -> list[IntArray]:
        return [self.bins(column)] if self.binned else []

    @property
    def n_numbers(self) -> int:
        return 1

    def numbers(self, column: Column) -> FloatArray:
        return self.scale.apply(np.append(self.kind.values(column), np.nan))[
            column.cells.codes, None
        ]

    @property
    def usual_numbers(self) -> FloatArray:
        return np.array([self.scale.fill])

    def novelties(self, column: Column) -> list[Novelty]:
        report, values = tally(self.column, column.texts, column.counts), self.kind.values(column)
        beyond = (values < self.scale.knots[0]) | (values > self.scale.knots[-1])
        return report(
            self.kind.unreadable(column), f"an unreadable {self.kind.noun}", "Counted as missing"
        ) + report(
            beyond & np.isfinite(values),
            f"a {self.kind.noun} beyond the range of training",
            "Counted as the nearest end of that range",
            is_news=False,
        )


def _round_durations(value: float) -> Iterator[tuple[float, str]]:
    for cut in (float(np.ceil(value)), round(value, 9)):
        yield cut, format_duration(cut)

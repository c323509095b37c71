"""One column of text, and its three readings: as levels, as numbers and as dates."""

from functools import cached_property

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.tables.cells import relabel
from catlab.tables.dates import Dates, parse_dates
from catlab.tables.numbers import Numbers, means_no_value, parse_numbers

WHOLE_WITH_POINT = r"^(-?(?:0|[1-9]\d*))(?:\.0+|,00?)$"


def plain_levels(texts: pd.Index) -> pd.Index:
    """Write 1.0 as 1, and leave every other text as it is."""
    return texts.str.replace(WHOLE_WITH_POINT, r"\1", regex=True)


class Column:
    """Each reading is worked out once, from the distinct texts, and then spread over the rows."""

    def __init__(self, cells: pd.Series, thousands: str = ",", certain: bool = False) -> None:
        self.name = str(cells.name)
        self.cells: pd.Categorical = cells.array
        self.texts: pd.Index = cells.cat.categories
        self.lines: pd.Index = cells.index
        self._thousands = thousands
        self._certain = certain

    @cached_property
    def counts(self) -> IntArray:
        """How many rows hold each of `texts`."""
        return np.bincount(self.cells.codes + np.intp(1), minlength=len(self.texts) + 1)[1:]

    @cached_property
    def no_value(self) -> BoolArray:
        return means_no_value(self.texts)

    @cached_property
    def as_numbers(self) -> Numbers:
        return parse_numbers(self.texts, self._thousands, self._certain)

    @cached_property
    def as_dates(self) -> Dates:
        return parse_dates(self.texts)

    @cached_property
    def levels(self) -> pd.Categorical:
        """1 and 1.0 are one level; 007 and 7 are two.

        Blank and "?" are missing. NA, null and the like are missing only among numeric codes.
        """
        labels = plain_levels(self.texts)
        is_number = np.asarray(labels.str.fullmatch(r"-?[\d.,]+"))
        among_numbers = is_number.any() and (is_number | self.no_value).all()
        return relabel(self.cells, labels.where(is_number if among_numbers else labels != "?"))

    def numbers(self, thousands: str | None = None) -> FloatArray:
        """One float per row. `thousands` overrides the file's habit, not the column's evidence."""
        if thousands is None or self._certain:
            return self.spread(self.as_numbers.values)
        return self.spread(parse_numbers(self.texts, thousands).values)

    def seconds(self, day_first: bool = True) -> FloatArray:
        """One moment per row. `day_first` is used only where the column does not show its order."""
        dates = self.as_dates if day_first else parse_dates(self.texts, day_first)
        return self.spread(dates.seconds)

    def spread(self, per_text: FloatArray) -> FloatArray:
        return np.append(per_text, np.nan)[self.cells.codes]

    def lines_of(self, chosen: BoolArray) -> pd.Index:
        """The lines that hold any of the chosen texts."""
        return self.lines[np.append(chosen, False)[self.cells.codes]]

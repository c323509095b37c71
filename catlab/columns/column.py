"""One column of text, and its readings: as levels, numbers, dates and tags."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.columns.conventions import ALWAYS_MISSING, NUMERIC_CODE, Conventions
from catlab.parsing.cell_text import other_spellings
from catlab.parsing.dates import Dates, parse_dates
from catlab.parsing.durations import clock_of, parse_durations
from catlab.parsing.numbers import NO_VALUE, Numbers, means_no_value, parse_numbers, plain_numbers
from catlab.parsing.shapes import shaped
from catlab.parsing.tags import Tags, separator_of, split_tags

GLIMPSE_ROWS = 500
WHOLE_WITH_POINT = re.compile(r"^(-?(?:0|[1-9][0-9]*))(?:\.0+|,00?)$")


def plain_levels(texts: pd.Index) -> pd.Index:
    """Write 1.0 as 1, and leave every other text as it is."""
    return texts.str.replace(WHOLE_WITH_POINT.pattern, r"\1", regex=True)


def relabel(column: pd.Categorical, labels: pd.Index) -> pd.Categorical:
    """Give each level a new label. Equal labels merge, and a missing label means missing."""
    codes, levels = pd.factorize(labels)
    return pd.Categorical.from_codes(np.append(codes, -1)[column.codes], levels, validate=False)


class Column:
    """Each reading is worked out once, from the distinct texts, and then spread over the rows.

    The cells settle their own conventions, unless `read_by` has fixed them.
    """

    def __init__(
        self,
        cells: pd.Series,
        thousands: str = ",",
        certain: bool = False,
        *,
        fixed: Conventions | None = None,
        merges: Mapping[str, str] | None = None,
    ) -> None:
        self.name = str(cells.name)
        self.cells: pd.Categorical = cells.array
        self.texts: pd.Index = self.cells.categories
        self.lines: pd.Index = cells.index
        self.merges = dict(fixed.merges if fixed else merges or {})
        self._series = cells
        self._thousands = thousands  # the file's habit
        self._certain = certain  # the user chose the decimal mark, or the cells came as numbers
        self._fixed = fixed

    def conventions(self, **settled: Any) -> Conventions:
        """How the levels are read, with whatever else the column's kind has `settled`."""
        return self._fixed or Conventions(self._missing, merges=self.merges, **settled)

    def read_by(self, conventions: Conventions) -> "Column":
        """The same cells, each read as it would have been in the column that settled these."""
        return Column(self._series, self._thousands, self._certain, fixed=conventions)

    def merged(self, merges: Mapping[str, str]) -> "Column":
        """The same cells, with each of these levels counting as another."""
        fixed = self._fixed and replace(self._fixed, merges=dict(merges))
        return Column(self._series, self._thousands, self._certain, fixed=fixed, merges=merges)

    def spelt_as(self, levels: Iterable[str]) -> "Column":
        """The same values, with each written as these fitted levels write it."""
        known = [*levels, *self.merges]
        if set(known).issuperset(self.texts.tolist()):
            return self
        spellings = other_spellings(known, are_numbers=self._certain)
        if not self.texts.isin(spellings).any():
            return self
        texts = pd.Index([spellings.get(text, text) for text in self.texts], dtype="str")
        return self.holding(pd.Series(relabel(self.cells, texts), self.lines, name=self.name))

    def renamed(self, name: str) -> "Column":
        return self.holding(self._series.rename(name))

    def holding(self, cells: pd.Series) -> "Column":
        """Other cells from the same source."""
        return Column(cells, self._thousands, self._certain, fixed=self._fixed, merges=self.merges)

    @cached_property
    def counts(self) -> IntArray:
        """How many rows hold each of `texts`."""
        return np.bincount(self.cells.codes + np.intp(1), minlength=len(self.texts) + 1)[1:]

    @cached_property
    def glimpse(self) -> pd.Index:
        """The distinct texts in a sample of rows."""
        if len(self.texts) <= 50:
            return self.texts
        codes = self.cells.codes[sample_rows(len(self.cells), GLIMPSE_ROWS)]
        codes = pd.unique(codes[codes >= 0])
        return self.texts[codes] if len(codes) else self.texts

    @cached_property
    def no_value(self) -> BoolArray:
        return means_no_value(self.texts)

    @cached_property
    def levels(self) -> pd.Categorical:
        """1 and 1.0 are one level; 007 and 7 are two. A text column is read this way too."""
        texts, missing = self.texts.tolist(), set(self._missing)
        plain = (whole[1] if (whole := WHOLE_WITH_POINT.match(text)) else text for text in texts)
        labels = [
            None if text.lower() in missing else self.merges.get(text, text) for text in plain
        ]
        return self.cells if labels == texts else relabel(self.cells, pd.Index(labels, dtype="str"))

    @cached_property
    def _missing(self) -> list[str]:
        """NA, null and the like are missing only among numeric codes."""
        if self._fixed:
            return self._fixed.missing
        filled = self.texts[~self.no_value]
        among_codes = len(filled) and filled.str.fullmatch(NUMERIC_CODE.pattern).all()
        return sorted(NO_VALUE) if among_codes else ALWAYS_MISSING.copy()

    @cached_property
    def clock(self) -> str:
        """What the 12 in 12:30 counts, if most cells are durations or times of day; else ""."""
        if self._fixed:
            return self._fixed.clock
        if self._plain is not None:
            return ""
        timed = shaped(self.texts, r"-?\d+(?::\d\d| day).*")
        is_timed = timed.any() and timed.sum() > (~timed & ~self.no_value).sum()
        return clock_of(self.texts) if is_timed else ""

    @cached_property
    def _plain(self) -> FloatArray | None:
        return plain_numbers(self.texts)

    @cached_property
    def as_numbers(self) -> Numbers:
        if self.clock:
            return Numbers(parse_durations(self.texts, self.clock), self._thousands)
        if self._fixed and not self._certain:
            return parse_numbers(self.texts, self._fixed.thousands, certain=True)
        if self._thousands == "," and self._plain is not None:
            return Numbers(self._plain, ",")
        return parse_numbers(self.texts, self._thousands, self._certain)

    @cached_property
    def as_dates(self) -> Dates:
        if self._fixed:
            return parse_dates(self.texts, self._fixed.day_first, self._fixed.date_unit)
        return parse_dates(self.texts)

    @cached_property
    def tag_separator(self) -> str:
        return self._fixed.tag_separator if self._fixed else separator_of(self.texts)

    @cached_property
    def tags(self) -> Tags:
        return split_tags(self.levels, self.tag_separator)

    def numbers(self) -> FloatArray:
        """One float per row; seconds for a duration."""
        return self.spread(self.as_numbers.values)

    def seconds(self) -> FloatArray:
        """One moment per row, in seconds since 1970."""
        return self.spread(self.as_dates.seconds)

    def spread(self, per_text: FloatArray) -> FloatArray:
        return np.append(per_text, np.nan)[self.cells.codes]

    def lines_of(self, chosen: BoolArray) -> pd.Index:
        """The lines that hold any of the chosen texts."""
        return self.lines[np.append(chosen, False)[self.cells.codes]]

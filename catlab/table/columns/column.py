"""One column of text: its readings as levels, numbers, dates and tags, and what settles them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.errors import CatlabError
from catlab.table.parsing.cell_text import other_spellings
from catlab.table.parsing.dates import (
    CLOCKS,
    DATE_UNITS,
    HALF_A_CENTURY,
    Dates,
    clock_of,
    last_year_of,
    parse_dates,
    parse_durations,
)
from catlab.table.parsing.numbers import (
    NO_VALUE,
    Numbers,
    means_no_value,
    parse_numbers,
    plain_numbers,
)
from catlab.table.parsing.patterns import shaped
from catlab.table.parsing.tags import TAG_SEPARATORS, Tags, separator_of, split_tags
from catlab.table.parsing.units import Marks, Notation
from catlab.table.parsing.words import are_decimal_codes, name_words
from catlab.wording import quote

NUMERIC_CODE = re.compile(r"-?[0-9.,]+")
ALWAYS_MISSING = ["?", r"\n"]  # in lower case: \N is how databases dump a null

GLIMPSE_ROWS = 500
WHOLE_WITH_POINT = re.compile(r"^(-?(?:0|[1-9][0-9]*))(?:\.0+|,00?)$")
WIDE, INVISIBLE = (
    re.compile("[\uff00-\uffee]+"),
    re.compile("[\0\xad\u200b\u200e\u200f\u2060\ufeff]"),
)
UNTIDY = r".*(?:[^ \PZ]|[\t\0]|  |[\x{ff00}-\x{ffee}]|\p{Cf}).*"
BOOLEANS = ["true", "false"]
# A column of these names holds years of two digits that are all past, or mostly to come.
PAST_WORDS = {"birth", "birthday", "birthdate", "born", "dob", "naissance", "geburtsdatum"}
FUTURE_WORDS = {"due", "expiry", "expires", "expiration", "maturity", "deadline", "until"}


@dataclass(frozen=True)
class Conventions:
    """With these fixed, a cell reads the same whichever other cells come with it.

    Each default leaves the cell as it is written, or as pandas would read it.
    """

    missing: list[str] = field(default_factory=ALWAYS_MISSING.copy)  # lower case fits any case
    thousands: str = ","  # the mark that groups thousands in 1,234 or 1.234; "" for neither
    clock: str = ""  # for durations, what the 12 in 12:30 counts; "" for plain numbers
    unit: str | None = None  # that a number may have; with None, not even a bound or a flag
    multiples: bool = False  # whether 12k is 12,000
    day_first: bool = True
    last_year: int = 0  # the latest that two digits stand for; with 0, they are the nearest year
    local_time: bool = False  # whether a date's hour and day are those of its own zone, or of UTC
    date_unit: str = ""  # what a date that is a plain number counts; "" if there were none
    tag_separator: str = "|"
    tidy: bool = False  # whether unusual spaces and full-width letters count as plain ones
    booleans: list[str] = field(default_factory=list)  # how true and false are spelt, in any case
    keeps_zeros: bool = False  # whether 250, 250.0 and 250.00 are three codes
    merges: dict[str, str] = field(default_factory=dict)  # a level, and the one it counts as

    def __post_init__(self) -> None:
        for value, allowed in [
            (self.thousands, (",", ".", "")),
            (self.clock, (*CLOCKS, "")),
            (self.date_unit, (*DATE_UNITS, "")),
            (self.tag_separator, TAG_SEPARATORS),
        ]:
            if value not in allowed:
                raise CatlabError(f"{quote(value)} is not a way to read a column.")


def plain_levels(texts: pd.Index) -> pd.Index:
    """Write 1.0 as 1, and leave every other text as it is."""
    return texts.str.replace(WHOLE_WITH_POINT.pattern, r"\1", regex=True)


def tidied(text: str) -> str:
    """With plain spaces and letters. Unlike Unicode's own folding, this keeps m² and ½."""
    narrow = WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), INVISIBLE.sub("", text))
    return re.sub(r"[^\S\r\n]+", " ", narrow).strip()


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
        nulls: Iterable[str] = (),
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
        self._nulls = list(nulls)  # the words for no value that the file's numbers show
        self._fixed = fixed

    def conventions(self, **settled: Any) -> Conventions:
        """How the levels are read, with whatever else the column's kind has `settled`."""
        return self._fixed or Conventions(
            self._missing,
            tidy=True,
            booleans=self._booleans,
            keeps_zeros=self.has_decimal_codes,
            merges=self.merges,
            **settled,
        )

    def read_by(self, conventions: Conventions) -> "Column":
        """The same cells, each read as it would have been in the column that settled these."""
        return self._like(self._series, conventions, {})

    def merged(self, merges: Mapping[str, str]) -> "Column":
        """The same cells, with each of these levels counting as another."""
        fixed = self._fixed and replace(self._fixed, merges=dict(merges))
        return self._like(self._series, fixed, merges)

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
        return self._like(cells, self._fixed, self.merges)

    def _like(
        self, cells: pd.Series, fixed: Conventions | None, merges: Mapping[str, str]
    ) -> "Column":
        habits = self._thousands, self._certain
        return Column(cells, *habits, nulls=self._nulls, fixed=fixed, merges=merges)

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
        rules, texts = self.conventions(), self.texts.tolist()
        labels = self._spelt_plainly(self.texts, rules)
        merges = {}
        if self.merges:
            pairs = (pd.Index([*each], dtype="str") for each in (self.merges, self.merges.values()))
            merges = dict(zip(*(self._spelt_plainly(each, rules) for each in pairs), strict=True))
        missing = {"", *rules.missing}
        names = [
            None if text in missing or text.lower() in missing else merges.get(text, text)
            for text in labels
        ]
        return self.cells if names == texts else relabel(self.cells, pd.Index(names, dtype="str"))

    @staticmethod
    def _spelt_plainly(texts: pd.Index, rules: Conventions) -> list[str]:
        labels: list[str] = texts.tolist()
        for at in np.flatnonzero(shaped(texts, UNTIDY)) if rules.tidy else ():
            labels[at] = tidied(labels[at])
        if booleans := {each.lower(): each for each in rules.booleans}:
            labels = [booleans.get(text.lower(), text) for text in labels]
        if rules.keeps_zeros:
            return labels
        return [whole[1] if (whole := WHOLE_WITH_POINT.match(text)) else text for text in labels]

    @cached_property
    def _missing(self) -> list[str]:
        """NA, null and the like are missing among numeric codes, or if the file shows it."""
        filled = self.glimpse[~means_no_value(self.glimpse)]
        if shaped(filled, NUMERIC_CODE.pattern).all():
            filled = self.texts[~self.no_value]
        among_codes = len(filled) and shaped(filled, NUMERIC_CODE.pattern).all()
        return sorted(NO_VALUE) if among_codes else [*ALWAYS_MISSING, *self._nulls]

    @cached_property
    def _booleans(self) -> list[str]:
        """The commonest spelling of each. One that is absent takes the other's case."""
        found = np.flatnonzero(shaped(self.texts, "(?i:true|false)"))
        if not len(found):
            return []
        commonest = self.texts[found[self.counts[found].argmax()]]
        case = str.upper if commonest.isupper() else str.lower if commonest.islower() else str.title
        return list(map(case, BOOLEANS))

    @cached_property
    def has_decimal_codes(self) -> bool:
        if not shaped(self.glimpse, r"[A-Z]?\d+\.\d+").any():
            return False
        return are_decimal_codes(self.texts[~self.no_value], self.counts[~self.no_value], self.name)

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
    def marks(self) -> Marks:
        return Marks.of(self.texts)

    @cached_property
    def notation(self) -> Notation | None:
        if self._fixed:
            unit = self._fixed.unit
            return None if unit is None else Notation(unit, self._fixed.multiples)
        if self.clock or self._plain is not None:
            return Notation()
        return self.marks.notation(self.counts * ~self.no_value)

    @cached_property
    def as_numbers(self) -> Numbers:
        if self.clock or self._plain is not None or self.notation is None:
            return self.bare_numbers
        texts, factors = self.marks.read(self.notation)
        if texts.equals(self.texts):
            return self.bare_numbers
        numbers = self._parse(texts)
        scaled = np.where(factors == 1, numbers.values, np.round(numbers.values * factors, 3))
        return replace(numbers, values=scaled)

    @cached_property
    def bare_numbers(self) -> Numbers:
        """As `as_numbers`, but a cell with a unit, a bound or a flag is no number."""
        if self.clock:
            return Numbers(parse_durations(self.texts, self.clock), self._thousands)
        thousands = self._fixed.thousands if self._fixed else self._thousands
        if thousands == self._thousands == "," and self._plain is not None:
            return Numbers(self._plain, ",")
        return self._parse(self.texts)

    def _parse(self, texts: pd.Index) -> Numbers:
        if self._fixed and not self._certain:
            return parse_numbers(texts, self._fixed.thousands, certain=True)
        return parse_numbers(texts, self._thousands, self._certain)

    @cached_property
    def last_year(self) -> int:
        """The latest year that two digits stand for."""
        if self._fixed:
            return self._fixed.last_year
        words, now = name_words(self.name), datetime.date.today().year
        if words & PAST_WORDS:
            return now
        return now + HALF_A_CENTURY if words & FUTURE_WORDS else last_year_of(self.texts)

    @cached_property
    def as_dates(self) -> Dates:
        if not self._fixed:
            return parse_dates(self.texts, last_year=self.last_year)
        fixed = self._fixed
        dates = parse_dates(self.texts, fixed.day_first, fixed.date_unit, fixed.last_year)
        return dates if fixed.local_time else replace(dates, local=dates.seconds)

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

    def local_seconds(self) -> FloatArray:
        """As `seconds`, by the clock of each row's own zone: for its hour, its day and so on."""
        return self.spread(self.as_dates.local)

    def spread(self, per_text: FloatArray) -> FloatArray:
        return np.append(per_text, np.nan)[self.cells.codes]

    def lines_of(self, chosen: BoolArray) -> pd.Index:
        """The lines that hold any of the chosen texts."""
        return self.lines[np.append(chosen, False)[self.cells.codes]]

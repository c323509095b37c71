"""Dates in the usual spellings, and the parts of a date that a model can use."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.parsing.shapes import shaped

CLOCK = r"(?:[T ,]+\d{1,2}:\d{2}(?::\d{2}(?:\.\d+)?)? ?(?:[AaPp][Mm]|Z|UTC|[-+]\d{2}:?\d{2})?)?"
YEAR_FIRST = r"(?:\d{4}(?:[-/.]\d{1,2}[-/.]\d{1,2}|-\d{2})|(?:19|20)\d{6})" + CLOCK
YEAR_LAST = r"\d{1,2}(?:[-/]\d{1,2}[-/](?:\d{2})?|\.\d{1,2}\.(?:19|20)|\.\d{2}\.)\d{2}" + CLOCK
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
MONTH_NAMED = rf"(?:\d{{1,2}}[- ]{MONTH}|{MONTH}(?: \d{{1,2}})?)[-, ]+(?:\d{{2}}){{1,2}}" + CLOCK

# Days in a spreadsheet, and Unix seconds and milliseconds: seconds per unit, and the count in 1970.
COUNTED = {r"[2-5]\d{4}(?:\.\d+)?": (86_400, 25_569), r"1\d{9}": (1, 0), r"1\d{12}": (0.001, 0)}
# Once a column is known to count in a unit, its numbers may be from 1973 to 2096.
DATE_UNITS = {
    "seconds": (r"(?:[1-9]|[1-3]\d)\d{8}(?:\.\d+)?", 1.0),
    "milliseconds": (r"(?:[1-9]|[1-3]\d)\d{11}(?:\.0+)?", 0.001),
}


@dataclass(frozen=True)
class Dates:
    seconds: FloatArray  # since 1970, in UTC where a zone is given; NaN where a text is no date
    day_first: bool
    unit: str  # one of DATE_UNITS, or "" if no text is a Unix time
    guessed: str | None = None  # a text that reads two ways, when nothing settled which


def parse_dates(texts: pd.Index, day_first: bool | None = None, unit: str | None = None) -> Dates:
    """Read a column's distinct texts. They settle `day_first` and `unit`, if those are None."""
    seconds = np.full(len(texts), np.nan)
    fits = shaped(texts, YEAR_FIRST)
    seconds[fits] = _seconds(texts[fits], "ISO8601")
    rest = np.isnan(seconds) & (fits | shaped(texts, MONTH_NAMED))
    seconds[rest] = _seconds(texts[rest], "mixed")

    unit = _unit_of(texts) if unit is None else unit
    counted = COUNTED | ({DATE_UNITS[unit][0]: (DATE_UNITS[unit][1], 0)} if unit else {})
    for pattern, (length, zero) in counted.items():
        fits = shaped(texts, pattern)
        seconds[fits] = (texts[fits].astype(float) - zero) * length

    fits = shaped(texts, YEAR_LAST)
    guessed = None
    if fits.any():
        parts = texts[fits].str.extract(r"(\d+)\D(\d+)").astype(int).to_numpy()
        if day_first is None:  # a day above 12 shows the order
            first_is_day, second_is_day = (parts > 12).sum(axis=0)
            day_first = bool(first_is_day >= second_is_day)
            if not first_is_day + second_is_day and (differ := parts[:, 0] != parts[:, 1]).any():
                guessed = texts[fits][differ][0]
        fits[fits] = parts[:, int(day_first)] <= 12  # never read some rows the other way round
        seconds[fits] = _seconds(texts[fits], "mixed", day_first)
    return Dates(seconds, day_first is not False, unit, guessed)


def date_part(seconds: FloatArray, part: str) -> pd.Categorical:
    """The "month", "weekday" or "hour" of each moment, as text levels."""
    moments = pd.to_datetime(np.floor(seconds), unit="s")
    codes, distinct = pd.factorize(getattr(moments, "day_of_week" if part == "weekday" else part))
    return pd.Categorical.from_codes(codes, distinct.astype(int).astype("str"))


def _unit_of(texts: pd.Index) -> str:
    fitting = {unit: shaped(texts, shape).sum() for unit, (shape, _) in DATE_UNITS.items()}
    return max(fitting, key=fitting.__getitem__) if any(fitting.values()) else ""


def _seconds(texts: pd.Index, spelling: str, day_first: bool = False) -> FloatArray:
    # One text with nanoseconds would narrow the range of years for all the others.
    texts = texts.str.replace(r"(:\d\d\.\d{6})\d+", r"\1", regex=True)
    moments = pd.to_datetime(texts, format=spelling, dayfirst=day_first, errors="coerce", utc=True)
    epoch = pd.Timestamp(0, unit="s", tz="UTC")
    return np.asarray((moments - epoch).total_seconds(), dtype=float)

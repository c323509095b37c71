"""Dates and durations in the usual spellings, and the parts of a date that a model can use."""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catlab.arrays import FloatArray, IntArray
from catlab.table.parsing.patterns import replaced, shaped

OFFSET = r"([-+])(\d{1,2}?):?(\d\d)?"  # -07:00, +0530, +2
ZONE = rf"Z|(?:UTC|GMT)?{OFFSET}|UTC|[A-Z]{{2,3}}T"
TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
CLOCK = rf"(?:[T ,]+{TIME} ?(?:{ZONE})?)?"
YEAR_FIRST = r"(?:\d{4}(?:[-/.]\d{1,2}[-/.]\d{1,2}|-\d{2})|(?:19|20)\d{6})" + CLOCK
YEAR_LAST = r"\d{1,2}(?:[-/]\d{1,2}[-/](?:\d{2})?|\.\d{1,2}\.(?:19|20)|\.\d{2}\.)\d{2}" + CLOCK
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
MONTH_NAMED = rf"(?:\d{{1,2}}[- ]{MONTH}|{MONTH}(?: \d{{1,2}})?)[-, ]+(?:\d{{2}}){{1,2}}" + CLOCK
SHORT_YEAR = (
    rf"(\d\d?[-/.]\d\d?[-/.]|(?:\d\d?[- ]{MONTH}|{MONTH} \d\d?)[-, ]+|{MONTH}-)(\d\d)({CLOCK})"
)
# What a date is respelt as before it is read. A period stands for its first day.
RESPELLINGS = [
    (r"[\xa0\x{202f}]", " "),
    (r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ", ""),
    (r"(\d)(?:st|nd|rd|th)([ ,])", r"\1\2"),
    (r"(?i)([ap])\. ?m\.", r"\1m"),
    (r"^(\d{4})[- ]?M(\d\d)$", r"\1-\2"),
    (r"(?i)^(?:(Q)([1-4])|([1-4])(Q))[-/ ]?(\d{4})$", r"\5-\1\4\2\3"),
    *((rf"(?i)^(\d{{4}})[-/ ]?Q0?{n + 1}$", rf"\1-{3 * n + 1:02}") for n in range(4)),
    *((rf"^(\d{{4}})[- ][HS]{n + 1}$", rf"\1-{6 * n + 1:02}") for n in range(2)),
]
WEEK = r"\d{4}-W\d\d"

# Days in a spreadsheet, and Unix seconds and milliseconds: seconds per unit, and the count in 1970.
COUNTED = {r"[2-5]\d{4}(?:\.\d+)?": (86_400, 25_569), r"1\d{9}": (1, 0), r"1\d{12}": (0.001, 0)}
# Once a column is known to count in a unit, its numbers may be from 1973 to 2096.
DATE_UNITS = {
    "seconds": (r"(?:[1-9]|[1-3]\d)\d{8}(?:\.\d+)?", 1.0),
    "milliseconds": (r"(?:[1-9]|[1-3]\d)\d{11}(?:\.0+)?", 0.001),
}
SOON, HALF_A_CENTURY = 10, 49  # years from now

CLOCKS = {"hours": 60, "minutes": 1}  # seconds in the 30 of 12:30, by what the 12 counts
DURATION = (
    r"^(?:(?P<days>-?\d{1,6}) days?,? \+?)?(?P<minus>-?)(?:(?P<hours>\d{1,6}):)??"
    r"(?P<sixties>\d{1,6}):(?P<ones>[0-5]\d(?:\.\d+)?)(?: ?(?P<half>[AaPp])[Mm])?$"
)
WHOLE_DAYS = r"^(-?\d{1,6} days?)$"


@dataclass(frozen=True)
class Dates:
    seconds: FloatArray  # since 1970, in UTC where a zone is given; NaN where a text is no date
    local: FloatArray  # the same by the clock on the wall, whatever the zone
    day_first: bool
    unit: str  # one of DATE_UNITS, or "" if no text is a Unix time
    guessed: str | None = None  # a text that reads two ways, when nothing settled which


def parse_dates(
    texts: pd.Index, day_first: bool | None = None, unit: str | None = None, last_year: int = 0
) -> Dates:
    """Read a column's distinct texts. They settle `day_first` and `unit`, if those are None.

    A year of two digits is read as the latest one up to `last_year`, or else as the nearest one.
    """
    texts = _with_centuries(respelt(texts), last_year)
    offsets = _offsets(texts)
    plain = replaced(texts, rf"({TIME}) ?(?:{ZONE})$", r"\1")

    local = np.full(len(texts), np.nan)
    fits = shaped(texts, YEAR_FIRST)
    local[fits] = _seconds(plain[fits], "ISO8601")
    rest = np.isnan(local) & (fits | shaped(texts, MONTH_NAMED))
    local[rest] = _seconds(plain[rest], "mixed")
    fits = shaped(texts, WEEK)
    local[fits] = _seconds(texts[fits] + "-1", "%G-W%V-%u")

    unit = _unit_of(texts) if unit is None else unit
    counted = COUNTED | ({DATE_UNITS[unit][0]: (DATE_UNITS[unit][1], 0)} if unit else {})
    for pattern, (length, zero) in counted.items():
        fits = shaped(texts, pattern)
        local[fits] = (texts[fits].astype(float) - zero) * length

    fits = shaped(texts, YEAR_LAST)
    guessed = None
    if fits.any():
        parts = texts[fits].str.extract(r"(\d+)\D(\d+)\D(\d+)").astype(int).to_numpy()
        if day_first is None:
            day_first, is_sure = _day_comes_first(*parts.T)
            guessed = None if is_sure else texts[fits][parts[:, 0] != parts[:, 1]][0]
        fits[fits] = parts[:, int(day_first)] <= 12  # never read some rows the other way round
        local[fits] = _seconds(plain[fits], "mixed", day_first)
    return Dates(local - offsets, local, day_first is not False, unit, guessed)


def respelt(texts: pd.Index) -> pd.Index:
    """2000-Q2 as 2000-04, and "Thu, March 14th, 2024" as "March 14, 2024"."""
    if not shaped(texts, r"[-\d/.:T Z+]*").all():
        for pattern, replacement in RESPELLINGS:
            texts = replaced(texts, pattern, replacement)
    return texts


def last_year_of(texts: pd.Index) -> int:
    """The latest year that two digits can stand for in this column.

    A date may lie a few years ahead. Years that would lie further show that the column reaches
    back into the last century, and then all of it is past.
    """
    now = datetime.date.today().year
    ahead = (short_years(texts) - now) % 100
    return now if ((ahead > SOON) & (ahead <= HALF_A_CENTURY)).any() else now + SOON


def short_years(texts: pd.Index) -> FloatArray:
    """The year of each date that has only two digits for it; NaN for the other texts."""
    years = np.full(len(texts), np.nan)
    fits = shaped(texts, SHORT_YEAR)
    years[fits] = replaced(texts[fits], f"^{SHORT_YEAR}$", r"\2").astype(float)
    return years


def date_part(seconds: FloatArray, part: str) -> pd.Categorical:
    """The "month", "weekday" or "hour" of each moment, as text levels."""
    moments = pd.to_datetime(np.floor(seconds), unit="s")
    codes, distinct = pd.factorize(getattr(moments, "day_of_week" if part == "weekday" else part))
    return pd.Categorical.from_codes(codes, distinct.astype(int).astype("str"))


def _with_centuries(texts: pd.Index, last_year: int) -> pd.Index:
    years = short_years(texts)
    if not last_year or np.isnan(years).all():
        return texts
    for century in last_year // 100, last_year // 100 - 1:
        is_in_it = (last_year - (last_year - years) % 100) // 100 == century
        texts = texts.where(~is_in_it, replaced(texts, f"^{SHORT_YEAR}$", rf"\1{century}\2\3"))
    return texts


def _offsets(texts: pd.Index) -> FloatArray:
    """How many seconds each text's zone is ahead of UTC. A zone with only a name counts as 0."""
    offsets = np.zeros(len(texts))
    fits = shaped(texts, rf".*{TIME} ?(?:UTC|GMT)?{OFFSET}")
    codes, zones = pd.factorize(replaced(texts[fits], r".*([-+])", r"\1"))
    sign, hours, minutes = zones.str.extract(f"^{OFFSET}$").fillna("0").T.to_numpy()
    ahead = np.where(sign == "-", -60, 60) * (60 * hours.astype(int) + minutes.astype(int))
    offsets[fits] = ahead[codes]
    return offsets


def _day_comes_first(first: IntArray, second: IntArray, years: IntArray) -> tuple[bool, bool]:
    """The answer, and whether the dates leave no doubt of it.

    A day above 12 shows the order. So do rows a month or a quarter apart, as their day never
    changes. Within one year they could also be a few days of one month, unless that day is the 1st.
    """
    first_is_day, second_is_day = (first > 12).sum(), (second > 12).sum()
    if first_is_day or second_is_day or (first == second).all():
        return bool(first_is_day >= second_is_day), True
    has_years = len(np.unique(years)) > 1
    for day_first, day, month in [(True, first, second), (False, second, first)]:
        if not np.ptp(day) and np.ptp(month) and (has_years or day[0] == 1):
            return day_first, has_years
    return True, False


def _unit_of(texts: pd.Index) -> str:
    fitting = {unit: shaped(texts, shape).sum() for unit, (shape, _) in DATE_UNITS.items()}
    return max(fitting, key=fitting.__getitem__) if any(fitting.values()) else ""


def _seconds(texts: pd.Index, spelling: str, day_first: bool = False) -> FloatArray:
    # One text with nanoseconds would narrow the range of years for all the others.
    texts = texts.str.replace(r"(:\d\d\.\d{6})\d+", r"\1", regex=True)
    moments = pd.to_datetime(texts, format=spelling, dayfirst=day_first, errors="coerce", utc=True)
    epoch = pd.Timestamp(0, unit="s", tz="UTC")
    return np.asarray((moments - epoch).total_seconds(), dtype=float)


def parse_durations(texts: pd.Index, clock: str) -> FloatArray:
    """Seconds for each text, or NaN. `clock` says what the 12 in 12:30 counts."""
    spelt_out = pa.array(
        texts.str.replace(WHOLE_DAYS, r"\1 0:00:00", regex=True).tolist(), pa.string()
    )
    parts = pc.extract_regex(spelt_out, DURATION)
    fits = np.asarray(parts.is_valid())
    found = parts.filter(fits)
    days, hours, sixties, ones = (
        pc.utf8_lpad(found.field(name), 1, "0").cast(pa.float64()).to_numpy()
        for name in ("days", "hours", "sixties", "ones")
    )
    has_hours, is_negative = (
        np.asarray(pc.not_equal(found.field(n), "")) for n in ("hours", "minus")
    )
    half = pc.utf8_lower(found.field("half")).to_numpy(zero_copy_only=False)

    time = (3600 * hours + 60 * sixties + ones) * np.where(has_hours, 1, CLOCKS[clock])
    time = np.where(half == "", time, time % 43_200 + 43_200 * (half == "p"))
    seconds = np.full(len(texts), np.nan)
    seconds[fits] = 86_400 * days + np.where(is_negative, -time, time)
    return seconds


def clock_of(texts: pd.Index) -> str:
    """12:30 is minutes and seconds beside 1:02:03 or 45:10, and else a time of day."""
    is_minutes = shaped(
        texts, r"\d+:\d\d:\d\d(?:\.\d+)?|(?:2[5-9]|[3-9]\d|\d{3,}):\d\d|.*:\d\d\.\d+"
    )
    return "minutes" if is_minutes.any() else "hours"


def format_duration(seconds: float) -> str:
    """As in 1:02:03 or -0:00:01.5, which `parse_durations` reads back."""
    minutes, rest = divmod(round(abs(seconds), 9), 60)
    ones = f"{rest:012.9f}".rstrip("0").removesuffix(".")
    return f"{'-' * (seconds < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{ones}"

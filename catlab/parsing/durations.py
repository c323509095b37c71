"""Durations and times of day, as seconds: 00:29:20, 12:30, 2 days 01:00:00."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catlab.arrays import FloatArray
from catlab.parsing.shapes import shaped

CLOCKS = {"hours": 60, "minutes": 1}  # seconds in the 30 of 12:30, by what the 12 counts
DURATION = (
    r"^(?:(?P<days>-?\d{1,6}) days?,? \+?)?(?P<minus>-?)(?:(?P<hours>\d{1,6}):)??"
    r"(?P<sixties>\d{1,6}):(?P<ones>[0-5]\d(?:\.\d+)?)(?: ?(?P<half>[AaPp])[Mm])?$"
)
WHOLE_DAYS = r"^(-?\d{1,6} days?)$"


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

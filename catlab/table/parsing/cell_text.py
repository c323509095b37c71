"""The text of a value that did not come as text. It depends on that value and on nothing else.

pandas spells a column as a whole: it drops the time if every value is midnight, and writes as many
decimals as the finest value needs. A category would then change its name with the rows beside it.
"""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd

LARGEST_INTEGER = 2.0**64  # a whole float below this may have been an integer before it met a NaN
# Midnight without a zone, and the zeros that end a fraction of a second.
PADDING = r" \+?00:00:00(?:\.0+)?$|(:\d\d)\.0+\b|(:\d\d\.\d*[1-9])0+\b"
MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*")
DURATION = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+:\d\d:\d\d(?:\.\d+)?)")
WITH_EXPONENT = re.compile(r"-?\d(?:\.\d+)?e\+\d\d")
NUMBER = re.compile(r"-0|-?(?:0|[1-9]\d*)\.\d+|-?\d(?:\.\d+)?[eE][-+]\d\d?")


def cell_text(value: object) -> str:
    """Equal numbers, moments or durations get one text. A list or a record is written as JSON."""
    match value:
        case str():
            return str(value)
        case float() | np.floating():
            number = float(value)
            is_integer = number.is_integer() and abs(number) < LARGEST_INTEGER
            return str(int(number) if is_integer else number)
        case Decimal():
            digits = f"{value:f}" if value else "0"
            return digits.rstrip("0").removesuffix(".") if "." in digits else digits
        case datetime.datetime():
            return re.sub(PADDING, r"\1\2", str(value))
        case np.datetime64():
            return cell_text(pd.Timestamp(value))
        case datetime.timedelta() | np.timedelta64():
            with suppress(ValueError, OverflowError):  # months, or more than pandas can count
                return re.sub(PADDING, r"\1\2", str(pd.Timedelta(value)))
        case list() | tuple() | set() | frozenset() | dict() | np.ndarray():
            return json.dumps(_plain(value), ensure_ascii=False)
    return str(value)


def cell_texts(values: pd.Index) -> pd.Index:
    """`cell_text` of each value, with short cuts for the types that can have millions of them."""
    if values.dtype.kind in "iu" or isinstance(values.dtype, pd.StringDtype):
        return pd.Index(values.astype("str"), dtype="str")
    if isinstance(values, pd.DatetimeIndex) and (values.year >= 1000).all():
        return values.astype("str").str.replace(PADDING, r"\1\2", regex=True)
    return pd.Index([cell_text(value) for value in values.tolist()], dtype="str")


def other_spellings(levels: Iterable[str], are_numbers: bool) -> dict[str, str]:
    """For levels that spell a value otherwise than `cell_text` does: its text, and the level.

    Such levels come from a text file, or from a saved model. Unless the cells to
    look up `are_numbers`, 1.10 and 1.1 stay apart, as two versions or two sections must.
    """
    known = dict.fromkeys(levels)
    found: dict[str, str] = {}
    for level in known:
        with suppress(ValueError, OverflowError):  # only shaped like a value
            for text in map(cell_text, _values_spelt(level, are_numbers)):
                if text not in known:
                    found.setdefault(text, level)
    return found


def _values_spelt(text: str, are_numbers: bool) -> Iterator[object]:
    if MOMENT.fullmatch(text):
        yield pd.Timestamp(text)
    elif duration := DURATION.fullmatch(text):
        yield pd.Timedelta(days=int(duration[1] or 0)) + pd.Timedelta(duration[2])
    elif WITH_EXPONENT.fullmatch(text) or (are_numbers and NUMBER.fullmatch(text)):
        yield float(text)
        if "e" not in text:
            yield Decimal(text)
        if abs(float(text)) < LARGEST_INTEGER and str(np.float32(text)) == text:
            yield np.float32(text)


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, set | frozenset):
        return _plain(sorted(value, key=str))
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value if item is not None]
    return value if isinstance(value, str | int | float | None) else str(value)

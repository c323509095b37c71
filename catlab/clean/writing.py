"""Writing a number or a date as the rest of its column is written."""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from catlab.arrays import FloatArray, sample_rows
from catlab.clean.findings import commonest_spellings
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Kind
from catlab.table.columns.scales import nearest
from catlab.table.parsing.dates import COUNTED, format_duration

EXAMPLES = 40
MAX_DECIMALS = 10
AROUND_DIGITS = re.compile(r"-?(\D*).*?(\D*)")  # as in "R$ 12" and "45%"
MARKS = [(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", " "), (".", "'")]
SHORT_YEARS = ["%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y"]  # pandas guesses none

Style = Callable[[float], str]


def write_like(column: Column, kind: Kind, values: FloatArray) -> list[str]:
    """The text of each value. The column must hold at least one value itself.

    A value that it holds keeps its spelling. Others get the style that reproduces the most of its
    cells, or if none does, the text of the nearest value.
    """
    own = kind.values(column)
    held, first = np.unique(np.where(np.isfinite(own), own, np.nan), return_index=True)
    held, first = held[~np.isnan(held)], first[~np.isnan(held)]
    texts, closest = commonest_spellings(column, own)[first], nearest(held, values)
    written: list[str] = texts[closest].tolist()
    if len(new := np.flatnonzero(held[closest] != values)):
        some = sample_rows(len(held), EXAMPLES)
        examples = dict(zip(texts[some].tolist(), held[some].tolist(), strict=True))

        def fit(style: Style) -> float:
            return float(np.mean([style(value) == text for text, value in examples.items()]))

        styles = _date_styles if kind.is_time else _clock_styles if column.clock else _number_styles
        if fit(best := max(styles(examples), key=fit)) >= 0.5:
            for position in new:
                written[position] = best(values[position])
    return written


def decimals_of(values: FloatArray) -> int:
    """How many places these values need."""
    small = values[abs(values) < 2**53]  # any larger float is whole
    return next((n for n in range(MAX_DECIMALS) if (small.round(n) == small).all()), MAX_DECIMALS)


def _number_styles(examples: dict[str, float]) -> Iterator[Style]:
    values, around = np.array([*examples.values()]), AROUND_DIGITS.fullmatch([*examples][-1])
    before, after = around.groups() if around else ("", "")
    needed = decimals_of(values)

    def write(value: float, decimals: int, kept: int, point: str, thousands: str) -> str:
        """With `decimals` places, of which the zeros after the first `kept` are dropped."""
        whole, _, fraction = f"{abs(value):,.{decimals}f}".partition(".")
        fraction = fraction.rstrip("0").ljust(kept, "0")
        digits = whole.replace(",", thousands) + (point + fraction if fraction else "")
        return "-" * bool(round(value, decimals) < 0) + before + digits + after

    places = [(needed, 0), (max(needed, 1), 1), *((n, n) for n in range(needed, needed + 4))]
    for (decimals, kept), (point, thousands) in product(places, MARKS):
        yield partial(write, decimals=decimals, kept=kept, point=point, thousands=thousands)


def _date_styles(examples: dict[str, float]) -> Iterator[Style]:
    with warnings.catch_warnings(action="ignore"):  # that a date cannot have the day first
        guesses = [guess_datetime_format(*each) for each in product(examples, (False, True))]
    for pattern in [*dict.fromkeys(filter(None, guesses)), *SHORT_YEARS]:
        yield from (partial(_moment, pattern=pattern, padded=each) for each in (True, False))
    for length, zero in COUNTED.values():
        yield partial(_counted, length=length, zero=zero)


def _clock_styles(examples: dict[str, float]) -> Iterator[Style]:
    yield format_duration
    for pattern in "%H:%M", "%H:%M:%S", "%M:%S", "%I:%M %p":
        yield from (partial(_moment, pattern=pattern, padded=each) for each in (True, False))


def _moment(seconds: float, pattern: str, padded: bool) -> str:
    text = pd.Timestamp(round(seconds), unit="s").strftime(pattern.replace("%z", "Z"))
    return text if padded else re.sub(r"(?<![\d:])0(?=\d\D)", "", text)


def _counted(seconds: float, length: float, zero: float) -> str:
    return str(round(seconds / length + zero))

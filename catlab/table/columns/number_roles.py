"""Judging a column of numbers: a quantity, a code, a date or the row's number."""

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.table.columns.column import Column
from catlab.table.columns.judgement import (
    CODE_WORDS,
    ENOUGH_ROWS,
    Judgement,
    id_or_category,
    is_mostly_read,
)
from catlab.table.parsing.patterns import shaped
from catlab.table.parsing.words import name_words

COUNT_WORDS = {
    *("count", "n", "num", "total", "size", "amount", "price", "income", "population"),
    *("cost", "salary", "wage", "fee", "rent", "revenue", "quantity", "qty"),
}
DATE_WORDS = {"date", "datum", "datetime", "timestamp"}
MOMENT_WORDS = {"time", "ts", "epoch", "created", "updated", "modified"}  # enough for Unix times
# A column of these names that runs 1, 2, 3 … measures something, as well as numbering the rows.
SCALE_WORDS = {
    *("t", "time", "second", "sec", "minute", "min", "hour", "day", "week", "wk", "month"),
    *("quarter", "year", "yr", "period", "age", "step", "epoch", "round", "rank", "lag", "depth"),
    *("semana", "semaine", "woche", "dia", "jour", "mes", "moi", "monat", "hora", "jahr"),
}
PRICE_ENDINGS = (0, 25, 49, 50, 75, 90, 95, 99)
INDEX_NAMES = ("column_1", "Unnamed: 0", "index")
FEW_CLASSES = 12
PILES = 3  # values that may be far commoner than their neighbours
MANY_VALUES = 50  # enough for the gaps between them to show a pattern


def judge_numbers(column: Column) -> Judgement | None:
    """None if what stands round the numbers makes them names."""
    finite = np.isfinite(column.as_numbers.values)
    values, counts = column.as_numbers.values[finite], column.counts[finite]
    words = name_words(column.name)
    if len(values) == 0:
        return Judgement("ignored", "no finite number")
    named_date = words & DATE_WORDS or (words & MOMENT_WORDS and values.min() >= 1e8)
    if named_date and is_mostly_read(column, column.as_dates.seconds):
        return Judgement("date", "numbers that can be dates, named like a date")
    if not is_mostly_read(column, column.bare_numbers.values):
        is_name = words & CODE_WORDS and not words & COUNT_WORDS
        if is_name or _are_classes(values, counts):
            return None
        return Judgement("numeric", "numbers with a unit, a bound or a flag")
    if column.has_decimal_codes:
        return id_or_category(column, "codes with a decimal point")
    if (values != np.round(values)).any():
        return Judgement("numeric", "numbers with fractions")
    texts = column.texts[finite]
    if not shaped(texts, r"-?\d+(?:[.,]0+)?").all():
        return Judgement("numeric", "amounts")

    if shaped(texts, r"0\d.*").any():
        return id_or_category(column, "digits with leading zeros")
    if shaped(texts, r"\d{16,}").any() and not _are_huge_floats(texts, counts):
        return id_or_category(column, "too many digits for a quantity")
    all_differ = len(values) == len(column.cells)
    counts_rows = all_differ and values.min() in (0, 1) and np.ptp(values) == len(values) - 1
    if (column.name in INDEX_NAMES and counts_rows) or column.name == INDEX_NAMES[1]:
        return Judgement("ignored", "row numbers")
    if words & CODE_WORDS and not words & COUNT_WORDS:
        return id_or_category(column, "whole numbers, named like a code")
    is_in_order = counts_rows and len(values) >= ENOUGH_ROWS and (np.diff(values) == 1).all()
    if is_in_order and not {word.removesuffix("s") for word in words} & SCALE_WORDS:
        return Judgement("id", "numbers the rows")
    if set(values) == {0, 1}:
        return Judgement("categorical", "a flag: 0 or 1")
    if values.min() >= 1500 and values.max() <= 2200:
        return Judgement("numeric", "years")
    is_quantity = words & COUNT_WORDS or _fill_a_scale(values) or _vary_like_sizes(values)
    if not is_quantity and _repeat_like_codes(values, counts):
        return Judgement("categorical", "large whole numbers that repeat like codes")
    return Judgement("numeric", "whole numbers, spread like a quantity")


def may_be_either(column: Column) -> bool:
    """A few large, round numbers with a neutral name can be codes as well as prices."""
    if len(column.texts) > 50 or not any(text[0].isdigit() for text in column.texts):
        return False
    finite = np.isfinite(column.as_numbers.values)
    values, counts = column.as_numbers.values[finite], column.counts[finite]
    return bool(
        1 < len(values) <= counts.sum() / 10
        and finite.mean() > 0.7
        and values.min() >= 1_000
        and values.max() > 2_200
        and (values % 1 == 0).all()
        and max((values % 5 == 0).mean(), _priced(values)) > 0.5
        and (values % 100 == 0).mean() < 0.9
        and not column.clock
        and not name_words(column.name) & (CODE_WORDS | COUNT_WORDS)
    )


def _are_classes(values: FloatArray, counts: IntArray) -> bool:
    """As "<=50K" and ">50K" are, or 0, 1, 2 and "3+": a few whole numbers that repeat."""
    distinct = len(np.unique(values))
    repeat = distinct <= FEW_CLASSES and counts.sum() >= 3 * distinct and (values % 1 == 0).all()
    return bool(distinct < 3 or repeat)


def _are_huge_floats(texts: pd.Index, counts: IntArray) -> bool:
    """Beyond 2**53 every float is whole, whereas few long codes happen to be exact as floats."""
    if len(texts) <= counts.sum() / 2 or not shaped(texts, r"-?\d{1,20}").all():
        return False
    return all(int(text) == float(text) for text in texts) and max(map(int, texts)) > 2**53


def _fill_a_scale(values: FloatArray) -> bool:
    """Whether the distinct values lie close and unbroken in the middle, and thin out at both ends.

    Hours worked do, however many people answer 2,000. Codes are sparse, or come in blocks, or
    run at one density from the first to the last.
    """
    if len(values) < MANY_VALUES:
        return False
    gaps = np.diff(np.sort(values))
    tenth = len(gaps) // 10
    low, middle, high = gaps[:tenth], gaps[tenth:-tenth], gaps[-tenth:]
    is_unbroken = middle.mean() < 8 and middle.max() < 0.1 * middle.sum()
    return bool(is_unbroken and min(low.mean(), high.mean()) > 1.5 * middle.mean())


def _vary_like_sizes(values: FloatArray) -> bool:
    """Whether the distinct values differ in length, with many small ones and a few large ones.

    Populations do, even when each is repeated on all of its city's rows. Codes mostly have one
    length, and those that do not were given out in blocks, so that most gaps are tiny.
    """
    if len(values) < 5 or values.min() < 0:
        return False
    _, of_each_length = np.unique(_digits(values), return_counts=True)
    if of_each_length.max() > 0.75 * len(values) or values.mean() < 1.5 * np.median(values):
        return False
    tenth = len(values) // 10
    gaps = np.diff(np.log1p(np.sort(values)[tenth : len(values) - tenth]))
    return bool(len(values) < MANY_VALUES or np.median(gaps) > 0.4 * gaps.mean())


def _repeat_like_codes(values: FloatArray, counts: IntArray) -> bool:
    """A quantity that is often 41,207 is about as often 41,208. A code need not be.

    Prices and salaries also repeat, but they end in 00 or 99, or are many and rounded.
    """
    rows = counts.sum()
    typical_size = counts[np.abs(values) >= 1_000].sum() > 0.9 * rows
    if not typical_size or _priced(values) > 0.5 or len(values) > 0.6 * rows:
        return False
    step = 1
    if (values % 5 == 0).mean() > 0.5:
        digits = _digits(values)
        if len(values) > rows / 10 or digits.min() < 5 or np.ptp(digits):
            return False
        step = 10
    _, here, next_up = np.intersect1d(values + step, values, return_indices=True)
    if len(values) >= MANY_VALUES:  # a study's last day is common, and makes no code of a day
        counts = np.minimum(counts, np.sort(counts)[-1 - PILES])
    same_pairs = (counts * (counts - 1.0)).sum()
    adjacent_pairs = (counts[here] * counts[next_up].astype(float)).sum()
    return bool(same_pairs > 2 * adjacent_pairs)


def _digits(values: FloatArray) -> FloatArray:
    return np.floor(np.log10(np.abs(values) + 1)) + 1


def _priced(values: FloatArray) -> float:
    """The share of these whole numbers that end as prices do."""
    return float(np.isin(np.abs(values) % 100, PRICE_ENDINGS).mean())

"""Judging what each column is, with the reason in words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.tables import merchants
from catlab.tables.column import Column
from catlab.tables.dates import parse_dates
from catlab.tables.shapes import shaped
from catlab.tables.words import are_bracketed, are_lists, are_records, are_words, may_be_figure

ROLES = ("id", "categorical", "numeric", "date", "tags", "text", "ignored")
INPUT_ROLES = ("categorical", "numeric", "date", "tags", "text")

ID_WORDS = {"id", "uuid", "guid", "key"}
CODE_WORDS = ID_WORDS | {
    *("code", "codigo", "zip", "zipcode", "postcode", "cep", "sku", "isbn", "phone", "numero"),
    *("category", "type", "class", "group", "region"),
}
COUNT_WORDS = {
    *("count", "n", "num", "total", "size", "amount", "price", "income", "population"),
    *("cost", "salary", "wage", "fee", "rent", "revenue", "quantity", "qty"),
}
DATE_WORDS = {"date", "datum", "datetime", "timestamp"}
MOMENT_WORDS = {"time", "ts", "epoch", "created", "updated", "modified"}  # enough for Unix times
PRICE_ENDINGS = (0, 25, 49, 50, 75, 90, 95, 99)
LIST_MARK = re.compile(r"[|;,[{]")
GLIMPSE_ROWS = 500
INDEX_NAMES = ("column_1", "Unnamed: 0", "index")
ENOUGH_ROWS = 20  # in a smaller table, any column's values may all differ by chance


class Judgement(NamedTuple):
    role: str
    reason: str

    @classmethod
    def chosen(cls, role: str) -> "Judgement":
        return cls(role, "your choice")


def judge_columns(columns: Sequence[Column]) -> dict[str, Judgement]:
    """A role for every column, of which at most one is the id."""
    schema = merchants.recognise(column.name for column in columns)
    known = {own: merchants.ROLES[name] for name, own in schema.items()}
    judged = {
        column.name: Judgement(known[column.name], "known from the merchants schema")
        if column.name in known and len(column.texts)
        else judge(column)
        for column in columns
    }
    ids = [name for name, each in judged.items() if each.role == "id"]
    ids.sort(key=lambda name: (name not in known, not _words(name) & ID_WORDS))
    for name in ids[1:]:
        judged[name] = Judgement("ignored", "a second id: nearly every row has its own value")
    return judged


def judge(column: Column) -> Judgement:
    if len(column.texts) == 0:
        return Judgement("ignored", "empty")
    if len(column.texts) < 5 and len(column.levels.unique()) == 1:
        return Judgement("ignored", "the same in every row")

    # A sample turns most text away before all of it is parsed.
    glimpse = _glimpse(column)
    if any(map(may_be_figure, glimpse)):
        if column.clock and _mostly(column, column.as_numbers.values):
            return Judgement("numeric", "durations or times of day, in seconds")
        if _mostly(column, column.as_numbers.values):
            return _judge_numbers(column)
        has_dates = not np.isnan(parse_dates(glimpse).seconds).all()
        if has_dates and _mostly(column, column.as_dates.seconds):
            return Judgement("date", "dates")
    return _judge_words(column, glimpse)


def _judge_words(column: Column, glimpse: pd.Index) -> Judgement:
    plainly = judge_plainly(column)
    if any(map(LIST_MARK.search, glimpse)):
        if are_records(glimpse):
            repeat = plainly.role == "categorical"
            return Judgement("categorical" if repeat else "ignored", "nested records")
        if are_bracketed(glimpse) or are_lists(column.texts):
            return Judgement("tags", "a list in each cell")
        if shaped(glimpse, r"\[[-+\d.,eE\[\] ]*\]").all() and plainly.role != "categorical":
            return Judgement("ignored", "arrays of numbers")

    rows = column.counts.sum()
    if rows < ENOUGH_ROWS or len(column.texts) <= rows / 2:
        return plainly
    if plainly.role == "ignored" or (not _words(column.name) & CODE_WORDS and are_words(glimpse)):
        return Judgement("text", "words that differ from row to row")
    return plainly


def judge_plainly(column: Column) -> Judgement:
    """The role of a column of words, for a model that reads neither tags nor text."""
    rows = column.counts.sum()
    varied = rows >= ENOUGH_ROWS and len(column.texts) > rows / 2
    if varied and np.mean(_glimpse(column).str.count(" ")) + 1 >= 4:
        return Judgement("ignored", "free text")
    return _code(column, "text that repeats" if len(column.texts) < rows else "text")


def _glimpse(column: Column) -> pd.Index:
    """The distinct texts in a sample of rows."""
    if len(column.texts) <= 50:
        return column.texts
    codes = column.cells.codes[sample_rows(len(column.cells), GLIMPSE_ROWS)]
    codes = pd.unique(codes[codes >= 0])
    return column.texts[codes] if len(codes) else column.texts


def names_rows(column: Column) -> bool:
    """Whether a column's texts could label the rows: they are short, and nearly all differ."""
    return len(column.texts) >= 0.95 * len(column.cells) and np.median(column.texts.str.len()) <= 80


def _mostly(column: Column, parsed: FloatArray) -> bool:
    """Whether all but a few stray cells could be read."""
    read = column.counts[~np.isnan(parsed)].sum()
    if not read or not np.isnan(parsed).any():
        return bool(read)
    stray = column.counts[np.isnan(parsed) & ~column.no_value].sum()
    return bool(stray <= 0.05 * read or stray <= min(3, read / 4))


def _judge_numbers(column: Column) -> Judgement:
    finite = np.isfinite(column.as_numbers.values)
    values, counts = column.as_numbers.values[finite], column.counts[finite]
    words = _words(column.name)
    if len(values) == 0:
        return Judgement("ignored", "no finite number")
    named_date = words & DATE_WORDS or (words & MOMENT_WORDS and values.min() >= 1e8)
    if named_date and _mostly(column, column.as_dates.seconds):
        return Judgement("date", "numbers that can be dates, named like a date")
    if (values != np.round(values)).any():
        return Judgement("numeric", "numbers with fractions")
    texts = column.texts[finite]
    if not shaped(texts, r"-?\d+(?:[.,]0+)?").all():
        return Judgement("numeric", "amounts")

    if shaped(texts, r"0\d.*").any():
        return _code(column, "digits with leading zeros")
    if shaped(texts, r"\d{16,}").any():
        return _code(column, "too many digits for a quantity")
    all_differ = len(values) == len(column.cells)
    counts_rows = all_differ and values.min() in (0, 1) and np.ptp(values) == len(values) - 1
    if (column.name in INDEX_NAMES and counts_rows) or column.name == INDEX_NAMES[1]:
        return Judgement("ignored", "row numbers")
    if words & CODE_WORDS and not words & COUNT_WORDS:
        return _code(column, "whole numbers, named like a code")
    if counts_rows and len(values) >= ENOUGH_ROWS and (np.diff(values) == 1).all():
        return Judgement("id", "numbers the rows")
    if set(values) == {0, 1}:
        return Judgement("categorical", "a flag: 0 or 1")
    if values.min() >= 1800 and values.max() <= 2200:
        return Judgement("numeric", "years")
    if not words & COUNT_WORDS and _spread_like_codes(values, counts):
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
        and not _words(column.name) & (CODE_WORDS | COUNT_WORDS)
    )


def _spread_like_codes(values: FloatArray, counts: IntArray) -> bool:
    """A quantity that is often 41,207 is about as often 41,208. A code need not be.

    Prices and salaries also repeat, but they end in 00 or 99, or are many and rounded.
    """
    rows = counts.sum()
    typical_size = counts[np.abs(values) >= 1_000].sum() > 0.9 * rows
    if not typical_size or _priced(values) > 0.5 or len(values) > 0.6 * rows:
        return False
    step = 1
    if (values % 5 == 0).mean() > 0.5:
        digits = np.floor(np.log10(np.abs(values) + 1)) + 1
        if len(values) > rows / 10 or digits.min() < 5 or np.ptp(digits):
            return False
        step = 10
    _, here, next_up = np.intersect1d(values + step, values, return_indices=True)
    same_pairs = (counts * (counts - 1.0)).sum()
    adjacent_pairs = (counts[here] * counts[next_up].astype(float)).sum()
    return bool(same_pairs > 2 * adjacent_pairs)


def _priced(values: FloatArray) -> float:
    """The share of these whole numbers that end as prices do."""
    return float(np.isin(np.abs(values) % 100, PRICE_ENDINGS).mean())


def _code(column: Column, reason: str) -> Judgement:
    """An id if nearly every row has its own value, and a category if not."""
    rows = len(column.cells)
    named_id = bool(_words(column.name) & ID_WORDS)
    if len(column.texts) >= (0.9 if named_id else 0.95) * rows and (
        named_id or rows >= ENOUGH_ROWS
    ):
        return Judgement("id", "nearly every row has its own value")
    return Judgement("categorical", reason)


def _words(name: str) -> set[str]:
    """The words of "customerID" or "zip_code", in lower case."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()))

"""A column's role with the reason for it, and the evidence that every kind of column weighs."""

from typing import NamedTuple

import numpy as np

from catlab.arrays import FloatArray
from catlab.table.columns.column import Column
from catlab.table.parsing.words import name_words

ID_WORDS = {"id", "uuid", "guid", "key"}
CODE_WORDS = ID_WORDS | {
    *("code", "codigo", "zip", "zipcode", "postcode", "cep", "sku", "isbn", "phone", "numero"),
    *("category", "type", "class", "group", "region"),
}
ENOUGH_ROWS = 20  # in a smaller table, any column's values may all differ by chance


class Judgement(NamedTuple):
    role: str
    reason: str

    @classmethod
    def chosen(cls, role: str) -> "Judgement":
        return cls(role, "your choice")


def is_mostly_read(column: Column, parsed: FloatArray) -> bool:
    """Whether all but a few stray cells could be read."""
    read = column.counts[~np.isnan(parsed)].sum()
    if not read or not np.isnan(parsed).any():
        return bool(read)
    stray = column.counts[np.isnan(parsed) & ~column.no_value].sum()
    return bool(stray <= 0.05 * read or stray <= min(3, read / 4))


def id_or_category(column: Column, reason: str) -> Judgement:
    """An id if nearly every row has its own value, and a category if not."""
    rows = len(column.cells)
    named_id = bool(name_words(column.name) & ID_WORDS)
    if len(column.texts) >= (0.9 if named_id else 0.95) * rows and (
        named_id or rows >= ENOUGH_ROWS
    ):
        return Judgement("id", "nearly every row has its own value")
    return Judgement("categorical", reason)


def judge_plainly(column: Column) -> Judgement:
    """The role of a column that no kind takes, or of tags and text if a model reads neither."""
    if is_free_text(column):
        return Judgement("ignored", "free text")
    repeats = len(column.texts) < column.counts.sum()
    return id_or_category(column, "text that repeats" if repeats else "text")


def is_varied(column: Column) -> bool:
    rows = column.counts.sum()
    return bool(rows >= ENOUGH_ROWS and len(column.texts) > rows / 2)


def is_free_text(column: Column) -> bool:
    return is_varied(column) and bool(np.mean(column.glimpse.str.count(" ")) + 1 >= 4)

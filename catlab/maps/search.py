"""Finding rows by what any of their cells hold, whatever its case and accents."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np

from catlab.arrays import BoolArray, IntArray
from catlab.tables.column import Column
from catlab.tables.table import Table

MAX_WORDS, MAX_LENGTH = 6, 200


@dataclass(frozen=True, eq=False)
class Matches:
    rows: IntArray  # the best first
    columns: list[str]  # where the words were found


def search(table: Table, query: str) -> Matches:
    """The rows that hold every word of the query, in any of their columns.

    First come those that it names, then those with a cell that is just the query, then those
    with a cell that holds it in one piece. A name counts for more than other cells.
    """
    query = query.strip()[:MAX_LENGTH]
    if not table.has_id and (number := re.fullmatch(r"row (\d{1,18})", query, re.IGNORECASE)):
        return Matches(np.flatnonzero(table.ids == int(number[1])), [table.id_name])
    if not (words := query.split()[:MAX_WORDS]):
        return Matches(np.zeros(0, int), [])
    found = np.zeros((len(words), len(table)), bool)
    fit, holds_any = np.zeros(len(table)), {}
    for name, column in table.columns.items():
        each_word = [_holding(column, word) for word in words]
        if np.any(each_word):
            by_row = np.array([_spread(column, holds) for holds in each_word])
            found, holds_any[name] = found | by_row, np.asarray(by_row.any(axis=0))
            weight = 2 if name in (table.id_name, table.title_name) else 1
            in_one_piece = each_word[0] if len(words) == 1 else _holding(column, query)
            filled = len(query) / np.maximum(column.texts.str.len(), 1)
            score = np.all(each_word, axis=0) * (filled + in_one_piece + 4 * (filled == 1))
            fit = np.maximum(fit, weight * _spread(column, np.asarray(score)))
    rows = np.flatnonzero(found.all(axis=0))
    columns = [name for name, holds in holds_any.items() if holds[rows].any()]
    return Matches(rows[np.argsort(-fit[rows], kind="stable")], columns)


def containing(column: Column, text: str) -> BoolArray:
    """The rows whose cell holds `text`."""
    return _spread(column, _holding(column, text.strip()[:MAX_LENGTH]))


def _holding(column: Column, text: str) -> BoolArray:
    """Which of the column's distinct texts hold `text`."""
    letters = unicodedata.normalize("NFC", text)
    pattern = "".join(_accented().get(letter.lower(), re.escape(letter)) for letter in letters)
    return np.asarray(column.texts.str.contains(pattern, case=False))


def _spread(column: Column, per_text: np.ndarray) -> np.ndarray:
    return np.append(per_text, False)[column.cells.codes]


@cache
def _accented() -> dict[str, str]:
    """For each Latin letter, a pattern for all its forms: "e" and "é" both give [eèéêë…]."""
    forms: dict[str, str] = {}
    for letter in map(chr, [*range(0x61, 0x250), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            bare = unicodedata.normalize("NFD", letter)[0]
            forms[bare] = forms.get(bare, "") + letter
    return {letter: f"[{family}]" for family in forms.values() for letter in family}

"""Finding rows by what any of their cells hold, whatever its case and accents."""

import re
from dataclasses import dataclass

import numpy as np

from catlab.arrays import IntArray
from catlab.columns.containing import MAX_QUERY, per_row, texts_containing
from catlab.errors import CatlabError
from catlab.tables.table import Table
from catlab.wording import quote

MAX_WORDS = 6


@dataclass(frozen=True, eq=False)
class Matches:
    rows: IntArray  # the best first
    columns: list[str]  # where the words were found


def search(table: Table, query: str) -> Matches:
    """The rows that hold every word of the query, in any of their columns.

    First come those that it names, then those with a cell that is just the query, then those
    with a cell that holds it in one piece. A name counts for more than other cells.
    """
    query = query.strip()[:MAX_QUERY]
    if not table.has_id and (number := re.fullmatch(r"row (\d{1,18})", query, re.IGNORECASE)):
        return Matches(np.flatnonzero(table.ids == int(number[1])), [table.id_name])
    if not (words := query.split()[:MAX_WORDS]):
        return Matches(np.zeros(0, int), [])
    found = np.zeros((len(words), len(table)), bool)
    fit, holds_any = np.zeros(len(table)), {}
    for name, column in table.columns.items():
        each_word = [texts_containing(column, word) for word in words]
        if np.any(each_word):
            by_row = np.array([per_row(column, holds) for holds in each_word])
            found, holds_any[name] = found | by_row, np.asarray(by_row.any(axis=0))
            weight = 2 if name in (table.id_name, table.title_name) else 1
            in_one_piece = each_word[0] if len(words) == 1 else texts_containing(column, query)
            filled = len(query) / np.maximum(column.texts.str.len(), 1)
            score = np.all(each_word, axis=0) * (filled + in_one_piece + 4 * (filled == 1))
            fit = np.maximum(fit, weight * per_row(column, np.asarray(score)))
    rows = np.flatnonzero(found.all(axis=0))
    columns = [name for name, holds in holds_any.items() if holds[rows].any()]
    return Matches(rows[np.argsort(-fit[rows], kind="stable")], columns)


def row_meant(table: Table, query: str) -> int:
    """A whole number is a row's id if one has it, and else a row's number. Words are searched."""
    number = re.fullmatch(r"(?:row )?([0-9]{1,18})", query, re.IGNORECASE)
    is_an_id = table.has_id and query in table[table.id_name].texts
    if number and not is_an_id and int(number[1]) < len(table):
        return int(number[1])
    if not len(rows := search(table, query).rows):
        numbered = f" The rows are numbered from 0 to {len(table) - 1}." if number else ""
        raise CatlabError(f"No row holds {quote(query)}.{numbered}")
    return int(rows[0])

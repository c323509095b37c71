"""Finding a row by what its cells hold, and its neighbours: as it is, or with other values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.maps.choices import key_columns
from catlab.neighbours import closest
from catlab.table.columns.colours import IN_LEGEND
from catlab.table.columns.facets import MAX_QUERY, per_row, texts_containing
from catlab.table.columns.kind import Holds
from catlab.table.export import side_by_side
from catlab.table.table import Table
from catlab.vae.model import Model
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


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    row: int
    vector: FloatArray
    rows: IntArray  # nearest first
    distances: FloatArray

    def to_frame(self, table: Table, edits: Mapping[str, str], named_by: str = "") -> pd.DataFrame:
        """The row itself, as edited, then its neighbours."""
        cells = glance(table, np.r_[self.row, self.rows], named_by)
        cells.loc[0, list(edits)] = list(edits.values())
        return side_by_side(cells, pd.Series([0, *self.distances], name="distance"), keep=0)


def source_rows(
    table: Table, rows: IntArray | slice = slice(None), typed: bool = False
) -> pd.DataFrame:
    """Rows as they were read, with their numbers in front if the table has no id."""
    cells = table.typed.iloc[rows] if typed else table.cells.iloc[rows]
    return cells if table.has_id else side_by_side(table.ids.iloc[rows], cells)


def glance(table: Table, rows: IntArray, named_by: str = "") -> pd.DataFrame:
    """A few rows for a narrow panel: the name and the key columns come first."""
    names = [named_by or naming_column(table), *key_columns(table), *table.columns]
    own = [name for name in dict.fromkeys(names) if name in table.columns]
    cells = pd.DataFrame({name: _texts(table, name, rows) for name in own})
    return cells if table.has_id else side_by_side(table.ids.iloc[rows], cells)


def naming_column(table: Table) -> str:
    """The column that a person would know a row by: a title, or else an id that has letters.

    Failing those, it is the column of words with the most levels, if those are many.
    """
    if table.title_name:
        return table.title_name
    worded = [
        name
        for name in [*table.named("id"), *table.holding(Holds.LEVELS, Holds.TEXT)]
        if len(table[name].texts) > IN_LEGEND
        and table[name].texts[:100].str.contains(r"[^\W\d_]{2}").mean() > 0.5
    ]
    return max(worded, key=lambda name: len(table[name].texts), default=table.id_name)


def row_names(table: Table, rows: IntArray, column: str = "") -> list[str]:
    """What to call each row: its cell in `column`, which is the `naming_column` unless given.

    Where rows can share that cell, the id or the row's number follows it.
    """
    column = column or naming_column(table)
    ids = pd.Series([f"row {row}" for row in rows.tolist()], dtype="str")
    if table.has_id:
        ids = _texts(table, table.id_name, rows).fillna(ids)
    if column not in table.columns:
        return ids.tolist()
    names = _texts(table, column, rows)
    if column not in (table.id_name, table.title_name):
        names = names + " (" + ids + ")"
    return names.fillna(ids).tolist()


def cell(table: Table, name: str, row: int) -> str:
    return str(_texts(table, name, np.array([row])).fillna("")[0])


def neighbourhood(vectors: FloatArray, row: int, vector: FloatArray | None = None) -> Neighbourhood:
    """The rows nearest `row`, or nearest `vector` if the row has been moved there."""
    vector = vectors[row] if vector is None else vector
    distances, rows = closest(vectors, vector, without=row)
    return Neighbourhood(row, vector, rows, distances)


def shared_levels(table: Table, near: Neighbourhood, edits: Mapping[str, str]) -> pd.DataFrame:
    """How many neighbours have each of the row's levels and tags, beside the share of all rows."""
    own, at = (table.edited(near.row, edits), 0) if edits else (table, near.row)
    records = []
    for name in table.holding(Holds.LEVELS):
        levels, value = table[name].levels, own[name].levels[at]
        same = np.asarray(levels.isna() if pd.isna(value) else levels == value)
        value = "(blank)" if pd.isna(value) else value
        records.append((name, value, same[near.rows].mean(), same.mean()))
    for name in table.holding(Holds.MEMBERS):
        tags = table[name].tags
        here, overall = tags.counts(near.rows) / len(near.rows), tags.counts() / len(table)
        its = own[name].tags
        held = np.flatnonzero(tags.names.isin(its.names[its.counts(np.array([at])) > 0]))
        records += [(name, tags.names[tag], here[tag], overall[tag]) for tag in held]
    frame = pd.DataFrame(records, columns=["column", "value", "neighbours", "all rows"])
    return frame.sort_values(["neighbours", "all rows"], ascending=[False, True], ignore_index=True)


def what_if(
    model: Model, table: Table, row: int, edits: Mapping[str, str]
) -> tuple[FloatArray, list[str]]:
    """The row's vector with some cells changed, and notes on what the model has not met."""
    edited = table.edited(row, edits)
    for name, text in edits.items():
        if text.strip() and table.is_quantity(name) and np.isnan(edited.quantity(name)[0]):
            noun = table.kinds[name].noun
            raise CatlabError(f"{quote(text)} is not a {noun}, which {quote(name)} needs.")
    notes = [str(each) for each in model.inputs.novelties(edited) if each.column in edits]
    return model.embed(edited)[0], notes


def _texts(table: Table, name: str, rows: IntArray) -> pd.Series:
    column = table[name]
    return pd.Series(
        column.texts.array.take(column.cells.codes[rows], allow_fill=True), dtype="str"
    )

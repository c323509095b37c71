"""One row and its neighbours: as it is, or as it would be with other values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.embedding.model import Model
from catlab.errors import CatlabError
from catlab.neighbours import closest
from catlab.tables.cells import cells_of_frame
from catlab.tables.export import side_by_side
from catlab.tables.reading import table_of
from catlab.tables.table import Table
from catlab.wording import quote


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    row: int
    vector: FloatArray
    rows: IntArray  # nearest first
    distances: FloatArray

    def to_frame(self, table: Table) -> pd.DataFrame:
        """The row itself, then its neighbours, with their original columns."""
        distances = pd.Series([0, *self.distances], name="distance")
        return side_by_side(distances, source_rows(table, np.r_[self.row, self.rows]))


def source_rows(table: Table, rows: IntArray | slice = slice(None)) -> pd.DataFrame:
    """Rows as they were read, with their numbers in front if the table has no id."""
    cells = table.cells.iloc[rows].astype("str")
    return cells if table.named("id") else side_by_side(table.ids.iloc[rows], cells)


def naming_column(table: Table) -> str | None:
    """A column of text that tells most rows apart, such as a film's title."""
    return next(
        (name for name in table.named("text") if 2 * len(table[name].texts) > len(table)), None
    )


def row_names(table: Table, rows: IntArray) -> list[str]:
    """What a person would call each row: its title, or else its id, or else its number."""
    names = pd.Series([f"row {row}" for row in rows.tolist()], dtype="str")
    for column in filter(None, [*table.named("id"), naming_column(table)]):
        cells = table[column].texts.array.take(table[column].cells.codes[rows], allow_fill=True)
        names = pd.Series(cells).fillna(names)
    return names.tolist()


def find_rows(table: Table, query: str) -> IntArray:
    """The rows whose id is `query`, or failing that, contains it in any case."""
    ids, query = table.ids.astype("str"), query.strip()
    exact = np.flatnonzero(ids == query)
    return exact if len(exact) else np.flatnonzero(ids.str.contains(query, case=False, regex=False))


def neighbourhood(vectors: FloatArray, row: int, vector: FloatArray | None = None) -> Neighbourhood:
    """The rows nearest `row`, or nearest `vector` if the row has been moved there."""
    vector = vectors[row] if vector is None else vector
    distances, rows = closest(vectors, vector, without=row)
    return Neighbourhood(row, vector, rows, distances)


def shared_levels(table: Table, near: Neighbourhood) -> pd.DataFrame:
    """How many neighbours have each of the row's levels, beside that level's share of all rows."""
    records = []
    for name in table.named("categorical"):
        levels = table[name].levels
        same = levels.codes == levels.codes[near.row]
        value = "missing" if pd.isna(levels[near.row]) else levels[near.row]
        records.append((name, value, same[near.rows].mean(), same.mean()))
    frame = pd.DataFrame(records, columns=["column", "value", "neighbours", "all rows"])
    return frame.sort_values(["neighbours", "all rows"], ascending=[False, True], ignore_index=True)


def what_if(
    model: Model, table: Table, row: int, edits: Mapping[str, str]
) -> tuple[FloatArray, list[str]]:
    """The row's vector with some cells changed, and notes on levels the model has not met."""
    cells = cells_of_frame(table.cells.iloc[[row]].astype("str").assign(**edits))
    cells.facts = table.facts
    edited = table_of(cells, table.judgements)
    for name, text in edits.items():
        if text.strip() and table.is_quantity(name) and np.isnan(edited.quantity(name)[0]):
            kind = "date" if table.roles[name] == "date" else "number"
            raise CatlabError(f"{quote(text)} is not a {kind}, which {quote(name)} needs.")
    notes = [str(each) for each in model.inputs.surprises(edited) if each.column in edits]
    return model.embed(edited)[0], notes

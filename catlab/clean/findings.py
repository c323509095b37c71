"""What a check says of a cell."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import IntArray
from catlab.table.columns.column import Column, relabel
from catlab.table.table import Table
from catlab.wording import quote

# Where two checks find the same cell, the kind that comes first here names the mistake.
KINDS = {
    "filler": "A number such as −999 that stands for a missing value",
    "unit": "A number that is 10, 100 or 1,000 times too large or too small",
    "outlier": "A number or date far outside its column or its group",
    "stray text": "Text among numbers or dates",
    "spelling": "A rare spelling close to a common level",
    "dependency": "A break of a rule such as that a city settles its state",
    "order": "A break of a rule such as that an end follows its start",
    "shape": "A pattern of digits, letters and marks unlike the rest of the column",
    "unlikely": "An ordinary value that the VAE finds unlikely in its row",
}
SUSPECT = 4.0  # the anomaly score from which counting makes a cell a suspect

Cell = tuple[int, str]  # a row and a column


class Finding(NamedTuple):
    """`score` is a rough log of how much likelier the cell is as a mistake than as a true value."""

    kind: str
    score: float
    reason: str
    suggestion: str | None = None  # "" is a blank, and None leaves it to other evidence


def cells_with(
    name: str, codes: IntArray, findings: Mapping[int, Finding]
) -> Iterator[tuple[Cell, Finding]]:
    """Spread findings about a column's distinct values over the rows whose `codes` they are."""
    for row in np.flatnonzero(np.isin(codes, list(findings))).tolist():
        yield (row, name), findings[codes[row]]


def levels_as_written(table: Table, name: str) -> pd.Categorical:
    """A column's distinct values, each under its commonest spelling: 1 and 1.0 are one value."""
    column = table[name]
    if table.is_quantity(name):
        return relabel(column.cells, commonest_spellings(column, table.kinds[name].values(column)))
    if column.levels is column.cells:
        return column.cells
    level_of_text = np.full(len(column.texts) + 1, -1)
    level_of_text[column.cells.codes] = column.levels.codes
    values = np.where(level_of_text < 0, np.nan, level_of_text)[:-1]
    return relabel(column.cells, commonest_spellings(column, values))


def commonest_spellings(column: Column, values: np.ndarray) -> pd.Index:
    """For each of a column's texts, the commonest text with the same value. NaN has none."""
    order = np.argsort(-column.counts, kind="stable")
    _, first, which = np.unique(values[order], return_index=True, return_inverse=True)
    commonest = order[first][which][np.argsort(order)]
    return column.texts[commonest].where(~np.isnan(values))


def shown(text: str) -> str:
    """A cell in a sentence: words get quotes, and figures do not."""
    return text if re.fullmatch(r"[-+\d.,/:]{1,25}", text) else quote(text, 40)

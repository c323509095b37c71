"""A hash of each row's cells, by which a row is known again in another table."""

import numpy as np
import pandas as pd

from catlab.arrays import IntArray
from catlab.columns.column import Column
from catlab.parsing.numbers import NULLS
from catlab.tables.table import Table


def hash_rows(table: Table, columns: list[str]) -> IntArray:
    hashes = np.zeros(len(table), np.uint64)
    for name in columns:
        hashes = pd.util.hash_array(hashes + _hash_cells(table[name]))
    return hashes


def _hash_cells(column: Column) -> IntArray:
    """A row is the same after a trip through pandas, where 1.50 becomes 1.5 and NA a blank."""
    numbers = column.bare_numbers.values
    fraction, exponent = np.frexp(numbers)
    with np.errstate(over="ignore"):  # huge numbers all hash as inf
        hashes = pd.util.hash_array(np.ldexp(np.round(fraction * 2**44), exponent))
    texts = column.texts[is_text := np.isnan(numbers)].str.lower()
    hashes[is_text] = pd.util.hash_array(texts.to_numpy(object), categorize=False)
    hashes[is_text] *= ~texts.isin(NULLS)
    return np.append(hashes, np.uint64(0))[column.cells.codes]

"""Telling which rows an encoder was trained on, without keeping the rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, IntArray
from catlab.columns.column import Column
from catlab.tables.table import Table


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """A hash of each training row's cells. The target is left out, as later rows may lack it."""

    columns: list[str]
    hashes: IntArray

    @classmethod
    def of(cls, table: Table, rows: IntArray, target: str) -> "Fingerprints":
        columns = [name for name in table.columns if name != target]
        return cls(columns, np.sort(_hash_rows(table, columns)[rows]))

    def found_in(self, table: Table) -> BoolArray:
        return np.isin(_hash_rows(table, self.columns), self.hashes)

    def are_all_of(self, table: Table) -> bool:
        """Whether the table is the training rows themselves, in any order."""
        if len(table) != len(self.hashes) or not set(self.columns) <= set(table.columns):
            return False
        return np.array_equal(np.sort(_hash_rows(table, self.columns)), self.hashes)


def _hash_rows(table: Table, columns: list[str]) -> IntArray:
    hashes = np.zeros(len(table), np.uint64)
    for name in columns:
        hashes = pd.util.hash_array(hashes + _hash_cells(table[name]))
    return hashes


def _hash_cells(column: Column) -> IntArray:
    """A row is the same after a trip through pandas, where 1.50 becomes 1.5 and NA a blank."""
    numbers = column.as_numbers.values
    fraction, exponent = np.frexp(numbers)
    as_numbers = pd.util.hash_array(np.ldexp(np.round(fraction * 2**44), exponent))
    as_texts = pd.util.hash_array(column.texts.str.lower().to_numpy(object), categorize=False)
    hashes = np.where(np.isnan(numbers), as_texts, as_numbers) * ~column.no_value
    return np.append(hashes, np.uint64(0))[column.cells.codes]

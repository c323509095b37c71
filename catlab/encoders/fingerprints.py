"""Telling which rows an encoder was trained on, without keeping the rows."""

from dataclasses import dataclass

import numpy as np

from catlab.arrays import BoolArray, IntArray
from catlab.tables.row_hashes import hash_rows
from catlab.tables.table import Table


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """A hash of each training row's cells. The target is left out, as later rows may lack it."""

    columns: list[str]
    hashes: IntArray

    @classmethod
    def of(cls, table: Table, rows: IntArray, target: str) -> "Fingerprints":
        columns = [name for name in table.columns if name != target]
        return cls(columns, np.sort(hash_rows(table, columns)[rows]))

    def found_in(self, table: Table) -> BoolArray:
        return np.isin(hash_rows(table, self.columns), self.hashes)

    def are_all_of(self, table: Table) -> bool:
        """Whether the table is the training rows themselves, in any order."""
        if len(table) != len(self.hashes) or not set(self.columns) <= set(table.columns):
            return False
        return np.array_equal(np.sort(hash_rows(table, self.columns)), self.hashes)

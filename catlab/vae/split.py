"""Which rows are kept out of training, and how a model knows them again."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from catlab.arrays import IntArray
from catlab.table.table import Table, hash_rows
from catlab.vae.inputs import Inputs
from catlab.vae.settings import VAESettings

CLEAR_OVERLAP = 0.1  # the share of a table's rows that are training rows, beyond chance


def split_rows(rows: int, settings: VAESettings) -> tuple[IntArray, IntArray]:
    """Training rows and validation rows. They do not depend on the seed."""
    from sklearn.model_selection import train_test_split  # `catlab --help` does without

    if rows < 2:
        return np.arange(rows), np.arange(0)
    held_out = settings.for_table(rows, roles={}).validation_rows(rows)
    training, validation = train_test_split(np.arange(rows), test_size=held_out, random_state=42)
    return training, validation


@dataclass(frozen=True, eq=False)
class RowSplit:
    """A hash of the input cells of each training row, and of each validation row.

    A hash has four bytes, to keep a saved model small. Among 300,000 training rows, one new row
    in 14,000 is then mistaken for one of them, and merely goes unscored.
    """

    training: IntArray
    validation: IntArray

    def __post_init__(self) -> None:
        if any(
            each.ndim != 1 or each.dtype != np.uint32 for each in (self.training, self.validation)
        ):
            raise ValueError("these are not hashes of rows")

    @classmethod
    def of(cls, table: Table, inputs: Inputs, settings: VAESettings) -> Self:
        hashes = _hashes(table, inputs)
        training, validation = split_rows(len(table), settings)
        return cls(hashes[training], hashes[validation])

    def held_out_rows(self, table: Table, inputs: Inputs) -> IntArray:
        """The table's validation rows and then its new ones, shuffled whatever the table's order.

        Equal rows may have fallen on both sides of the split. As many of them count as were held
        out, since dropping them all would leave only the unusual rows to be scored.
        """
        hashes = _hashes(table, inputs)
        found = _numbered(hashes).get_indexer(_numbered(self.validation))
        validation = found[found >= 0]
        if self._may_be_edited(hashes):
            return validation
        others = np.setdiff1d(np.flatnonzero(~np.isin(hashes, self.training)), validation)
        return np.concatenate([validation, others[np.argsort(hashes[others], kind="stable")]])

    def _may_be_edited(self, hashes: IntArray) -> bool:
        """Whether a table comes from the training table, but some training rows are gone.

        Rows that look new may then be those very rows, with a blank filled or a cell corrected.
        """
        if np.isin(self.training, hashes).all() or not len(hashes):
            return False
        by_chance = np.isin(self.validation, self.training).mean()
        return bool(np.isin(hashes, self.training).mean() > by_chance + CLEAR_OVERLAP)


def _hashes(table: Table, inputs: Inputs) -> IntArray:
    return hash_rows(inputs.read(table), inputs.columns).astype(np.uint32)


def _numbered(hashes: IntArray) -> pd.MultiIndex:
    """Each hash, with how many times it came before."""
    return pd.MultiIndex.from_arrays([hashes, pd.Series(hashes).groupby(hashes).cumcount()])

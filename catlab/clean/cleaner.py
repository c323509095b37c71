"""Checking and filling one table. Python, the command line and the app all do it through this."""

import io
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from catlab.clean.changes import changed_frame, changed_parquet, changed_table
from catlab.clean.checking import TOP, find_suspects, not_looked_for, why_no_model
from catlab.clean.filling import (
    Filled,
    check_guessable,
    guess_blanks,
    has_fillable_blanks,
    no_guesses,
)
from catlab.files import read_bytes
from catlab.table.reading import TableLike, in_memory, load_table
from catlab.table.review import reviewed
from catlab.table.table import Table
from catlab.vae.decoding.decoder import Imputer
from catlab.vae.embedder import ModelLike, given_or_trained
from catlab.vae.settings import VAESettings


@dataclass(frozen=True, eq=False)
class Cleaner:
    table: Table
    get_imputer: Callable[[], Imputer]  # loads or trains a model; called at most once
    insists: bool = False  # on a model, as when one was given. Otherwise only if it can help.

    @cached_property
    def imputer(self) -> Imputer:
        return self.get_imputer()

    @cached_property
    def obstacle(self) -> str:
        """A notice that the table is checked without a model, and why; "" if it has one."""
        return "" if self.insists else why_no_model(self.table)

    @property
    def checker(self) -> Imputer | None:
        return None if self.obstacle else self.imputer

    @property
    def not_looked_for(self) -> list[str]:
        return not_looked_for(self.table, self.obstacle)

    def check(self, top: int, watch: Callable[[float], object] = lambda done: None) -> pd.DataFrame:
        """The suspects, as from `find_suspects`."""
        return find_suspects(self.table, self.checker, top, watch)

    def fill(self) -> pd.DataFrame:
        """The guesses, as from `guess_blanks`."""
        if not self.insists:
            if not has_fillable_blanks(self.table):
                return no_guesses()
            check_guessable(self.table)
        return guess_blanks(self.table, self.imputer)


def check(
    table: TableLike,
    top: int = 100,
    *,
    model: ModelLike | None = None,
    roles: Mapping[str, str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """At most `top` cells that may be mistakes, the likeliest first.

    The columns are `row` (a position, from 0), the table's id if it has one, `column`, `value`,
    `suggestion`, `surprise` (the anomaly score), `kind` and `reason`. A masked VAE is trained,
    unless `model` is a fitted `VAEEmbedder` or the path of a saved one. If none can be trained,
    a warning says why, and the checks that need no model still run.
    """
    top = TOP.check(top)
    cleaner = _cleaner(reviewed(load_table(table, roles=roles)), model, seed)
    if cleaner.obstacle:
        warnings.warn(cleaner.obstacle, stacklevel=2)
    return cleaner.check(top)


def fill(
    table: TableLike,
    *,
    model: ModelLike | None = None,
    roles: Mapping[str, str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A copy of the table with its blanks filled. It keeps its index, its names and its types.

    `model` is as in `check`. Ids, tags and free text are never made up; a warning names the
    columns that still have blanks.
    """
    given = in_memory(table)
    read = reviewed(load_table(table if given is None else given, roles=roles))
    guesses = _cleaner(read, model, seed).fill()
    if left := Filled(read, guesses).left_blank:
        warnings.warn(left, stacklevel=2)
    if given is not None:
        return changed_frame(given, read, guesses)
    if read.is_parquet:
        return pd.read_parquet(
            io.BytesIO(changed_parquet(read_bytes(Path(str(table))), read, guesses))
        )
    return changed_table(read, guesses).typed


def _cleaner(table: Table, model: ModelLike | None, seed: int) -> Cleaner:
    settings = VAESettings("masked", seed=seed)
    return Cleaner(
        table, lambda: Imputer(given_or_trained(model, table, settings), table), model is not None
    )

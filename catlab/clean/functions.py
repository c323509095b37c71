"""`catlab.check` and `catlab.fill`: what the commands of those names do, from Python."""

import io
import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from catlab.clean.changes import changed_frame, changed_parquet, changed_table
from catlab.clean.checking import TOP
from catlab.clean.cleaner import Cleaner
from catlab.clean.filling import (
    Filled,
)
from catlab.files import read_bytes
from catlab.table.reading import TableLike, in_memory, load_table
from catlab.table.review import reviewed
from catlab.table.table import Table
from catlab.vae.decoding.decoder import Imputer
from catlab.vae.embedder import ModelLike, given_or_trained
from catlab.vae.settings import VAESettings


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

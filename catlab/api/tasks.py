"""What the commands of the same names do, as functions that return a DataFrame."""

import io
import warnings
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from catlab.api.embedder import VAEEmbedder, model_of
from catlab.decoding.checking import TOP
from catlab.decoding.decoder import Imputer
from catlab.decoding.filling import Filled
from catlab.decoding.repair import Repair
from catlab.embedding.model import Model
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.errors import CatlabError
from catlab.files import read_bytes
from catlab.maps.segments import check_wanted, find_segments
from catlab.settings import public_specs
from catlab.simulation import run
from catlab.simulation.scenario import DataSettings, Scenario
from catlab.tables.changes import changed_frame, changed_parquet, changed_table
from catlab.tables.frames import as_frame
from catlab.tables.reading import TableLike, load_table
from catlab.tables.review import reviewed
from catlab.tables.table import Table
from catlab.wording import listing, quote

ModelLike: TypeAlias = VAEEmbedder | str | PathLike[str]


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
    repair = _repair(reviewed(load_table(table, roles=roles)), model, seed)
    if repair.obstacle:
        warnings.warn(repair.obstacle, stacklevel=2)
    return repair.check(top)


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
    given = _in_memory(table)
    read = reviewed(load_table(table if given is None else given, roles=roles))
    guesses = _repair(read, model, seed).fill()
    if left := Filled(read, guesses).left_blank:
        warnings.warn(left, stacklevel=2)
    if given is not None:
        return changed_frame(given, read, guesses)
    if read.is_parquet:
        return pd.read_parquet(
            io.BytesIO(changed_parquet(read_bytes(Path(str(table))), read, guesses))
        )
    return changed_table(read, guesses).typed


def segment(
    table: TableLike,
    segments: int | None = None,
    *,
    model: ModelLike | None = None,
    roles: Mapping[str, str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """For every row, under the table's index: its id, its `segment` (from 1) and that one's `name`.

    By default there are as many `segments` as catlab suggests. `attrs["verdict"]` says how stable
    they are, or that the table has no structure.
    """
    check_wanted(segments)
    given = _in_memory(table)
    read = reviewed(load_table(table if given is None else given, roles=roles))
    fitted = _model(model, read, VAESettings(seed=seed))
    read = fitted.adopt(read)
    found = find_segments(read, fitted.embed(read), segments)
    frame = found.to_frame(read) if given is None else found.to_frame(read).set_axis(given.index)
    frame.attrs["verdict"] = found.verdict
    return frame


def simulate(**settings: Any) -> pd.DataFrame:
    """The AUC of each encoding on simulated data: on all test rows, seen ones and unseen ones.

    The settings are the flags of `catlab simulate`, as in `simulate(unseen_share=0.5, rows=2000)`.
    """
    known = [flag for kind in (Scenario, DataSettings) for _, flag, _ in public_specs(kind)]
    if unknown := [quote(name) for name in settings if name not in known]:
        raise CatlabError(
            f"simulate has no setting {listing(unknown)}. It has {listing(known, len(known))}."
        )

    def given(kind: type) -> dict[str, Any]:
        return {name: settings[flag] for name, flag, _ in public_specs(kind) if flag in settings}

    return run.simulate(
        Scenario(**given(Scenario), data=DataSettings(**given(DataSettings)))
    ).to_frame()


def _in_memory(table: TableLike) -> pd.DataFrame | None:
    return None if isinstance(table, str | PathLike) else as_frame(table)


def _repair(table: Table, model: ModelLike | None, seed: int) -> Repair:
    settings = VAESettings("masked", seed=seed)
    return Repair(table, lambda: Imputer(_model(model, table, settings), table), model is not None)


def _model(given: ModelLike | None, table: Table, settings: VAESettings) -> Model:
    if isinstance(given, VAEEmbedder):
        return model_of(given)
    if given is not None:
        return load_model(Path(given))
    from catlab.embedding.training import train  # loads TensorFlow

    return train(table, settings, for_samples=False)[0]

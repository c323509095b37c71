"""Fitting an encoder on a table and a target that come from Python, apart from any comparison."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.embedding.vectors import Embedding
from catlab.encoders.answers import MAX_CLASSES, no_answers
from catlab.encoders.arms import ARMS, check_deployable, fit_arm
from catlab.encoders.entities import Entities, keys_of
from catlab.encoders.fitted import dense
from catlab.encoders.joins import join
from catlab.encoders.portable import Portable
from catlab.encoders.splits import GroupSplit, RandomSplit, TimeSplit
from catlab.encoders.training import Categories, Training
from catlab.errors import CatlabError
from catlab.settings import Settings, seed_setting, setting
from catlab.tables.cells import cells_of_frame
from catlab.tables.column import Column
from catlab.tables.table import Table
from catlab.wording import count, listing, quote


@dataclass(frozen=True)
class EncoderSettings(Settings):
    method: str = "informed"
    smoothing: float | None = setting(None, "Smoothing M", float, low=0, automatic=True)
    ridge: float | None = setting(None, "Ridge", float, low=1e-3, automatic=True)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_deployable(self.method)


class Labels(NamedTuple):
    name: str
    outputs: FloatArray  # (rows, outputs); NaN where a row has no target
    classes: list[str]


def read_labels(y: pd.Series) -> Labels:
    """Two values are two classes. Over two, floats are a quantity, as are over 20 integers."""
    name = "y" if y.name is None else str(y.name)
    column = _column(y)
    levels = column.levels.remove_categories(no_answers(column.levels.categories))
    size = len(levels.categories)
    if size < 2:
        found = "only one class" if size else "no values"
        raise CatlabError(f"The target has {found}, so there is nothing to predict.")
    if size > 2 and (y.infer_objects().dtype.kind == "f" or size > MAX_CLASSES):
        if column.unreadable("numeric").any():
            raise CatlabError(
                f"The target has {size:,} classes; the limit is {MAX_CLASSES}. "
                "Give numbers, or whether each row has one of the classes."
            )
        values = column.numbers()
        return Labels(name, np.where(np.isfinite(values), values, np.nan)[:, None], [])
    numbers = pd.to_numeric(levels.categories, errors="coerce")
    classes = levels.categories[np.lexsort((levels.categories.to_numpy(str), numbers))]
    one_hot = np.vstack([np.eye(size), np.full(size, np.nan)])
    outputs = one_hot[levels.reorder_categories(classes).codes]
    return Labels(name, outputs[:, 1:] if size == 2 else outputs, list(classes))


def split_by(seed: int, groups: pd.Series | None, times: pd.Series | None) -> RandomSplit:
    if groups is not None and times is not None:
        raise CatlabError("Give groups or times, not both.")
    if groups is not None:
        return GroupSplit(seed, Categories.of(_column(groups).levels).codes)
    if times is None:
        return RandomSplit(seed)
    column = _column(times)
    moments = column.seconds() if column.unreadable("numeric").any() else column.numbers()
    if np.isnan(moments).any():
        raise CatlabError(f"Row {np.isnan(moments).argmax()} has no date or number as its time.")
    return TimeSplit(seed, moments)


def join_entities(
    table: Table, on: str | None, attributes: Table | None, embedding: Embedding | None, target: str
) -> tuple[Entities | None, list[str]]:
    """The entities, and notes on how many rows found theirs. The key is `on`, or their id."""
    if attributes is None and embedding is None:
        return None, []
    if embedding is not None and target in (embedding.trained_on or ()):
        raise CatlabError(
            f"The embedding was trained on {quote(target)}, so it has seen the answers. "
            "Train it again with that column's role set to ignored."
        )
    key = _guess_key(table, attributes, embedding) if on is None else on
    keys, notes = pd.Series(table[key].cells, name=key), []
    if embedding is not None:
        notes += join(keys, embedding.ids, "embedding").notes
    if attributes is not None:
        notes += join(keys, keys_of(attributes, key), "attributes").notes
        if target in attributes.inputs:
            notes.append(f"The attributes' own {quote(target)} is left out.")
    return Entities.of(key, attributes, embedding, leave_out=[target]), notes


def fit_portable(
    table: Table,
    columns: list[str],
    labels: Labels | None,
    split: RandomSplit,
    entities: Entities | None,
    settings: EncoderSettings,
) -> tuple[Portable, FloatArray]:
    """The encoder, and every row's encoding: cross-fitted if it has a target, as new if not."""
    arm = ARMS[settings.method]
    if arm.needs and (entities is None or arm.needs not in entities.sides):
        raise CatlabError(f"The method {quote(settings.method)} needs the {arm.needs} to be given.")
    labels = labels or Labels("", np.zeros((len(table), 1)), [])
    rows: IntArray = np.flatnonzero(~np.isnan(labels.outputs[:, 0]))
    folds = split.inner(rows) if arm.supervised else []
    if arm.supervised and not folds:
        raise CatlabError("Cross-fitting needs at least two different groups or times.")
    training = Training(
        {name: Categories.of(table[name].levels).take(rows) for name in columns},
        labels.outputs[rows],
        folds,
        split.turns(rows),
        smoothing=settings.smoothing,
        numeric=not labels.classes,
        entities=entities,
        keys=Categories.of(table[entities.key].levels).take(rows) if entities else None,
        seed=settings.seed,
        ridge=settings.ridge,
    )
    encoder, train = fit_arm(settings.method, training)
    portable = Portable.of(encoder, table, rows, labels.name, labels.classes)
    if len(rows) == len(table):
        return portable, dense(train)
    encoded = portable.transform(table)
    encoded[rows] = dense(train)
    return portable, encoded


def left_out(labels: Labels | None) -> list[str]:
    rows = int(np.isnan(labels.outputs[:, 0]).sum()) if labels else 0
    return [f"Left out for having no target: {count(rows, 'row')}."] if rows else []


def _guess_key(table: Table, attributes: Table | None, embedding: Embedding | None) -> str:
    ids = [] if embedding is None else [str(embedding.ids.name)]
    ids += [] if attributes is None else [attributes.id_name]
    shared = [name for name in table.columns if attributes and name in attributes.columns]
    for found in [name for name in ids if name in table.columns][:1], shared, list(table.columns):
        if len(found) == 1:
            return found[0]
    raise CatlabError(
        f"Say with `on` which column names the entity: {listing(map(quote, table.columns), 20)}."
    )


def _column(values: pd.Series) -> Column:
    return Column(cells_of_frame(values.to_frame("values")).frame["values"])

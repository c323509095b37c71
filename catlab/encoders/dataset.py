"""From a table to a fitted encoder: the one path for `CategoryEncoder` and for a comparison."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.encodings import ENCODINGS, fit_parts
from catlab.encoders.entities import Entities, Join, join, keys_of, levels_of, no_id, positions_of
from catlab.encoders.fitted import EncodedRows, FittedEncoder
from catlab.encoders.settings import EncoderSettings
from catlab.encoders.splits import RandomSplit, TimeSplit, cross_fitted_rows
from catlab.encoders.targets import Target
from catlab.encoders.training import Categories, Columns, TrainingData
from catlab.errors import CatlabError
from catlab.table.columns.judgement import ENOUGH_ROWS
from catlab.table.formats.layout import match_names
from catlab.table.table import ROW, Table
from catlab.vae.vectors import Embedding
from catlab.wording import count, listing, quote


@dataclass(frozen=True, eq=False)
class JoinedEntities:
    entities: Entities
    keys: Categories  # each row's entity
    joins: dict[str, Join]  # with the "attributes", the "embedding" or both
    notes: list[str]


def join_entities(
    table: Table,
    key: str,
    attributes: Table | Entities | None,
    embedding: Embedding | None,
    target: str,
) -> JoinedEntities:
    """Look up each row's entity. The attributes are `Entities` if an encoder has read them."""
    entities, ids, notes = Entities(key), {}, []
    if embedding is not None:
        if embedding.ids.name == ROW != key:
            raise CatlabError(no_id(key))
        ids["embedding"] = embedding.ids
    if isinstance(attributes, Table):
        ids["attributes"] = keys_of(attributes, key)
        if target in attributes.inputs:
            notes.append(f"The attributes' own {quote(target)} is left out.")
        attributes = Entities.of(key, attributes, leave_out=[target])
    elif attributes is not None:
        if target in attributes.roles:
            raise CatlabError(
                f"The saved attributes include the target {quote(target)}. "
                "Give the attributes again, as a table."
            )
        ids["attributes"] = attributes.sides["attributes"].to_series(name=attributes.key)
    if attributes is not None:
        entities = replace(attributes, key=key)
    if embedding is not None:
        entities = entities.with_embedding(embedding)

    if key == ROW and ROW not in table.columns:
        if any(len(each) != len(table) for each in ids.values()):
            raise CatlabError(
                no_id(key)
                if embedding is not None
                else "The entities have no id and are not this table's rows. Choose a key."
            )
        cells = levels = pd.Categorical(np.arange(len(table)))
    else:
        cells, levels = table[key].cells, table[key].levels
    joins = {side: join(pd.Series(cells, name=key), each, side) for side, each in ids.items()}
    notes += [each.note for each in joins.values()]
    return JoinedEntities(entities, Categories.of(levels), joins, notes)


def check_no_leak(
    embedding: Embedding, y: pd.Series, table: Table, key: str, attributes: Table | None
) -> None:
    """Refuse an embedding with the target among its inputs: by name, or by the cells at hand."""
    inputs = embedding.trained_on or []
    seen = list(match_names([str(y.name)], inputs).values())
    at_hand = {name: table[name].levels for name in inputs if name in table.columns}
    if attributes is not None and key in table.columns:
        rows = positions_of(table.cells[key], keys_of(attributes, key))
        for name in (name for name in inputs if name in attributes.columns):
            at_hand[name] = attributes[name].levels.take(rows, allow_fill=True)
    if at_hand:
        answers = levels_of(y)
        seen += [name for name, levels in at_hand.items() if _are_equal(levels, answers)]
    if seen:
        raise CatlabError(
            f"The embedding was trained on {quote(seen[0])}, so it has seen the answers. "
            "Train it again with that column's role set to ignored."
        )


def _are_equal(one: pd.Categorical, other: pd.Categorical) -> bool:
    """Wherever both have a value, if that is in enough rows to rule out chance."""
    both = (one.codes >= 0) & (other.codes >= 0)
    codes = other.categories.get_indexer(one.categories)[one.codes[both]]
    return both.sum() >= ENOUGH_ROWS and np.ptp(codes) > 0 and (codes == other.codes[both]).all()


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table with its target read, its entities joined and its split chosen."""

    table: Table
    names: tuple[str, ...]  # of the columns to encode
    target: Target
    split: RandomSplit
    joined: JoinedEntities | None
    weights: FloatArray | None = None  # how many rows each of the table's rows counts as

    @cached_property
    def columns(self) -> Columns:
        return {name: Categories.of(self.table[name].levels) for name in self.names}

    @property
    def inputs(self) -> Columns:
        """The columns to encode, and the entities' key."""
        key = {self.joined.entities.key: self.joined.keys} if self.joined else {}
        return {**key, **self.columns}

    @cached_property
    def rows(self) -> IntArray:
        """Those that can be learnt from: they have a target, some weight and, if needed, a time."""
        rows = self.target.labelled
        if self.weights is not None:
            rows = rows[self.weights[rows] > 0]
            if len(rows) < 2:
                raise CatlabError("sample_weight must be above zero in at least 2 labelled rows.")
        if isinstance(self.split, TimeSplit):
            return rows[~np.isnan(self.split.times[rows])]
        return rows

    @property
    def notes(self) -> list[str]:
        """How the join went, and which rows are left out or cannot be cross-fitted."""
        notes, labelled = list(self.joined.notes) if self.joined else [], len(self.target.labelled)
        if unlabelled := len(self.table) - labelled:
            blanks = listing(map(quote, self.target.blanks))
            reason = f" A target of {blanks} counts as none." if blanks else ""
            notes.append(f"Left out for having no target: {count(unlabelled, 'row')}.{reason}")
        if others := labelled - len(self.rows):
            lacking = "time" if self.weights is None else "weight"
            notes.append(f"Left out for having no {lacking}: {count(others, 'row')}.")
        return notes

    @property
    def earliest_rows(self) -> IntArray:
        """Those that cross-fitting cannot reach, as a split by time has nothing before them."""
        return np.delete(self.rows, cross_fitted_rows(self.split.inner(self.rows)))

    def training(self, rows: IntArray, settings: EncoderSettings) -> TrainingData:
        for name in (settings.column_smoothing or {}).keys() - self.inputs.keys():
            raise CatlabError(
                f"smoothing has an M for {quote(name)}, which is not encoded. "
                f"The columns are {listing(map(quote, self.inputs), 10)}."
            )
        return TrainingData(
            {name: column.take(rows) for name, column in self.columns.items()},
            self.target.outputs(rows),
            self.split.inner(rows),
            self.split.turns(rows),
            smoothing=settings.smoothing,
            column_smoothing=settings.column_smoothing,
            numeric=not self.target.classes,
            entities=self.joined.entities if self.joined else None,
            keys=self.joined.keys.take(rows) if self.joined else None,
            seed=settings.seed,
            ridge=settings.ridge,
            sparse=settings.all_levels,
            meaning=settings.meaning,
            weights=None if self.weights is None else self.weights[rows],
        )

    def encode(self, settings: EncoderSettings) -> EncodedRows:
        """Fit on all of `rows`. They are cross-fitted, and any other is encoded as a new row."""
        method, training = ENCODINGS[settings.method], self.training(self.rows, settings)
        if method.needs and method.needs not in training.known.sides:
            raise CatlabError(
                f"The method {quote(settings.method)} needs the {method.needs} to be given."
            )
        if method.reads_target(self.names, training.known.key) and not training.folds:
            raise CatlabError("Cross-fitting needs at least two different groups or times.")
        encoder, cross_fitted = fit_parts(settings.method, training)
        return EncodedRows(encoder, self.inputs, self.rows, cross_fitted)

    def fit(self, settings: EncoderSettings) -> tuple[FittedEncoder, EncodedRows]:
        """As `encode`, with the encoder that reads other tables as this one was read."""
        encoded = self.encode(settings)
        return FittedEncoder.of(
            encoded.encoder, self.table, self.rows, self.target, settings
        ), encoded

    def note_on_blanks(self, encoded: EncodedRows) -> list[str]:
        if not (blank := encoded.count_blank(self.earliest_rows)):
            return []
        return [
            f"The encoding is blank in the earliest {count(blank, 'row')} "
            f"({blank / len(self.table):.0%}): split by time, a row is encoded from earlier rows "
            "only, and these have none to learn from. Leave them out, or use a model that takes "
            "blanks."
        ]

"""An encoder for other tables: it reads them as it read its own, and can be saved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.archive import ENCODER_FILE, Arrays
from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.encoders.counting import Hashing, OneHot
from catlab.encoders.encodings import ENCODINGS
from catlab.encoders.informed import Informed
from catlab.encoders.parts import Encoder, Matrix, Part, dense
from catlab.encoders.sentence_model import SentenceModel, fetch, model_name
from catlab.encoders.settings import EncoderSettings
from catlab.encoders.targets import Target
from catlab.encoders.training import MISSING, Categories, Columns
from catlab.errors import CatlabError
from catlab.stored import pack, unpack
from catlab.table.columns.column import Conventions
from catlab.table.export import side_by_side
from catlab.table.formats.layout import unique_names
from catlab.table.table import Table, hash_rows
from catlab.vae.vectors import Embedding
from catlab.wording import count, listing, quote

BATCH_BYTES = 16 * 10**6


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


@dataclass(frozen=True, eq=False)
class EncodedRows:
    encoder: Encoder
    columns: Columns  # of every row
    trained_on: IntArray = field(default_factory=lambda: np.empty(0, int))  # in ascending order
    cross_fitted: Mapping[Part, Matrix] = field(default_factory=dict)  # a row for each of those

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).codes)

    @property
    def width(self) -> int:
        return len(self.encoder.names)

    def to_array(self) -> FloatArray:
        return np.hstack(self._blocks(np.arange(len(self))), dtype=float)

    def beside(self, own: pd.DataFrame, start: int = 0) -> pd.DataFrame:
        """`own`, which has the table's rows from `start` on, and then their encoded columns."""
        blocks = self._blocks(start + np.arange(len(own)))
        frames = (
            pd.DataFrame(block, columns=part.names, copy=False)
            for part, block in zip(self.encoder.parts, blocks, strict=True)
        )
        return side_by_side(own, *frames, keep=0)

    def batches_beside(self, own: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """As `beside`, a few rows at a time."""
        row_bytes = sum(len(part.names) * _dtype(part).itemsize for part in self.encoder.parts)
        step = max(1, BATCH_BYTES // max(1, row_bytes))
        for start in range(0, max(1, len(own)), step):
            yield self.beside(own.iloc[start : start + step], start)

    def count_blank(self, rows: IntArray) -> int:
        """How many of these training rows cross-fitting has left without a value."""
        positions, blank = np.searchsorted(self.trained_on, rows), np.zeros(len(rows), bool)
        for block in self.cross_fitted.values():
            blank |= np.isnan(dense(block[positions])).any(axis=1)
        return int(blank.sum())

    def _blocks(self, rows: IntArray) -> list[np.ndarray]:
        """For each part, (rows, its names)."""
        was_trained_on = np.isin(rows, self.trained_on)
        positions = np.searchsorted(self.trained_on, rows[was_trained_on])
        blocks = []
        for part in self.encoder.parts:
            if part in self.cross_fitted:
                block = np.empty((len(rows), len(part.names)), _dtype(part))
                block[was_trained_on] = dense(self.cross_fitted[part][positions])
                if not was_trained_on.all():
                    block[~was_trained_on] = self._as_new(part, rows[~was_trained_on])
                blocks.append(block)
            else:
                blocks.append(self._as_new(part, rows))
        return blocks

    def _as_new(self, part: Part, rows: IntArray) -> np.ndarray:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        block = part.encode(columns, self.encoder.entities).astype(_dtype(part), copy=False)
        return np.asarray(block.toarray() if isinstance(block, sparse.csr_array) else block)


def _dtype(part: Part) -> np.dtype:
    """A column of zeros and ones takes a byte for each row."""
    return np.dtype(np.int8 if isinstance(part, OneHot | Hashing) else float)


class Applied(NamedTuple):
    rows: EncodedRows
    notes: list[str]

    @property
    def frame(self) -> pd.DataFrame:
        """The encoded columns, with rows numbered from 0."""
        return self.rows.beside(pd.DataFrame(index=range(len(self.rows))))


@dataclass(frozen=True, eq=False)
class FittedEncoder:
    encoder: Encoder
    conventions: dict[str, Conventions]  # of each column that it reads
    levels: dict[str, pd.Index]  # those that each had in training
    trained_on: Fingerprints
    target: str
    classes: list[str]  # empty for a quantity; of two, the second is the one averaged
    layout: list[str]  # what the columns of an array stand for
    # A saved encoder may lack these two.
    headers: list[str] | None = None  # `layout` as it was spelt; empty if it had no names
    settings: EncoderSettings | None = None
    class_values: list[Any] | None = None  # `classes` as y had them, if not as texts

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        table: Table,
        rows: IntArray,
        target: Target,
        settings: EncoderSettings,
    ) -> "FittedEncoder":
        """`encoder` was fitted on these `rows` of `table`."""
        if not encoder.parts:
            raise CatlabError("This encoding has no columns: the attributes hold nothing to use.")
        if not set(encoder.columns) <= set(table.columns):
            raise CatlabError(
                "The entities are joined by row number, which means nothing in another table. "
                "To save this encoder, join them on a key column."
            )
        columns = {name: Categories.of(table[name].levels).take(rows) for name in encoder.columns}
        return cls(
            encoder=encoder,
            conventions={name: table[name].conventions() for name in columns},
            levels={name: column.present().labels for name, column in columns.items()},
            trained_on=Fingerprints.of(table, rows, target.name),
            target=target.name,
            classes=target.classes,
            layout=list(columns),
            headers=list(columns),
            settings=settings,
        )

    @property
    def names(self) -> list[str]:
        return unique_names(self.encoder.names)

    @property
    def class_key(self) -> list[str]:
        return class_key(self.encoder, self.classes)

    @property
    def is_supervised(self) -> bool:
        return ENCODINGS[self.encoder.encoding].reads_target(self.levels, self.encoder.entities.key)

    @property
    def sentence_model(self) -> SentenceModel | None:
        """The one that it needs for names that are new, if it reads their meaning."""
        parts = (part for part in self.encoder.parts if isinstance(part, Informed))
        return next((feature.model for part in parts for feature in part.meanings), None)

    def fetch_model(self, meaning: object) -> None:
        """Download its model if `meaning` is True, or open the copy that `meaning` names."""
        if (name := model_name(meaning)) and (model := self.sentence_model):
            model.check_is(fetch(model.name if meaning is True else name))

    def apply(
        self, table: Table, attributes: Table | None = None, embedding: Embedding | None = None
    ) -> Applied:
        """Encode every row. `attributes` and `embedding` may hold entities that are new."""
        extended, notes = self.knowing(attributes, embedding)
        table = self.adopt(table)
        rows = EncodedRows(extended.encoder, self._columns(table))
        return Applied(rows, notes + extended.novelties(table) + self.class_key)

    def knowing(
        self, attributes: Table | None, embedding: Embedding | None
    ) -> tuple["FittedEncoder", list[str]]:
        """The same encoder with more entities, and notes on how they were read."""
        entities, notes = self.encoder.entities.updated(attributes, embedding)
        return replace(self, encoder=replace(self.encoder, entities=entities)), notes

    def adopt(self, table: Table) -> Table:
        """The table with its headers and cells read as in training."""
        table = table.matched_to(self.trained_on.columns).read_by(self.conventions)
        if not set(self.levels) & set(table.columns):
            raise CatlabError(
                f"The table has none of the encoder's columns: {listing(map(quote, self.levels))}. "
                f"It has {listing(map(quote, table.columns))}."
            )
        respelt = {
            name: table[name].spelt_as(self.known_levels(name))
            for name in self.levels
            if name in table.columns
        }
        return replace(table, columns=table.columns | respelt)

    def known_levels(self, name: str) -> list[str]:
        """A column's levels in training and, for the key, those of the entities."""
        entities = self.encoder.entities
        keys = entities.sides.values() if name == entities.key else ()
        return [level for levels in (self.levels[name], *keys) for level in levels.tolist()]

    def transform(self, table: Table) -> FloatArray:
        """(rows, names), for an adopted table."""
        return dense(self.matrix(table))

    def matrix(self, table: Table) -> Matrix:
        """As `transform`, but sparse where the encoding is."""
        return self.encoder.transform(self._columns(table))

    def novelties(self, table: Table) -> list[str]:
        """Absent columns, new levels, unknown entities and training rows, in an adopted table."""
        notes, entities = [], self.encoder.entities
        if absent := self.absent(table):
            notes.append(f"The table lacks {absent}. Every row counts as blank there.")
        for name, column in self._columns(table).items():
            if name not in table.columns:
                continue
            is_new = self.levels[name].get_indexer(column.labels) < 0
            if new := _examples(column.present(), column.labels[is_new]):
                notes.append(f"{quote(name)} has {new} not seen in training.")
            if is_new[0] and column.counts[0]:
                notes.append(
                    f"{quote(name)} is blank in {count(column.counts[0], 'row')}, as it never was "
                    "in training. A blank is encoded like a new level."
                )
            for side, known in entities.sides.items() if name == entities.key else ():
                if unknown := _examples(column.present(), column.labels.difference(known)):
                    notes.append(f"{quote(name)} has {unknown} not in the {side}.")
        return notes + self._training_rows(table)

    def absent(self, table: Table) -> str:
        """The columns that it reads and the table lacks, in words."""
        return listing([quote(name) for name in self.levels if name not in table.columns], 20)

    def unknown_entities(self, table: Table) -> list[str]:
        """Warnings of keys that are new since training, and of which nothing is known."""
        entities = self.encoder.entities
        if not entities.sides or entities.key not in self.levels:
            return []
        keys = self._columns(table)[entities.key].present()
        new = keys.labels.difference(self.levels[entities.key])
        return [
            f"{quote(entities.key)} has {unknown} not in the {side}, so those rows are "
            "encoded without it. Give the new entities to add_entities first."
            for side, known in entities.sides.items()
            if (unknown := _examples(keys, new.difference(known)))
        ]

    def _columns(self, table: Table) -> Columns:
        blank = pd.Categorical.from_codes(np.full(len(table), -1), [])
        return {
            name: Categories.of(table[name].levels if name in table.columns else blank)
            for name in self.levels
        }

    def _training_rows(self, table: Table) -> list[str]:
        if not self.is_supervised:
            return []
        if absent := [quote(name) for name in self.trained_on.columns if name not in table.columns]:
            return [
                f"Without {listing(absent, 3)}, it cannot be told whether any row was in training."
            ]
        if not len(rows := np.flatnonzero(self.trained_on.found_in(table))):
            return []
        return [
            f"{len(rows):,} of {count(len(table), 'row')} (counting from 0: {listing(rows)}) "
            f"equal a row that was in training, in {count(len(self.trained_on.columns), 'column')}"
            ". A training row's encoding holds its own label, so do not train or score a model "
            "on it: use the cross-fitted table for that."
        ]


def class_key(encoder: Encoder, classes: list[str]) -> list[str]:
    """A note on which class each numbered column stands for, if there are such columns."""
    encoding = ENCODINGS[encoder.encoding]
    has_means = encoding.smoothed and encoding.reads_target(encoder.columns, encoder.entities.key)
    if len(classes) <= 2 or not has_means:
        return []
    key = ", ".join(f"_{number} is {quote(name)}" for number, name in enumerate(classes))
    return [f"Each class has its own column of shares, and the name's ending says which: {key}."]


def _examples(column: Categories, labels: pd.Index) -> str:
    """As in `2 levels (5 rows), such as "x",`; empty if no row has any of these labels."""
    counts = pd.Series(column.counts, column.labels)
    counts = counts[counts.index.isin(labels) & (counts.index != MISSING)]
    if counts.empty:
        return ""
    levels, rows = count(len(counts), "level"), count(counts.sum(), "row")
    return f"{levels} ({rows}), such as {quote(counts.idxmax())},"


def dump_encoder(fitted: FittedEncoder) -> bytes:
    arrays: list[np.ndarray] = []
    description = {"encoder": pack(fitted, arrays)}
    return ENCODER_FILE.dump(description, {str(at): each for at, each in enumerate(arrays)})


def load_encoder(source: Path | bytes) -> FittedEncoder:
    return ENCODER_FILE.open(source, _build)


def _build(description: dict[str, Any], arrays: Arrays) -> FittedEncoder:
    fitted = unpack(FittedEncoder, description["encoder"], lambda number: arrays[str(number)])
    check_encoder(fitted)
    return fitted


def check_encoder(fitted: FittedEncoder) -> None:
    if not _works(fitted):
        raise ValueError("the parts of the encoder do not fit together")


def _works(fitted: FittedEncoder) -> bool:
    """Whether it encodes a level from training and a new one, to the columns that it names.

    The new one is a blank if names are read by a sentence model, which loading must not need.
    """
    columns = {}
    for name, labels in fitted.levels.items():
        new = MISSING if fitted.sentence_model else labels[-1] + " new"
        columns[name] = Categories.of(pd.Categorical([labels[-1] or None, new or None]))
    shape = fitted.encoder.transform(columns).shape
    return fitted.encoder.encoding in ENCODINGS and shape == (2, len(fitted.names))

"""A question put to a table: checked, joined and split, and ready for any encoding."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.comparison.question import Question, offered_encodings
from catlab.comparison.suggestions import category_columns
from catlab.encoders.dataset import Dataset, JoinedEntities, check_no_leak, join_entities
from catlab.encoders.encodings import ENCODINGS, fit_encoding
from catlab.encoders.entities import Join
from catlab.encoders.outliers import clip_outliers, working_unit
from catlab.encoders.parts import Encoder, Matrix
from catlab.encoders.scoring import auc, mean_of_defined, r_squared
from catlab.encoders.settings import EncoderSettings
from catlab.encoders.splits import HoldOutSplit, split_by
from catlab.encoders.targets import Target, read_target
from catlab.encoders.training import Categories, Fold, TrainingData
from catlab.errors import CatlabError
from catlab.table.table import Table
from catlab.vae.support import NO_TENSORFLOW
from catlab.vae.vectors import Embedding
from catlab.wording import count, quote

MAX_CELLS = 150_000_000
LARGEST = 1e30  # stands for infinity among the features
FEATURE_ENCODING = "one_hot"  # of the categories among the other features


def predict(target: Target, model: Any, features: Matrix) -> FloatArray:
    """The model's predictions, in the shape of the target's `outputs`."""
    if not target.classes:
        return np.asarray(model.predict(features))[:, None]
    chances = np.zeros((features.shape[0], len(target.classes)))
    chances[:, model.classes_.astype(int)] = model.predict_proba(features)
    return chances if len(target.classes) > 2 else chances[:, 1:]


def score(target: Target, rows: IntArray, predicted: FloatArray) -> float:
    """R², or AUC; with many classes, the mean AUC of each against the rest."""
    if not target.classes:
        return r_squared(target.values[rows], predicted[:, 0])
    pairs = zip(target.outputs(rows).T, predicted.T, strict=True)
    return mean_of_defined(np.array([auc(y == 1, chances) for y, chances in pairs]))


def check_enough(target: Target, folds: int) -> None:
    values, counts = np.unique(target.values[target.labelled], return_counts=True)
    if target.classes and counts.min() < folds:
        rarest = quote(target.classes[int(values[counts.argmin()])])
        raise CatlabError(
            f"The class {rarest} of {quote(target.name)} has {count(counts.min(), 'row')}, too few "
            f"for {folds} folds. Use fewer folds, or choose a larger class as the positive level."
        )
    if counts.sum() < 2 * folds:
        raise CatlabError(f"Only {counts.sum()} rows have a target, too few for {folds} folds.")


class Block(NamedTuple):
    """Some input columns, for the training rows and for other rows."""

    train: Matrix
    other: Matrix
    encoder: Encoder | None = None  # None for a number that is taken as it is

    @property
    def categorical(self) -> list[bool]:
        return self.encoder.categorical if self.encoder else [False]


class Problem:
    def __init__(
        self,
        table: Table,
        question: Question,
        embedding: Embedding | None = None,
        attributes: Table | None = None,
    ) -> None:
        self.table, self.question = table, question
        self.embedding, self.attributes = embedding, attributes
        self.notes: list[str] = []
        target = read_target(
            table, question.target, question.target_type, question.positive, question.above
        )
        # The models learn and are scored in this unit. What is exported keeps the user's own.
        self.unit = working_unit(clip_outliers(target.values[target.labelled]))
        self.target = replace(target, values=target.values / self.unit)
        check_enough(self.target, question.folds)
        self.features = [table[name].name for name in question.features]
        self.encodings = self._encodings()
        self.data = self._dataset(target)
        self.rows, self.split, self.columns = self.data.rows, self.data.split, self.data.columns
        self.notes += self.data.notes
        classes = self.target.values[self.rows] if self.target.classes else None
        folds = self.split.outer(self.rows, question.folds, classes)
        self.folds: list[Fold] = [(self.rows[train], self.rows[test]) for train, test in folds]
        if any(np.ptp(self.target.values[train]) == 0 for train, _ in self.folds):
            raise CatlabError(
                "With this split, one fold's training rows all have the same target. "
                "Use fewer folds, or another split."
            )

    def unseen(self, train: IntArray, test: IntArray) -> BoolArray:
        """Which test rows have, in any category column, a level that the training rows lack."""
        new = [
            ~np.isin(column.codes[test], column.codes[train]) for column in self.columns.values()
        ]
        return np.asarray(np.any(new, axis=0))

    def settings(self, encoding: str) -> EncoderSettings:
        """Those with which `CategoryEncoder` fits this encoding as the comparison does."""
        question = self.question
        return EncoderSettings(
            method=encoding,
            columns=self.data.names,
            smoothing=question.smoothing,
            column_smoothing=question.column_smoothing,
            seed=question.seed,
            target_type=self.target.target_type,
            positive=question.positive,
            above=question.above,
            all_levels=question.learner == "linear",
            meaning=question.meaning if ENCODINGS[encoding].reads_meaning else None,
        )

    def training(self, rows: IntArray, encoding: str = FEATURE_ENCODING) -> TrainingData:
        training = self.data.training(rows, self.settings(encoding))
        return replace(training, y=training.y / self.unit)

    def encode(self, encoding: str, train: IntArray, other: IntArray) -> Block:
        """An encoding's inputs. Only the `train` rows are learnt from."""
        encoder, encoded = fit_encoding(encoding, self.training(train, encoding), MAX_CELLS)
        others = {name: column.take(other) for name, column in self.data.inputs.items()}
        return Block(encoded, encoder.transform(others), encoder)

    def common_inputs(self, train: IntArray, other: IntArray) -> Iterator[Block]:
        """The features that every encoding gets: numbers as they are, categories one-hot."""
        training = self.training(train)
        for name in self.features:
            if self.table.is_quantity(name):
                values = _finite(self.table.quantity(name))
                yield Block(values[train], values[other])
            else:
                column = Categories.of(self.table[name].levels)
                only = replace(training, columns={name: column.take(train)})
                encoder, encoded = fit_encoding(FEATURE_ENCODING, only)
                yield Block(encoded, encoder.transform({name: column.take(other)}), encoder)

    @property
    def joins(self) -> dict[str, Join]:
        return self.data.joined.joins if self.data.joined else {}

    @cached_property
    def key(self) -> str:
        """The table's column that names the entity."""
        if self.question.on is not None:
            return self.question.on
        if self.embedding is not None:
            return str(self.embedding.ids.name)
        return self.attributes.id_name if self.attributes is not None else ""

    def _column_names(self) -> tuple[str, ...]:
        question = self.question
        taken = (question.target, question.group, question.time, *question.features)
        if not (names := question.columns or category_columns(self.table, taken)):
            raise CatlabError("There is no category column to encode. Choose at least one.")
        return tuple(names)

    def _encodings(self) -> list[str]:
        sides = {"embedding": self.embedding, "attributes": self.attributes}
        given = [name for name, side in sides.items() if side is not None]
        offered = offered_encodings(given, self.question.learner)
        encodings = list(
            self.question.encodings or (encoding for encoding, is_on in offered.items() if is_on)
        )
        for encoding in (each for each in encodings if each not in offered):
            start = f"The encoding {quote(encoding)}"
            if ENCODINGS[encoding].needs_tensorflow:
                raise CatlabError(f"{start} trains a network. {NO_TENSORFLOW}")
            raise CatlabError(f"{start} needs the {ENCODINGS[encoding].needs} to be given.")
        rivals = (ENCODINGS[encoding].rival for encoding in encodings)
        return list(dict.fromkeys([*encodings, *(rival for rival in rivals if rival in offered)]))

    def _dataset(self, target: Target) -> Dataset:
        question, names = self.question, self._column_names()
        split = split_by(self.table, question.seed, question.group, question.time)
        data = Dataset(self.table, names, target, split, self._join())
        if question.hold_out is None:
            return data
        columns = data.columns
        widest = max(columns, key=lambda name: (name == self.key, columns[name].size))
        self.notes.append(f"Whole categories of {quote(widest)} are held out.")
        split = HoldOutSplit(question.seed, columns[widest].codes, question.hold_out)
        return replace(data, split=split)

    def _join(self) -> JoinedEntities | None:
        """Only what some encoding reads is joined."""
        needed, target = (
            {side for encoding in self.encodings for side in ENCODINGS[encoding].reads},
            self.target.name,
        )
        attributes = self.attributes if "attributes" in needed else None
        embedding = self.embedding if "embedding" in needed else None
        if attributes is None and embedding is None:
            return None
        if embedding is not None:
            check_no_leak(
                embedding, self.table.cells[target], self.table, self.key, self.attributes
            )
        if embedding is not None and embedding.trained_on is None:
            self.notes.append(
                "The embedding does not say which columns it was trained on. "
                f"If {quote(target)} was one of them, its score is too good."
            )
        return join_entities(self.table, self.key, attributes, embedding, target)


def _finite(values: FloatArray) -> FloatArray:
    """A column for the trees: inf becomes a very large number, and missing stays missing."""
    return np.clip(values, -LARGEST, LARGEST)[:, None]

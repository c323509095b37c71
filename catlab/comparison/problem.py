"""A question put to a table: checked, joined and split, and able to encode rows for any arm."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.comparison.question import Question, offered_arms
from catlab.comparison.suggestions import category_columns
from catlab.comparison.targets import read_target
from catlab.embedding.vectors import Embedding
from catlab.encoders import splits
from catlab.encoders.arms import ARMS, fit_arm
from catlab.encoders.entities import Entities, keys_of
from catlab.encoders.fitted import Encoder, Fitted
from catlab.encoders.joins import Join, join
from catlab.encoders.parts import Matrix
from catlab.encoders.training import Categories, Fold, Training
from catlab.errors import CatlabError
from catlab.tables.table import ROW, Table
from catlab.wording import count, listing, quote

MAX_CELLS = 150_000_000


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
        self.target = read_target(table, question)
        self.columns = {name: Categories.of(table[name].levels) for name in self._column_names()}
        self.features = [table[name].name for name in question.features]
        self.arms = self._arms()
        self.joins = self._joins()
        self.split = self._split()
        self.rows = self._usable_rows()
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

    def training(self, rows: IntArray) -> Training:
        return Training(
            {name: column.take(rows) for name, column in self.columns.items()},
            self.target.outputs(rows),
            self.split.inner(rows),
            self.split.turns(rows),
            numeric=not self.target.classes,
            entities=self.entities,
            keys=self.keys.take(rows) if self.joins else None,
            seed=self.question.seed,
            sparse=self.question.learner == "linear",
        )

    def fit(self, arm: str, rows: IntArray) -> Fitted:
        by = replace(self.training(rows), smoothing=self.question.smoothing_for(arm))
        return fit_arm(arm, by, MAX_CELLS)

    def encode(self, arm: str, train: IntArray, other: IntArray) -> Block:
        """An arm's inputs. Only the `train` rows are learnt from."""
        encoder, encoded = self.fit(arm, train)
        columns = {self.key: self.keys, **self.columns} if self.joins else self.columns
        others = {name: column.take(other) for name, column in columns.items()}
        return Block(encoded, encoder.transform(others), encoder)

    def common_inputs(self, train: IntArray, other: IntArray) -> Iterator[Block]:
        """The other features, which every arm gets: numbers as they are, categories one-hot."""
        by = self.training(train)
        for name in self.features:
            if self.table.is_quantity(name):
                values = _finite(self.table.quantity(name))
                yield Block(values[train], values[other])
            else:
                column = Categories.of(self.table[name].levels)
                only = replace(by, columns={name: column.take(train)})
                encoder, encoded = fit_arm("one_hot", only)
                yield Block(encoded, encoder.transform({name: column.take(other)}), encoder)

    @cached_property
    def entities(self) -> Entities:
        attributes = self.attributes if "attributes" in self.joins else None
        embedding = self.embedding if "embedding" in self.joins else None
        return Entities.of(self.key, attributes, embedding, [self.question.target])

    @cached_property
    def keys(self) -> Categories:
        """Each row's entity."""
        if self.key in self.table.columns:
            return Categories.of(self.table[self.key].levels)
        return Categories.of(pd.Categorical(np.arange(len(self.table))))

    @cached_property
    def key(self) -> str:
        """The table's column that names the entity."""
        if self.question.on is not None:
            return self.question.on
        if self.embedding is not None:
            return str(self.embedding.ids.name)
        return self.attributes.id_name if self.attributes is not None else ""

    def _column_names(self) -> list[str]:
        question = self.question
        taken = (question.target, question.group, question.time, *question.features)
        if not (names := question.columns or category_columns(self.table, taken)):
            raise CatlabError("There is no category column to encode. Choose at least one.")
        return list(names)

    def _arms(self) -> list[str]:
        sides = {"embedding": self.embedding, "attributes": self.attributes}
        given = [name for name, side in sides.items() if side is not None]
        offered = offered_arms(given, self.question.learner)
        arms = list(self.question.arms or (arm for arm, is_on in offered.items() if is_on))
        for arm in arms:
            if arm not in offered:
                raise CatlabError(f"The arm {quote(arm)} needs the {ARMS[arm].needs} to be given.")
        if "embedding" in arms and "attributes" in offered and "attributes" not in arms:
            arms.append("attributes")  # the embedding never runs without its fair rival
        return arms

    def _joins(self) -> dict[str, Join]:
        needed = {side for arm in self.arms for side in ARMS[arm].reads}
        target = self.question.target
        sides = {}
        if self.embedding is not None and "embedding" in needed:
            if target in (self.embedding.trained_on or ()):
                raise CatlabError(
                    f"The embedding was trained on {quote(target)}, so it has seen the answers. "
                    "Train it again with that column's role set to ignored."
                )
            sides["embedding"] = self.embedding.ids
            if self.embedding.trained_on is None:
                self.notes.append(
                    "The embedding file does not say which columns it was trained on. "
                    f"If {quote(target)} was one of them, its score is too good."
                )
        if self.attributes is not None and "attributes" in needed:
            sides["attributes"] = keys_of(self.attributes, self.key)
            if target in self.attributes.inputs:
                self.notes.append(f"The attributes' own {quote(target)} is left out.")
        if not sides:
            return {}
        by_number = self.key == ROW and ROW not in self.table.columns
        if by_number and any(len(keys) != len(self.table) for keys in sides.values()):
            raise CatlabError(
                "The entities have no id and are not this table's rows. Choose a key."
            )
        keys = pd.Series(range(len(self.table)) if by_number else self.table[self.key].cells)
        joins = {what: join(keys.rename(self.key), side, what) for what, side in sides.items()}
        self.notes += [note for each in joins.values() for note in each.notes]
        return joins

    def _split(self) -> splits.RandomSplit:
        question, table = self.question, self.table
        if question.group is not None:
            return splits.GroupSplit(
                question.seed, Categories.of(table[question.group].levels).codes
            )
        if question.time is not None:
            if not table.is_quantity(table[question.time].name):
                raise CatlabError(f"The time column {quote(question.time)} needs dates or numbers.")
            return splits.TimeSplit(question.seed, table.quantity(question.time))
        if question.hold_out is not None:
            widest = max(self.columns, key=lambda name: (name == self.key, self.columns[name].size))
            self.notes.append(f"Whole categories of {quote(widest)} are held out.")
            return splits.HoldOutSplit(question.seed, self.columns[widest].codes, question.hold_out)
        return splits.RandomSplit(question.seed)

    def _usable_rows(self) -> IntArray:
        rows = self.target.labelled
        if left_out := len(self.table) - len(rows):
            blanks = listing(map(quote, self.target.blanks))
            why = f" A target of {blanks} counts as none." if blanks else ""
            self.notes.append(f"Left out for having no target: {count(left_out, 'row')}.{why}")
        if isinstance(self.split, splits.TimeSplit):
            timeless = np.isnan(self.split.times[rows])
            if timeless.any():
                self.notes.append(f"Left out for having no time: {count(timeless.sum(), 'row')}.")
            rows = rows[~timeless]
        return rows


def _finite(values: FloatArray) -> FloatArray:
    """A column for the trees: inf becomes a very large number, and missing stays missing."""
    return np.clip(values, -1e30, 1e30)[:, None]

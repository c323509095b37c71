"""The target of a comparison: binary, multiclass or numeric."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.comparison.question import Question
from catlab.encoders.answers import MAX_CLASSES, no_answers
from catlab.encoders.parts import Matrix
from catlab.encoders.scoring import auc, mean_of_defined, r_squared
from catlab.errors import CatlabError
from catlab.tables.column import plain_levels
from catlab.tables.table import Table
from catlab.wording import count, listing, quote


@dataclass(frozen=True, eq=False)
class Target:
    values: FloatArray  # per table row: a class number or a quantity; NaN where there is none
    classes: list[str]  # empty for a numeric target
    blanks: tuple[str, ...] = ()  # the texts, such as NA, that were taken to mean no target

    @property
    def metric(self) -> str:
        return "auc" if self.classes else "r2"

    @property
    def labelled(self) -> IntArray:
        return np.flatnonzero(~np.isnan(self.values))

    def outputs(self, rows: IntArray) -> FloatArray:
        """What target encoders average: (rows, 1), or one-hot if there are over two classes."""
        values = self.values[rows, None]
        return (values == np.arange(len(self.classes))) * 1.0 if len(self.classes) > 2 else values

    def predict(self, model: Any, features: Matrix) -> FloatArray:
        """The model's guesses, in the shape of `outputs`."""
        if not self.classes:
            return np.asarray(model.predict(features))[:, None]
        chances = np.zeros((features.shape[0], len(self.classes)))
        chances[:, model.classes_.astype(int)] = model.predict_proba(features)
        return chances if len(self.classes) > 2 else chances[:, 1:]

    def score(self, rows: IntArray, guesses: FloatArray) -> float:
        """R², or AUC; with many classes, the mean AUC of each against the rest."""
        if not self.classes:
            return r_squared(self.values[rows], guesses[:, 0])
        pairs = zip(self.outputs(rows).T, guesses.T, strict=True)
        return mean_of_defined(np.array([auc(y == 1, guess) for y, guess in pairs]))


def read_target(table: Table, question: Question) -> Target:
    column, name = table[question.target], quote(question.target)
    positive = None
    if question.positive is not None:
        [positive] = plain_levels(pd.Index([question.positive.strip()]))
    blanks = tuple(text for text in no_answers(column.levels.categories) if text != positive)
    levels = column.levels.remove_categories(list(blanks))
    if question.above is not None:
        values = column.numbers()
        if np.isnan(values).all():
            raise CatlabError(f"The target {name} holds no numbers, so none is above a value.")
        classes = [f"{question.above:g} or below", f"above {question.above:g}"]
        values = np.where(np.isnan(values), np.nan, values > question.above)
    elif positive is not None:
        if positive not in levels.categories:
            known = listing(map(quote, levels.categories), at_most=10)
            raise CatlabError(f"The target {name} has no level {quote(positive)}. It has {known}.")
        classes = [f"not {positive}", positive]
        values = np.where(levels.isna(), np.nan, levels == positive)
    elif table.is_quantity(column.name) and len(levels.categories) > 2:
        classes, values = [], table.quantity(column.name)
        values = np.where(np.isfinite(values), values, np.nan)
    elif len(levels.categories) > MAX_CLASSES:
        raise CatlabError(
            f"The target {name} has {len(levels.categories):,} classes; the limit is "
            f"{MAX_CLASSES}. Choose one of them as the positive level."
        )
    else:
        classes = sorted(levels.categories)
        values = np.where(levels.isna(), np.nan, levels.reorder_categories(classes).codes)
    target = Target(values, classes, blanks)
    _check_enough(target, name, question.folds)
    return target


def answers(table: Table, name: str) -> list[str]:
    """A target's levels, the most common first."""
    levels = table[name].levels
    counts = levels.value_counts().drop(no_answers(levels.categories))
    return list(counts.sort_values(ascending=False, kind="stable").index)


def _check_enough(target: Target, name: str, folds: int) -> None:
    values, counts = np.unique(target.values[target.labelled], return_counts=True)
    if len(values) < 2:
        found = "only one class" if len(values) else "no values"
        raise CatlabError(f"The target {name} has {found}, so there is nothing to predict.")
    if target.classes and counts.min() < folds:
        rarest = quote(target.classes[int(values[counts.argmin()])])
        raise CatlabError(
            f"The class {rarest} of {name} has {count(counts.min(), 'row')}, too few for {folds} "
            "folds. Use fewer folds, or choose a larger class as the positive level."
        )
    if counts.sum() < 2 * folds:
        raise CatlabError(f"Only {counts.sum()} rows have a target, too few for {folds} folds.")

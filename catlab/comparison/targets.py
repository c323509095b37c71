"""Scoring a model against a comparison's target."""

from typing import Any

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.parts import Matrix
from catlab.encoders.scoring import auc, mean_of_defined, r_squared
from catlab.encoders.targets import Target
from catlab.errors import CatlabError
from catlab.wording import count, quote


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

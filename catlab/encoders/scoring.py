"""The one model that every encoding is fed to, and the scores it is judged by."""

from contextlib import AbstractContextManager
from typing import TypeAlias

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import ThreadpoolController

from catlab.arrays import BoolArray, FloatArray

Booster: TypeAlias = HistGradientBoostingClassifier | HistGradientBoostingRegressor
THREADS = ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """A second thread gains little on these fits, and loses a lot when the machine is busy."""
    return THREADS.limit(limits=1, user_api="openmp")


def booster(regression: bool = False) -> Booster:
    kind = HistGradientBoostingRegressor if regression else HistGradientBoostingClassifier
    return kind(max_iter=80, max_leaf_nodes=15, early_stopping=False, random_state=0)


def auc(positive: BoolArray, scores: FloatArray) -> float:
    """The chance that a positive row outscores a negative one; NaN without both kinds.

    This is `roc_auc_score` without its checks, which would take most of a slider's time.
    """
    positives, negatives = np.sort(scores[positive]), np.sort(scores[~positive])
    if not (pairs := len(positives) * len(negatives)):
        return np.nan
    beaten = np.searchsorted(negatives, positives, side="left").sum()
    beaten_or_tied = np.searchsorted(negatives, positives, side="right").sum()
    return float((beaten + beaten_or_tied) / 2 / pairs)


def r_squared(y: FloatArray, guesses: FloatArray) -> float:
    if len(y) < 2 or np.ptp(y) == 0:
        return np.nan
    return float(1 - ((y - guesses) ** 2).mean() / y.var())


def mean_of_defined(values: FloatArray) -> float:
    """The mean, leaving out NaN; NaN if nothing is left."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else np.nan


def sd_of_defined(values: FloatArray) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.std(ddof=1)) if len(defined) > 1 else np.nan


def json_number(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 6)

"""The figures of a comparison."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import stats

from catlab.arrays import FloatArray
from catlab.encoders.scoring import mean_of_defined, sd_of_defined
from catlab.stored import stored

METRICS = {"auc": "AUC", "r2": "R²"}

# "score", "seen", "unseen", "train" or "seconds" -> one figure per fold
Figures = dict[str, list[float | None]]


@dataclass(frozen=True)
class Gap:
    """A mean difference over paired folds, and half the width of its 95% interval."""

    mean: float
    margin: float

    @property
    def is_clear(self) -> bool:
        return abs(self.mean) > self.margin

    def __str__(self) -> str:
        spread = f"± {self.margin:.3f}" if np.isfinite(self.margin) else "in a single fold"
        return f"{self.mean:+z.3f} {spread}"


def corrected_gap(differences: FloatArray, test_to_train: float) -> Gap:
    """Nadeau and Bengio's interval: folds share training rows, so 1/k becomes 1/k + test/train."""
    differences = differences[~np.isnan(differences)]
    k = len(differences)
    if k < 2:
        return Gap(mean_of_defined(differences), np.inf)
    variance = (1 / k + test_to_train) * differences.var(ddof=1)
    return Gap(float(differences.mean()), float(stats.t.ppf(0.975, k - 1) * np.sqrt(variance)))


@stored(baselines="yardsticks", encodings="arms")
@dataclass
class Results:
    """Plain data, so that a worker can save it as JSON after each encoding.

    A new field needs a default, so that stored results still open.
    """

    metric: str
    unseen_share: float
    matched_share: float | None
    test_to_train: float  # the ratio of a fold's test rows to its training rows
    notes: list[str]
    warnings: list[str]
    encodings: dict[str, Figures] = field(default_factory=dict)
    # Encodings that were not asked for, and were run because the verdict needs them.
    baselines: dict[str, Figures] = field(default_factory=dict)
    # Encoding -> what it was given beyond the category columns and the features, in words.
    given: dict[str, list[str]] = field(default_factory=dict)
    joined_by_row: bool = False  # each row has an entity to itself
    unsavable: dict[str, str] = field(default_factory=dict)  # encoding -> why it cannot be saved
    smoothing: dict[str, float] = field(default_factory=dict)  # column -> M, where it is estimated

    @property
    def ranked(self) -> list[str]:
        """The encodings that have a score, the best first."""
        scored = [encoding for encoding in self.encodings if not np.isnan(self.mean(encoding))]
        return sorted(scored, key=self.mean, reverse=True)

    def was_run(self, encoding: str) -> bool:
        return encoding in self.encodings or encoding in self.baselines

    def per_fold(self, encoding: str, figure: str = "score") -> FloatArray:
        return np.array((self.encodings | self.baselines)[encoding][figure], dtype=float)

    def mean(self, encoding: str, figure: str = "score") -> float:
        return mean_of_defined(self.per_fold(encoding, figure))

    def gap(self, encoding: str, rival: str, figure: str = "score") -> Gap:
        differences = self.per_fold(encoding, figure) - self.per_fold(rival, figure)
        return corrected_gap(differences, self.test_to_train)

    def to_frame(self) -> pd.DataFrame:
        records = {
            encoding: {
                "score": self.mean(encoding),
                "sd": sd_of_defined(self.per_fold(encoding)),
                **{figure: self.mean(encoding, figure) for figure in ("seen", "unseen", "train")},
                "seen_sd": sd_of_defined(self.per_fold(encoding, "seen")),
                "unseen_sd": sd_of_defined(self.per_fold(encoding, "unseen")),
                "seconds": self.per_fold(encoding, "seconds").sum(),
            }
            for encoding in self.encodings
        }
        return pd.DataFrame.from_dict(records, orient="index").rename_axis("arm")

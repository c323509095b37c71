"""The figures of a comparison."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from catlab.arrays import FloatArray
from catlab.encoders.encodings import ENCODINGS
from catlab.encoders.scoring import mean_of_defined, sd_of_defined
from catlab.stored import stored


class Metric(NamedTuple):
    name: str
    guessing: float  # the score of a model that knows nothing of a row

    @property
    def scale(self) -> str:
        return f"{self.guessing:g} is guessing, 1 is perfect"


METRICS = {"auc": Metric("AUC", 0.5), "r2": Metric("R²", 0.0)}
SUBSETS = {"score": "test rows", "seen": "seen test rows", "unseen": "unseen test rows"}
FEWEST_ROWS = 20  # for a score on the seen or the unseen rows
LEAST_GAP = 0.001  # scores are shown to three places, so any less is a tie

# "score", "seen", "unseen", "train" or "seconds" -> one figure per fold
Figures = dict[str, list[float | None]]


@dataclass(frozen=True)
class Gap:
    """A mean difference over paired folds, and half the width of its 95% interval."""

    mean: float
    margin: float

    @property
    def low(self) -> float:
        return self.mean - self.margin

    @property
    def high(self) -> float:
        return self.mean + self.margin

    @property
    def is_tie(self) -> bool:
        return abs(self.mean) < LEAST_GAP

    @property
    def is_clear(self) -> bool:
        return abs(self.mean) > self.margin and not self.is_tie

    def __str__(self) -> str:
        """Without "±", which stands for a standard deviation wherever catlab writes it."""
        return f"{self.mean:z.3f} (95% interval {self.low:z.3f} to {self.high:z.3f})"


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
    smoothing_of: str = ""  # the encoding that uses those Ms when it is fitted on all rows
    rows: dict[str, int] = field(default_factory=dict)  # behind "score", "seen" and "unseen"
    pooled: list[str] = field(default_factory=list)  # those of the three whose folds are pooled

    @property
    def ranked(self) -> list[str]:
        return self.ranking(self.encodings)

    def ranking(self, encodings: Iterable[str], figure: str = "score") -> list[str]:
        """Those that have this score: the best first, but one that leaks last, however good."""
        scores = {encoding: self.mean(encoding, figure) for encoding in encodings}
        scored = (encoding for encoding in scores if not np.isnan(scores[encoding]))
        return sorted(scored, key=lambda encoding: (ENCODINGS[encoding].leaks, -scores[encoding]))

    def has(self, figure: str) -> bool:
        """Whether there were rows enough for this score."""
        return bool(self.ranking(self.encodings, figure))

    def was_run(self, encoding: str) -> bool:
        return encoding in self.encodings or encoding in self.baselines

    def per_fold(self, encoding: str, figure: str = "score") -> FloatArray:
        return np.array((self.encodings | self.baselines)[encoding][figure], dtype=float)

    def mean(self, encoding: str, figure: str = "score") -> float:
        return mean_of_defined(self.per_fold(encoding, figure))

    def gap(self, encoding: str, rival: str, figure: str = "score") -> Gap:
        differences = self.per_fold(encoding, figure) - self.per_fold(rival, figure)
        return corrected_gap(differences, self.test_to_train)

    def differences(self, encoding: str, rival: str) -> pd.DataFrame:
        """A row for each kind of test rows that has a score."""
        gaps = {each: self.gap(encoding, rival, each) for each in SUBSETS if self.has(each)}
        records = [(gap.mean, gap.low, gap.high, gap.is_clear) for gap in gaps.values()]
        return pd.DataFrame(records, list(gaps), ["difference", "low", "high", "is_clear"])

    def fold_frame(self) -> pd.DataFrame:
        """A row for each encoding and fold."""
        records = [
            (encoding, fold, *scores)
            for encoding in self.encodings
            for fold, scores in enumerate(
                zip(*(self.per_fold(encoding, each) for each in SUBSETS), strict=True)
            )
        ]
        return pd.DataFrame(records, columns=["arm", "fold", *SUBSETS]).set_index(["arm", "fold"])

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

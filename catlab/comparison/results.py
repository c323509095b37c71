"""The figures of a comparison, and the verdict drawn from them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from catlab.arrays import FloatArray
from catlab.encoders.arms import arm_name
from catlab.encoders.scoring import json_number, mean_of_defined, sd_of_defined
from catlab.wording import listing

METRICS = {"auc": "AUC", "r2": "R²"}
LEAK = 0.02


@dataclass
class Results:
    """Plain data, so that a worker can save it as JSON after each arm."""

    metric: str
    unseen_share: float
    matched_share: float | None
    test_to_train: float  # the ratio of a fold's test rows to its training rows
    notes: list[str]
    warnings: list[str]
    # arm -> "score", "seen", "unseen", "train" or "seconds" -> one figure per fold
    arms: dict[str, dict[str, list[float | None]]] = field(default_factory=dict)

    def per_fold(self, arm: str, figure: str = "score") -> FloatArray:
        return np.array(self.arms[arm][figure], dtype=float)

    def mean(self, arm: str, figure: str = "score") -> float:
        return mean_of_defined(self.per_fold(arm, figure))

    def to_frame(self) -> pd.DataFrame:
        records = {
            arm: {
                "score": self.mean(arm),
                "sd": sd_of_defined(self.per_fold(arm)),
                **{figure: self.mean(arm, figure) for figure in ("seen", "unseen", "train")},
                "seen_sd": sd_of_defined(self.per_fold(arm, "seen")),
                "unseen_sd": sd_of_defined(self.per_fold(arm, "unseen")),
                "seconds": self.per_fold(arm, "seconds").sum(),
            }
            for arm in self.arms
        }
        return pd.DataFrame.from_dict(records, orient="index").rename_axis("arm")

    def to_dict(self) -> dict[str, Any]:
        return {
            "metric": self.metric,
            "unseen_share": json_number(self.unseen_share),
            "matched_share": self.matched_share,
            "verdict": " ".join(verdict(self)),
            "arms": {
                arm: {name: json_number(value) for name, value in figures.items()}
                for arm, figures in self.to_frame().to_dict("index").items()
            },
            "notes": self.notes,
            "warnings": self.warnings,
        }


@dataclass(frozen=True)
class Gap:
    """A mean difference over paired folds, and half the width of its 95% interval."""

    mean: float
    margin: float

    @property
    def is_clear(self) -> bool:
        return abs(self.mean) > self.margin

    def __str__(self) -> str:
        return f"{self.mean:+.3f} ± {self.margin:.3f}"


def corrected_gap(differences: FloatArray, test_to_train: float) -> Gap:
    """Nadeau and Bengio's interval: folds share training rows, so 1/k becomes 1/k + test/train."""
    differences = differences[~np.isnan(differences)]
    k = len(differences)
    if k < 2:
        return Gap(mean_of_defined(differences), np.inf)
    variance = (1 / k + test_to_train) * differences.var(ddof=1)
    return Gap(float(differences.mean()), float(stats.t.ppf(0.975, k - 1) * np.sqrt(variance)))


def verdict(results: Results) -> list[str]:
    ranked = [arm for arm in results.arms if not np.isnan(results.mean(arm))]
    ranked.sort(key=results.mean, reverse=True)
    if not ranked:
        return ["No score is defined: no fold has test rows with differing targets."]
    return [_winner(results, ranked), *_on_the_embedding(results), *_on_leakage(results)]


def _gap(results: Results, arm: str, rival: str, figure: str = "score") -> Gap:
    differences = results.per_fold(arm, figure) - results.per_fold(rival, figure)
    return corrected_gap(differences, results.test_to_train)


def _winner(results: Results, ranked: list[str]) -> str:
    best, *others = ranked
    score = f"{METRICS[results.metric]} {results.mean(best):.3f}"
    if not others:
        return f"{_name(best)} scores {score}."
    if close := [arm for arm in others if not _gap(results, best, arm).is_clear]:
        rivals = listing(map(_name, close), at_most=3)
        return f"{_name(best)} leads with {score}, but it is too close to call against {rivals}."
    gap = _gap(results, best, others[0])
    return f"{_name(best)} wins with {score}, ahead of {_name(others[0])} by {gap}."


def _on_the_embedding(results: Results) -> list[str]:
    if "embedding" not in results.arms:
        return []
    sentences = []
    rival = next((arm for arm in ("target", "target_counts", "none") if arm in results.arms), None)
    if rival and not np.isnan(results.mean("embedding", "unseen")):
        gap = _gap(results, "embedding", rival, "unseen")
        outcome = "it helps" if gap.mean > 0 else "it does harm"
        outcome = outcome if gap.is_clear else "too close to call"
        sentences.append(
            f"On categories never seen, the embedding scores "
            f"{results.mean('embedding', 'unseen'):.3f} and {_name(rival)} "
            f"{results.mean(rival, 'unseen'):.3f}: {outcome}."
        )
    if "attributes" not in results.arms:
        return [*sentences, "It was not set against the plain attributes, which may do as well."]
    gap = _gap(results, "embedding", "attributes")
    if not gap.is_clear:
        outcome = "The plain attributes do as well as the embedding: too close to call"
    elif gap.mean > 0:
        outcome = "The embedding beats the plain attributes"
    else:
        outcome = "The plain attributes beat the embedding"
    return [*sentences, f"{outcome} (embedding {gap})."]


def _on_leakage(results: Results) -> list[str]:
    if not {"target", "target_naive"} <= results.arms.keys():
        return []
    train, test = results.mean("target_naive", "train"), results.mean("target_naive")
    if train - test < results.mean("target", "train") - results.mean("target") + LEAK:
        return []
    return [
        f"Without cross-fitting, target means leak: {train:.3f} in training, {test:.3f} in test."
    ]


def _name(arm: str) -> str:
    return f"“{arm_name(arm)}”"

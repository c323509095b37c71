"""What a comparison's figures say, in sentences. Each figure names the rows it was measured on."""

from typing import Any

import numpy as np

from catlab.comparison.results import METRICS, Results
from catlab.encoders.arms import arm_name
from catlab.encoders.scoring import json_number
from catlab.wording import count, listing, quote

LEAK = 0.02
# The arms that claim to know something of a category never seen, as the verdict calls them.
CURES = {"informed": "the informed encoding", "embedding": "the embedding"}
# A cure has to beat both no category and a target mean. Any one arm of each kind will do.
YARDSTICKS = (("none",), ("target", "target_counts"))


def verdict(results: Results) -> list[str]:
    if not results.arms:
        return ["No encoding was scored."]
    if not results.ranked:
        return ["No score is defined: no fold has test rows with differing targets."]
    return [
        _on_the_winner(results),
        *_on_what_it_was_given(results),
        *_on_unseen_rows(results),
        *_on_the_attributes(results),
        *_on_leakage(results),
    ]


def remarks(results: Results) -> list[str]:
    """The notes, the estimates of M, and why a score is undefined wherever one is."""
    return [*results.notes, *_on_smoothing(results), *_on_undefined_scores(results)]


def summary(results: Results) -> dict[str, Any]:
    """What `catlab compare --json` prints."""
    return {
        "metric": results.metric,
        "unseen_share": json_number(results.unseen_share),
        "matched_share": results.matched_share,
        "verdict": " ".join(verdict(results)),
        "arms": {
            arm: {name: json_number(value) for name, value in figures.items()}
            for arm, figures in results.to_frame().to_dict("index").items()
        },
        "smoothing": results.smoothing,
        "notes": remarks(results),
        "warnings": results.warnings,
    }


def missing_yardsticks(arms: list[str]) -> list[str]:
    """The arms that must run beside these for the verdict on unseen rows to be fair."""
    if CURES.keys().isdisjoint(arms):
        return []
    return [kind[0] for kind in YARDSTICKS if set(kind).isdisjoint(arms)]


def _on_the_winner(results: Results) -> str:
    best, *others = results.ranked
    start = f"On all test rows, {_name(best)}"
    score = f"{METRICS[results.metric]} {results.mean(best):z.3f}"
    if not others:
        return f"{start} scores {score}."
    if close := [arm for arm in others if not results.gap(best, arm).is_clear]:
        rivals = listing(map(_name, close), at_most=3)
        return f"{start} leads with {score}, but it is too close to call against {rivals}."
    gap = results.gap(best, others[0])
    return f"{start} wins with {score}, ahead of {_name(others[0])} by {gap}."


def _on_what_it_was_given(results: Results) -> list[str]:
    best = results.ranked[0]
    if not (given := results.given.get(best)):
        return []
    peers = [arm for arm in results.arms if arm != best and results.given.get(arm)]
    rest = f"of the others, only {listing(map(_name, peers))} had anything joined"
    sentence = f"{_name(best)} was also given {listing(given)}; {rest}."
    if not peers:
        sentence = f"{_name(best)} alone was given {listing(given)}."
    if results.joined_by_row:
        sentence += (
            " These describe the row itself, so the lead may be theirs and not the encoding's."
            " Add them to the features, which every encoding gets."
        )
    return [sentence]


def _on_unseen_rows(results: Results) -> list[str]:
    rivals = [arm for kind in YARDSTICKS for arm in kind if results.was_run(arm)]
    sentences = []
    for arm, name in CURES.items():
        if arm not in results.arms or not rivals or np.isnan(results.mean(arm, "unseen")):
            continue
        rival = max(rivals, key=lambda each: results.mean(each, "unseen"))
        gap = results.gap(arm, rival, "unseen")
        if not gap.is_clear:
            outcome = "too close to call"
        elif gap.mean < 0:
            outcome = "it does harm"
        elif lacking := missing_yardsticks([arm, *rivals]):  # stored by an earlier release
            outcome = f"it is ahead, but {listing(map(_name, lacking))} was not run"
        else:
            outcome = "it helps"
        sentences.append(
            f"On categories never seen, {name} scores {results.mean(arm, 'unseen'):z.3f} and "
            f"{_name(rival)} {results.mean(rival, 'unseen'):z.3f}: {outcome}."
        )
    return sentences


def _on_the_attributes(results: Results) -> list[str]:
    if "embedding" not in results.arms:
        return []
    if "attributes" not in results.arms:
        return ["The embedding was not set against the plain attributes, which may do as well."]
    sentences = []
    for figure, rows in [("unseen", "categories never seen"), ("score", "all test rows")]:
        gap = results.gap("embedding", "attributes", figure)
        if np.isnan(gap.mean):
            continue
        if not gap.is_clear:
            outcome = "the plain attributes do as well as the embedding: too close to call"
        elif gap.mean > 0:
            outcome = "the embedding beats the plain attributes"
        else:
            outcome = "the plain attributes beat the embedding"
        sentences.append(f"On {rows}, {outcome} (embedding {gap}).")
    return [" ".join(sentences)]


def _on_leakage(results: Results) -> list[str]:
    if "target_naive" not in results.arms or not results.was_run("target"):
        return []
    train, test = results.mean("target_naive", "train"), results.mean("target_naive")
    if train - test < results.mean("target", "train") - results.mean("target") + LEAK:
        return []
    return [
        f"Without cross-fitting, target means leak: {train:z.3f} on training rows, "
        f"{test:z.3f} on all test rows."
    ]


def _on_smoothing(results: Results) -> list[str]:
    if not results.smoothing:
        return []
    each = (f"{m:.3g} for {quote(name)}" for name, m in results.smoothing.items())
    return [
        f"M is estimated from each fold's training rows. On all rows it is {listing(each, 10)}."
    ]


def _on_undefined_scores(results: Results) -> list[str]:
    """A score needs two rows whose targets differ, so a fold lacks it for every arm or for none."""
    if not results.arms:
        return []
    arm, sentences = next(iter(results.arms)), []
    for figure, rows, share in [
        ("score", "test rows", 1),
        ("seen", "seen test rows", 1 - results.unseen_share),
        ("unseen", "unseen test rows", results.unseen_share),
    ]:
        undefined = np.isnan(results.per_fold(arm, figure))
        cause = f"the {rows} are too few, or all have the same target"
        if share == 0:
            sentences.append(f"No test row was {figure}, so that score is undefined.")
        elif undefined.all():
            sentences.append(f"The score on {rows} is undefined: in every fold, {cause}.")
        elif undefined.any():
            folds = count(int(undefined.sum()), "fold")
            sentences.append(f"The score on {rows} leaves out {folds}, where {cause}.")
    return sentences


def _name(arm: str) -> str:
    return f"“{arm_name(arm)}”"

"""What a comparison's figures say, in sentences. Each figure names the rows it was measured on."""

from typing import Any

import numpy as np

from catlab.comparison.results import METRICS, Results
from catlab.encoders.registry import ENCODINGS, encoding_name
from catlab.encoders.scoring import json_number
from catlab.wording import count, listing, quote

LEAK = 0.02


def verdict(results: Results) -> list[str]:
    if not results.encodings:
        return ["No encoding was scored."]
    if not results.ranked:
        return ["No score is defined: no fold has test rows with differing targets."]
    return [
        _on_the_winner(results),
        *_on_what_it_was_given(results),
        *_on_unseen_rows(results),
        *(
            _on_the_rival(results, encoding)
            for encoding in results.encodings
            if ENCODINGS[encoding].rival
        ),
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
            encoding: {name: json_number(value) for name, value in figures.items()}
            for encoding, figures in results.to_frame().to_dict("index").items()
        },
        "smoothing": results.smoothing,
        "notes": remarks(results),
        "warnings": results.warnings,
    }


def missing_baselines(encodings: list[str]) -> list[str]:
    """The encodings that must run beside these for the verdict on unseen rows to be fair."""
    if not any(ENCODINGS[encoding].predicts_unseen for encoding in encodings):
        return []
    first_of_kind: dict[str, str] = {}
    for name, encoding in ENCODINGS.items():
        first_of_kind.setdefault(encoding.baseline, name)
    present = {ENCODINGS[encoding].baseline for encoding in encodings}
    return [name for kind, name in first_of_kind.items() if kind and kind not in present]


def _on_the_winner(results: Results) -> str:
    best, *others = results.ranked
    start = f"On all test rows, {_name(best)}"
    score = f"{METRICS[results.metric]} {results.mean(best):z.3f}"
    if not others:
        return f"{start} scores {score}."
    if close := [encoding for encoding in others if not results.gap(best, encoding).is_clear]:
        rivals = listing(map(_name, close), at_most=3)
        return f"{start} leads with {score}, but it is too close to call against {rivals}."
    gap = results.gap(best, others[0])
    return f"{start} wins with {score}, ahead of {_name(others[0])} by {gap}."


def _on_what_it_was_given(results: Results) -> list[str]:
    best = results.ranked[0]
    if not (given := results.given.get(best)):
        return []
    peers = [
        encoding
        for encoding in results.encodings
        if encoding != best and results.given.get(encoding)
    ]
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
    rivals = [
        encoding
        for encoding in ENCODINGS
        if ENCODINGS[encoding].baseline and results.was_run(encoding)
    ]
    sentences = []
    for encoding in (name for name, each in ENCODINGS.items() if each.predicts_unseen):
        if (
            encoding not in results.encodings
            or not rivals
            or np.isnan(results.mean(encoding, "unseen"))
        ):
            continue
        rival = max(rivals, key=lambda each: results.mean(each, "unseen"))
        gap = results.gap(encoding, rival, "unseen")
        if not gap.is_clear:
            outcome = "too close to call"
        elif gap.mean < 0:
            outcome = "it does harm"
        elif lacking := missing_baselines([encoding, *rivals]):  # stored by an earlier release
            outcome = f"it is ahead, but {listing(map(_name, lacking))} was not run"
        else:
            outcome = "it helps"
        sentences.append(
            f"On categories never seen, {_phrase(encoding)} scores "
            f"{results.mean(encoding, 'unseen'):z.3f} "
            f"and {_name(rival)} {results.mean(rival, 'unseen'):z.3f}: {outcome}."
        )
    return sentences


def _on_the_rival(results: Results, encoding: str) -> str:
    ours, theirs = _phrase(encoding), _phrase(rival := ENCODINGS[encoding].rival)
    if rival not in results.encodings:
        return f"{ours[0].upper()}{ours[1:]} was not set against {theirs}, which may do as well."
    sentences = []
    for figure, rows in [("unseen", "categories never seen"), ("score", "all test rows")]:
        gap = results.gap(encoding, rival, figure)
        if np.isnan(gap.mean):
            continue
        if not gap.is_clear:
            outcome = f"{theirs} do as well as {ours}: too close to call"
        else:
            outcome = f"{ours} beats {theirs}" if gap.mean > 0 else f"{theirs} beat {ours}"
        sentences.append(f"On {rows}, {outcome} ({encoding} {gap}).")
    return " ".join(sentences)


def _on_leakage(results: Results) -> list[str]:
    """A leak shows as a drop from training rows to test rows, beyond the cross-fitted form's."""

    def drop(encoding: str) -> float:
        return results.mean(encoding, "train") - results.mean(encoding)

    return [
        f"Without cross-fitting, target means leak: {results.mean(encoding, 'train'):z.3f} on "
        f"training rows, {results.mean(encoding):z.3f} on all test rows."
        for encoding in results.encodings
        if results.was_run(honest := ENCODINGS[encoding].leaky_form_of)
        and drop(encoding) >= max(drop(honest), 0) + LEAK
    ]


def _on_smoothing(results: Results) -> list[str]:
    if not results.smoothing:
        return []
    each = (f"{m:.3g} for {quote(name)}" for name, m in results.smoothing.items())
    return [
        f"M is estimated from each fold's training rows. On all rows it is {listing(each, 10)}."
    ]


def _on_undefined_scores(results: Results) -> list[str]:
    """A score needs two rows whose targets differ, so a fold has it for all encodings or none."""
    if not results.encodings:
        return []
    encoding, sentences = next(iter(results.encodings)), []
    for figure, rows, share in [
        ("score", "test rows", 1),
        ("seen", "seen test rows", 1 - results.unseen_share),
        ("unseen", "unseen test rows", results.unseen_share),
    ]:
        undefined = np.isnan(results.per_fold(encoding, figure))
        cause = f"the {rows} are too few, or all have the same target"
        if share == 0:
            sentences.append(f"No test row was {figure}, so that score is undefined.")
        elif undefined.all():
            sentences.append(f"The score on {rows} is undefined: in every fold, {cause}.")
        elif undefined.any():
            folds = count(int(undefined.sum()), "fold")
            sentences.append(f"The score on {rows} leaves out {folds}, where {cause}.")
    return sentences


def _phrase(encoding: str) -> str:
    return ENCODINGS[encoding].phrase or _name(encoding)


def _name(encoding: str) -> str:
    return f"“{encoding_name(encoding)}”"

"""What a comparison's figures say, in sentences.

Each figure names the rows that it was measured on, and each encoding has the name of its bar.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from catlab.comparison.results import FEWEST_ROWS, LEAST_GAP, METRICS, Gap, Results
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.encoders.scoring import json_number
from catlab.wording import count, listing, quote

LEAK = 0.02
WIDE_GAP = 0.1  # two scores this far apart are not "close", however unsure the difference is
UNEVEN = "the folds disagree too much to be sure"
ROWS = {"score": "test rows", "seen": "seen test rows", "unseen": "unseen test rows"}


def verdict(results: Results) -> list[str]:
    if not results.encodings:
        return ["No encoding was scored."]
    if not results.ranked:
        return ["No score is defined: no fold has test rows with differing targets."]
    return [
        _on_the_winner(results),
        *_on_guessing(results),
        *_on_what_it_was_given(results),
        *_on_unseen_rows(results),
        *_on_rivals(results),
        *_on_leakage(results),
    ]


def remarks(results: Results) -> list[str]:
    """The notes, the estimates of M, and which scores are pooled or undefined."""
    return [*results.notes, *_on_smoothing(results), *_on_small_folds(results)]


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
    best, metric = results.ranked[0], METRICS[results.metric]
    start = f"On all test rows, {_name(best)}"
    score = f"{metric.name} {results.mean(best):z.3f}"
    others = [encoding for encoding in results.ranked[1:] if not ENCODINGS[encoding].leaks]
    if not others:
        return f"{start} scores {score}."
    gaps = {_name(encoding): results.gap(best, encoding) for encoding in others}
    if tied := [name for name, gap in gaps.items() if gap.is_tie]:
        return f"{start} ties with {listing(tied, at_most=3)} at {score}."
    unclear = {name: abs(gap.mean) < WIDE_GAP for name, gap in gaps.items() if not gap.is_clear}
    if close := [name for name, is_close in unclear.items() if is_close]:
        return (
            f"{start} leads with {score}, but it is too close to call against {listing(close, 3)}."
        )
    if unclear:
        return f"{start} leads with {score}, but against {listing(unclear, 3)} {UNEVEN}."
    second, gap = next(iter(gaps.items()))
    return f"{start} wins with {score}, ahead of {second} by {gap}."


def _on_guessing(results: Results) -> list[str]:
    metric = METRICS[results.metric]
    if results.mean(results.ranked[0]) > metric.guessing:
        return []
    return [f"That is no better than guessing, which scores {metric.name} {metric.guessing:g}."]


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
    """The best score there, and whether each encoding that claims to know such rows does."""
    ranked = results.ranking([*results.encodings, *results.baselines], "unseen")
    if not ranked or ENCODINGS[best := ranked[0]].leaks:
        return []
    honest = [encoding for encoding in ranked if not ENCODINGS[encoding].leaks]
    tied = [each for each in honest[1:] if results.gap(best, each, "unseen").is_tie]
    score = f"{METRICS[results.metric].name} {results.mean(best, 'unseen'):z.3f}"
    holders = listing(map(_name, [best, *tied]), at_most=3)
    sentences = [f"On categories never seen, the best score is {score}, by {holders}."]
    if rivals := [encoding for encoding in honest if ENCODINGS[encoding].baseline]:
        claims = (encoding for encoding in honest if ENCODINGS[encoding].predicts_unseen)
        sentences += [_on_the_claim(results, encoding, rivals) for encoding in claims]
    return [" ".join(sentences)]


def _on_the_claim(results: Results, encoding: str, rivals: list[str]) -> str:
    """`rivals` are the baselines, the best on unseen rows first."""
    gap = results.gap(encoding, rivals[0], "unseen")
    if not gap.is_clear:
        outcome = _doubt(gap)
    elif gap.mean < 0:
        outcome = "it does harm"
    elif lacking := missing_baselines([encoding, *rivals]):  # a stored result may lack them
        outcome = f"it is ahead, but {listing(map(_name, lacking))} was not run"
    else:
        outcome = "it helps"
    ours, theirs = (results.mean(each, "unseen") for each in (encoding, rivals[0]))
    return f"{_name(encoding)} scores {ours:z.3f} and {_name(rivals[0])} {theirs:z.3f}: {outcome}."


def _on_rivals(results: Results) -> Iterator[str]:
    """Each encoding against the plainer one that has the same knowledge."""
    for encoding in results.encodings:
        if (rival := ENCODINGS[encoding].rival) in results.encodings:
            subsets = {"unseen": "categories never seen", "score": "all test rows"}
            yield " ".join(
                f"On {rows}, {_match(results, encoding, rival, figure)}."
                for figure, rows in subsets.items()
                if results.has(figure)
            )
        elif rival:
            yield f"{_name(encoding)} was not set against {_name(rival)}, which may do as well."


def _match(results: Results, one: str, other: str, figure: str) -> str:
    first, second = sorted([one, other], key=lambda each: -results.mean(each, figure))
    if (gap := results.gap(first, second, figure)).is_clear:
        return f"{_name(first)} beats {_name(second)} by {gap}"
    ahead, behind = (results.mean(each, figure) for each in (first, second))
    return f"{_name(first)} scores {ahead:z.3f} and {_name(second)} {behind:z.3f}: {_doubt(gap)}"


def _doubt(gap: Gap) -> str:
    """What to call a difference that is not clear."""
    return "too close to call" if abs(gap.mean) < WIDE_GAP else UNEVEN


def _on_leakage(results: Results) -> Iterator[str]:
    """A leak shows as a drop from training rows to test rows, beyond the cross-fitted form's."""

    def drop(encoding: str) -> float:
        return results.mean(encoding, "train") - results.mean(encoding)

    for encoding in (each for each in results.ranked if ENCODINGS[each].leaks):
        sentences, honest = [], ENCODINGS[encoding].leaky_form_of
        if results.was_run(honest) and drop(encoding) >= max(drop(honest), 0) + LEAK:
            sentences.append(
                f"Without cross-fitting, target means leak: {_name(encoding)} scores "
                f"{results.mean(encoding, 'train'):z.3f} on training rows and "
                f"{results.mean(encoding):z.3f} on all test rows."
            )
        if higher := _higher_than_the_rest(results, encoding):
            sentences.append(
                f"{_name(encoding)} is a demonstration of leakage and is not ranked, although it "
                f"scores {higher}."
            )
        if sentences:
            yield " ".join(sentences)


def _higher_than_the_rest(results: Results, encoding: str) -> str:
    """The scores in which it is ahead of every encoding that is ranked."""
    return listing(
        f"{results.mean(encoding, figure):z.3f} on {rows}"
        for figure, rows in [("score", "all test rows"), ("unseen", "categories never seen")]
        for best in results.ranking(results.encodings, figure)[:1]
        if best == encoding or results.gap(encoding, best, figure).mean >= LEAST_GAP
    )


def _on_smoothing(results: Results) -> list[str]:
    if not results.smoothing:
        return []
    each = (f"{m:.3g} for {quote(name)}" for name, m in results.smoothing.items())
    return [
        f"M is estimated from each fold's training rows. On all rows it is {listing(each, 10)}."
    ]


def _on_small_folds(results: Results) -> Iterator[str]:
    """These depend on the rows alone, so they hold for every encoding or for none."""
    if not results.encodings:
        return
    encoding = next(iter(results.encodings))
    shares = {"score": 1, "seen": 1 - results.unseen_share, "unseen": results.unseen_share}
    for figure, rows in ROWS.items():
        undefined, found = np.isnan(results.per_fold(encoding, figure)), results.rows.get(figure)
        cause = f"the {rows} are too few, or all have the same target"
        if shares[figure] == 0:
            yield f"No test row was {figure}, so that score is undefined."
        elif undefined.all() and found and found < FEWEST_ROWS:
            yield (
                f"There is no score on {rows}: it takes {FEWEST_ROWS}, "
                f"and the folds have {found} in all."
            )
        elif undefined.all():
            yield f"The score on {rows} is undefined: in every fold, {cause}."
        elif figure in results.pooled:
            if figure == "score" or "score" not in results.pooled:
                yield (
                    f"A fold has too few {rows} to be scored alone, so the predictions for all "
                    f"{found:,} are scored together."
                )
        elif undefined.any():  # a stored result may not have been pooled
            folds = count(int(undefined.sum()), "fold")
            yield f"The score on {rows} leaves out {folds}, where {cause}."


def _name(encoding: str) -> str:
    return f"“{encoding_name(encoding)}”"

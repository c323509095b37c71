"""What a comparison's figures say, in sentences.

Each figure names the rows that it was measured on, and each encoding has the name of its bar.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from catlab.comparison.results import FEWEST_ROWS, LEAST_GAP, METRICS, SUBSETS, Gap, Results
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.encoders.scoring import json_number
from catlab.wording import count, listing, quote

LEAK = 0.02
WIDE_GAP = 0.1  # two scores this far apart are not "close", however unsure the difference is
UNEVEN = "the folds disagree too much to be sure"


def verdict(results: Results) -> list[str]:
    return [*answer(results), *details(results)]


def answer(results: Results) -> list[str]:
    """Which encoding to use, by how much it leads, and how it does on unseen categories."""
    if not results.encodings:
        return ["No encoding was scored."]
    if not results.ranked:
        return ["No score is defined: no fold has test rows with differing targets."]
    return [_advice(results), _on_the_winner(results), _on_unseen_rows(results)]


def details(results: Results) -> list[str]:
    if not results.ranked:
        return []
    return [
        *_on_what_it_was_given(results),
        *_on_claims(results),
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


def _advice(results: Results) -> str:
    best, metric = results.ranked[0], METRICS[results.metric]
    if ENCODINGS[best].leaks:
        return f"Do not use {_name(best)}, which leaks: compare it with another encoding."
    if results.mean(best) <= metric.guessing:
        guessing = f"{metric.name} {metric.guessing:g}"
        return f"Use none of these: the best is no better than guessing, which scores {guessing}."
    if best == "none":
        return "Leave these categories out: no encoding of them helps."
    if results.was_run("none") and not results.gap(best, "none").is_clear:
        return f"Use {_name(best)}, or leave these categories out: they do not clearly help."
    return f"Use {_name(best)}."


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
    second, gap = next(iter(gaps.items()))
    if not (unclear := [name for name in gaps if not gaps[name].is_clear]):
        return f"{start} wins with {score}, ahead of {second} by {gap}, which is more than noise."
    rivals = "" if unclear == [second] else f"against {listing(unclear, 3)} "
    doubt = "it is too close to call" if abs(gaps[unclear[0]].mean) < WIDE_GAP else UNEVEN
    lead = f"{start} leads with {score}, ahead of {second} by {gap.mean:.3f}"
    return f"{lead}, but that may be noise: {rivals}{doubt}."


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


def _on_unseen_rows(results: Results) -> str:
    """The winner's score there, beside the best of the others."""
    best, ranked = results.ranked[0], _ranked_on_unseen_rows(results)
    if not results.has("unseen") or np.isnan(results.mean(best, "unseen")):
        few = "Too few test rows have" if results.unseen_share else "No test row has"
        return f"{few} an unseen category: to test on those, hold some categories out."
    score = f"{METRICS[results.metric].name} {results.mean(best, 'unseen'):z.3f}"
    start = f"On categories never seen ({results.unseen_share:.1%} of test rows), it scores {score}"
    if not (others := [each for each in ranked if each != best]):
        return f"{start}."
    gap = results.gap(best, others[0], "unseen")
    standing = "clearly ahead of" if gap.mean > 0 else "clearly behind"
    if not gap.is_clear:
        standing = "within noise of"
    return f"{start}, {standing} {_name(others[0])} at {results.mean(others[0], 'unseen'):z.3f}."


def _ranked_on_unseen_rows(results: Results) -> list[str]:
    ranked = results.ranking([*results.encodings, *results.baselines], "unseen")
    return [encoding for encoding in ranked if not ENCODINGS[encoding].leaks]


def _on_claims(results: Results) -> Iterator[str]:
    """Whether each encoding that claims to know something of unseen categories does."""
    ranked = _ranked_on_unseen_rows(results)
    if rivals := [encoding for encoding in ranked if ENCODINGS[encoding].baseline]:
        for encoding in (each for each in ranked if ENCODINGS[each].predicts_unseen):
            yield f"On categories never seen, {_on_the_claim(results, encoding, rivals)}"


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
    each = listing((f"{m:.4g} for {quote(name)}" for name, m in results.smoothing.items()), 10)
    used = f"{_name(results.smoothing_of)} uses" if results.smoothing_of else "it is"
    return [f"M is estimated from each fold's training rows. On all rows {used} {each}."]


def _on_small_folds(results: Results) -> Iterator[str]:
    """These depend on the rows alone, so they hold for every encoding or for none."""
    if not results.encodings:
        return
    encoding = next(iter(results.encodings))
    shares = {"score": 1, "seen": 1 - results.unseen_share, "unseen": results.unseen_share}
    for figure, rows in SUBSETS.items():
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

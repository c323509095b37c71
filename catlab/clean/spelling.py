"""Rare spellings that are close to a common level: "Bachelros" beside "Bachelors"."""

import re

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA, Levenshtein

from catlab.clean.findings import Finding
from catlab.table.columns.spelling import (
    MAX_COMMON,
    RARER,
    bare_spelling,
    differ_in_a_word,
    misspellings,
)
from catlab.wording import count, quote

MAX_RARE = 20_000  # levels
FEW_LEVELS = 5
LOPSIDED = 10  # times as many rows
SHORT_CODE = re.compile(r"..?|[A-Z]{3}")


def misspelt_levels(levels: pd.Categorical) -> dict[int, Finding]:
    """By the code of each level that may be one. A low score is left for the row to confirm.

    The score grows with how much commoner the other level is, and with its length, as long words
    are seldom alike by chance. It falls with each edit, and with the column's other rare levels.
    """
    counts = np.bincount(levels.codes + np.intp(1), minlength=len(levels.categories) + 1)[1:]
    has_letters = np.asarray(levels.categories.str.contains(r"[^\W\d_]"))
    order = np.argsort(-counts, kind="stable")
    order = order[has_letters[order] & (counts[order] > 0)]
    common = order[counts[order] >= RARER][:MAX_COMMON]
    if not len(common) or not len(rare := order[counts[order] * RARER <= counts[common[0]]]):
        return {}
    rare = rare[:MAX_RARE]
    rare_texts, common_texts = (levels.categories[each].tolist() for each in (rare, common))
    pairs = [
        each
        for each in misspellings(rare_texts, common_texts)
        if counts[rare[each.text]] * RARER <= counts[common[each.meant]]
    ]
    is_near = np.isin(np.arange(len(rare)), [each.text for each in pairs])
    other_rare = np.sum((counts[rare] <= 2) & ~is_near)
    has_few_levels = len(order) - is_near.sum() <= FEW_LEVELS

    found: dict[int, Finding] = {}
    for i, j, changed, is_sure in pairs:
        text, meant = rare_texts[i], common_texts[j]
        own, theirs = counts[rare[i]], counts[common[j]]
        if changed and (own > 2 or not is_sure) and theirs < LOPSIDED * own:
            continue  # as "Casada" is beside "Casado"
        # The same slip seldom recurs, and the same several slips hardly ever.
        bare, bare_meant = bare_spelling(text), bare_spelling(meant)
        score = 2 + np.log(theirs) - 2 * _slips(bare, bare_meant) * np.log(own)
        score += 3 * np.log(min(len(bare_meant), 20))
        score -= 2.5 * changed**0.5 + 0.7 * np.log1p(other_rare)
        if changed and SHORT_CODE.fullmatch(meant):  # among many codes, AK is no slip for AL
            score *= has_few_levels or (meant.isupper() and not text.isupper())
        score = min(score, 12)
        if rare[i] not in found or score > found[rare[i]].score:
            reason = f"{count(theirs, 'row')} have {quote(meant)}, and only {own:,} this spelling"
            found[int(rare[i])] = Finding("spelling", score, reason, meant)
    return found


def _slips(text: str, other: str) -> int:
    """At least 1. A letter that is replaced throughout, as by a wrong encoding, is one slip."""
    edits = Levenshtein.opcodes(text, other)
    changes = {(text[a:b], other[c:d]) for tag, a, b, c, d in edits.as_list() if tag != "equal"}
    return min(sum(max(map(len, each)) for each in changes), OSA.distance(text, other)) or 1


def are_alike(text: str, other: str) -> bool:
    """Loosely: enough to call a cell a typo, once its row says what it should be."""
    if [*filter(str.isalpha, text)] == [*filter(str.isalpha, other)]:
        return False
    return OSA.normalized_distance(text, other) <= 0.5 and not differ_in_a_word(text, other)

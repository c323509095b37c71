"""Rare spellings that are close to a common level: "Bachelros" beside "Bachelors"."""

import re

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from catlab.cleaning.findings import Finding
from catlab.tables.lookalikes import RARER, bare_spelling, differ_in_a_label
from catlab.wording import count, quote

MAX_COMMON, MAX_RARE = 1_000, 20_000  # levels
MAX_EDITS = 4
FEW_LEVELS = 5
LOPSIDED = 10  # times as many rows
LETTERS_PER_EDIT = 8  # beyond the first edit
MEANINGFUL = re.compile(r"\d+|[+<>=]|-$")  # "Store 12" is no slip for "Store 13", nor A+ for A-
WORD = re.compile(r"[^\W\d_]+")
LABEL = re.compile(r"\b(?:\w\w?|[ivx]+)\b")
SHORT_CODE = re.compile(r"..?|[A-Z]{3}")


def misspellings(levels: pd.Categorical) -> dict[int, Finding]:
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
    bare = [list(map(bare_spelling, each)) for each in (rare_texts, common_texts)]
    edits = process.cdist(*bare, scorer=OSA.distance, score_cutoff=MAX_EDITS, dtype=np.uint8)
    lengths = np.array(list(map(len, bare[1])))
    is_near = edits <= np.minimum(lengths // LETTERS_PER_EDIT + (lengths > 1), MAX_EDITS)
    is_near &= counts[rare, None] * RARER <= counts[common]
    other_rare = np.sum((counts[rare] <= 2) & ~is_near.any(axis=1))
    has_few_levels = len(order) - is_near.any(axis=1).sum() <= FEW_LEVELS

    found: dict[int, Finding] = {}
    for i, j in np.argwhere(is_near).tolist():
        text, meant, changed = rare_texts[i], common_texts[j], int(edits[i, j])
        own, theirs = counts[rare[i]], counts[common[j]]
        if changed and _differ_in_meaning(text, meant):
            continue
        may_be_meant = own > 2 or (" " in meant and differ_in_a_label(text, meant))
        if changed and may_be_meant and theirs < LOPSIDED * own:
            continue  # as "Ireland" is beside "Iceland", or "Jun 2020" beside "Jan 2020"
        # The same slip seldom recurs, and the same several slips hardly ever.
        score = 2 + np.log(theirs) - 2 * _slips(bare[0][i], bare[1][j]) * np.log(own)
        score += 3 * np.log(min(lengths[j], 20)) - 2.5 * changed**0.5 - 0.7 * np.log1p(other_rare)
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


def _differ_in_meaning(text: str, other: str) -> bool:
    """By a number, a word, a label as in "Type A", or an affix as "male" and "female" do."""
    short, long = sorted((text.casefold(), other.casefold()), key=len)
    return (
        MEANINGFUL.findall(text) != MEANINGFUL.findall(other)
        or _differ_in_a_word(short, long)
        or (" " in short and LABEL.findall(short) != LABEL.findall(long))
        or (len(long) > len(short) + 1 and short in long)
    )


def _differ_in_a_word(text: str, other: str) -> bool:
    words, others = WORD.findall(text), WORD.findall(other)
    return len(words) == len(others) > 1 and any(
        len(word) > 1 and OSA.normalized_distance(word, theirs) >= 0.75
        for word, theirs in zip(words, others, strict=True)
    )


def are_alike(text: str, other: str) -> bool:
    """Loosely: enough to call a cell a typo, once its row says what it should be."""
    if [*filter(str.isalpha, text)] == [*filter(str.isalpha, other)]:
        return False
    return OSA.normalized_distance(text, other) <= 0.5 and not _differ_in_a_word(text, other)

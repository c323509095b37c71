"""Which level a rare or new one is a misspelling of: "Midwset" of "Midwest", but no "Mideast".

The VAE, the Data page's merges and `check` all ask `misspellings`.
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Levenshtein
from scipy import sparse

from catlab.arrays import IntArray
from catlab.ngrams import fold

CHUNK = 10_000
MAX_COMMON = 1_000  # levels that others may be slips for
MAX_EDITS = 4
LETTERS_PER_EDIT = 8  # beyond the first edit
MIN_LETTERS = 5  # shorter names are too often one key apart: Lada, Lala
RARER = 3  # a slip is at least this many times rarer than what was meant
# Digits among letters, no letters at all, or a few capitals: M_ID_0a1b, 7.2, JFK.
CODE = re.compile(r"\S*\d\S*|[\W\d_]*|[A-Z]{1,4}")
# What tells A+ from A-, <50 from >50 and 1.5 from 15 is no mere punctuation.
PUNCTUATION = re.compile(r"""[\s_'’"“”()!?*]|[.,:;/](?!\d)|(?<=[^\W\d])[-–—](?=\w)|\s[-–—]\s""")
MEANINGFUL = re.compile(r"\d+|[+<>=#]|-$")  # "Store 12" is no slip for "Store 13", nor A+ for A-
FILLER = re.compile(
    r"(?i)^the +(?=\w)|(?<=east|west|orth|outh)ern\b"
)  # "the Midwest", "Midwestern"
WORD = re.compile(r"[^\W\d_]+")
LABEL = re.compile(r"\b(?:\w\w?|[ivx]+)\b")  # as in "Type A" and "Phase III"


class Misspelling(NamedTuple):
    text: int  # a position among the texts
    meant: int  # and among the known levels
    edits: int  # 0 if they differ only in case, accents or punctuation
    is_sure: bool  # whether the spelling alone shows it, without the rows' counts


def misspellings(texts: Sequence[str], known: Sequence[str]) -> Iterator[Misspelling]:
    """Each pair that is a few keys apart, unless the text could be a word of its own."""
    bare_known = list(map(bare_spelling, known))
    lengths = np.array(list(map(len, bare_known)))
    allowed = np.minimum(lengths // LETTERS_PER_EDIT + (lengths > 1), MAX_EDITS)
    for start in range(0, len(texts) if known else 0, CHUNK):
        bare = list(map(bare_spelling, texts[start : start + CHUNK]))
        edits = process.cdist(
            bare, bare_known, scorer=OSA.distance, score_cutoff=MAX_EDITS, dtype=np.uint8
        )
        for at, meant in np.argwhere(edits <= allowed).tolist():
            text, level, changed = texts[start + at], known[meant], int(edits[at, meant])
            if not changed or not differ_in_meaning(text, level):
                yield Misspelling(start + at, meant, changed, not changed or _is_sure(text, level))


def meant_levels(texts: Sequence[str], known: Sequence[str]) -> IntArray:
    """For each text, the position of the known one that it surely stands for, or -1.

    A text that is as near to two different levels stands for neither.
    """
    found = np.full(len(texts), -1)
    texts, known = ([FILLER.sub("", text) for text in each] for each in (texts, known))
    candidates: dict[int, list[tuple[int, int, int]]] = {}
    for text, meant, edits, is_sure in misspellings(texts, known):
        if is_sure:
            closeness = Levenshtein.distance(fold(texts[text]), fold(known[meant]))
            candidates.setdefault(text, []).append((edits, closeness, meant))
    for text, own in candidates.items():
        fewest, _, best = min(own)
        if len({bare_spelling(known[meant]) for edits, _, meant in own if edits == fewest}) == 1:
            found[text] = best
    return found


def closest_levels(texts: Sequence[str], known: Sequence[str], percent: int) -> IntArray:
    """As `meant_levels`, but any level will do that has the same numbers and enough of the letters.

    This takes "Female" for "Male". It gives the vectors of a saved model that says it reads so.
    """

    def compared(spelt: Sequence[str]) -> tuple[list[str], list[str], IntArray]:
        folded = list(map(fold, spelt))
        numbers = [hash(tuple(re.findall(r"\d+", text))) for text in folded]
        return folded, [re.sub(r"[\W_]+", "", text) for text in folded], np.array(numbers)

    found = np.full(len(texts), -1)
    known, known_letters, known_numbers = compared(known)
    for start in range(0, len(texts) if known else 0, CHUNK):
        chunk, letters, numbers = compared(texts[start : start + CHUNK])
        scores = process.cdist(letters, known_letters, scorer=fuzz.ratio, score_cutoff=percent)
        scores *= numbers[:, None] == known_numbers
        resembles = scores.any(axis=1) & np.array([bool(each) for each in letters])
        scores += (scores > 0) * process.cdist(chunk, known, scorer=fuzz.ratio) / 1_000
        found[start : start + CHUNK] = np.where(resembles, scores.argmax(axis=1), -1)
    return found


def can_be_misspelt(levels: Sequence[str]) -> bool:
    """Whether spelling is likely to mean something among these, as it does not among codes."""
    codes = [bool(CODE.fullmatch(level)) for level in levels if level]
    return sum(codes) < len(codes) / 2


def bare_spelling(level: str) -> str:
    return PUNCTUATION.sub("", fold(level)) or level


def differ_in_meaning(text: str, level: str) -> bool:
    """By a number, a label as in "Type A", a syllable as in "unlikely", or an English word."""
    text, level = _spaced(text), _spaced(level)
    steps = Levenshtein.opcodes(bare_spelling(text), bare_spelling(level)).as_list()
    have_parts = all(re.search(r"\w[ (]+\w", each) for each in (text, level))
    return (
        MEANINGFUL.findall(text) != MEANINGFUL.findall(level)
        or (have_parts and LABEL.findall(text) != LABEL.findall(level))
        or any(abs((b - a) - (d - c)) > 1 for _, a, b, c, d in steps)
        or differ_in_a_word(text, level)
    )


def differ_in_a_word(text: str, level: str) -> bool:
    """Whether the text has a word of its own: one in the dictionary, or one unlike the level's."""
    words, theirs = (WORD.findall(_spaced(each)) for each in (text, level))
    new = [word for word in words if word not in theirs and f"{word}s" not in theirs]
    if new and all(len(word) > 1 and word in _english() for word in new):
        return True
    return len(words) == len(theirs) > 1 and any(
        len(word) > 1 and OSA.normalized_distance(word, other) >= 0.75
        for word, other in zip(words, theirs, strict=True)
    )


def signatures(texts: Sequence[str], size: int) -> sparse.csr_array:
    """(texts, size): hashed n-grams, of length 1, and close for texts that are spelt alike."""
    from sklearn.feature_extraction.text import HashingVectorizer  # slow to import

    hasher = HashingVectorizer(
        analyzer="char_wb", preprocessor=fold, ngram_range=(2, 3), n_features=size, dtype=np.float32
    )
    return sparse.csr_array(hasher.transform(texts))


def _is_sure(text: str, level: str) -> bool:
    """One slip in a long word. Outside English, other ends make other words: Casado, Casada."""
    words, theirs = (WORD.findall(_spaced(each)) for each in (text, level))
    bare, meant = bare_spelling(text), bare_spelling(level)
    lost = [word for word in theirs if word not in words]
    if len(meant) < MIN_LETTERS or OSA.distance(bare, meant) > max(1, len(lost)):
        return False
    if all(word in _english() for word in lost):
        return max(map(len, lost), default=MIN_LETTERS) > 2
    ends = {(word[0], word[-1]) for word in words}
    return all(len(word) >= MIN_LETTERS and (word[0], word[-1]) in ends for word in lost)


def _spaced(text: str) -> str:
    """In lower case, and with "StronglyAgree" or "strongly_agree" as two words."""
    return fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|_", " ", text))


@cache
def _english() -> Container[str]:
    """Some 160,000 words, with the names of people and places."""
    from spellchecker import SpellChecker  # slow to load

    return frozenset(SpellChecker().word_frequency.keys())

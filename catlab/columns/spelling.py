"""Which known level a rare or new one is a respelling of: "midwestern " of "Midwest"."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process
from scipy import sparse

from catlab.arrays import IntArray
from catlab.ngrams import fold

ALIKE = 76  # percent of two texts' letters that must match, in order
CHUNK = 10_000
# Digits among letters, no letters at all, or a few capitals: M_ID_0a1b, 7.2, JFK.
CODE = re.compile(r"\S*\d\S*|[\W\d_]*|[A-Z]{1,4}")
NOT_LETTERS, NUMBER = re.compile(r"[\W_]+"), re.compile(r"\d+")


def can_be_misspelt(levels: Sequence[str]) -> bool:
    """Whether spelling is likely to mean something among these, as it does not among codes."""
    codes = [bool(CODE.fullmatch(level)) for level in levels if level]
    return sum(codes) < len(codes) / 2


def closest_spelling(texts: Sequence[str], known: Sequence[str]) -> IntArray:
    """For each text, the position of the known one that it resembles most, or -1 for none.

    Case and accents do not count, and spaces and punctuation only settle ties. Numbers must agree:
    "Store 12" is no slip for "Store 13". Of equally good matches, the first is taken.
    """
    found = np.full(len(texts), -1)
    known = [fold(text) for text in known]
    known_letters, known_numbers = _letters(known), _numbers(known)
    for start in range(0, len(texts) if known else 0, CHUNK):
        chunk = [fold(text) for text in texts[start : start + CHUNK]]
        letters = _letters(chunk)
        scores = process.cdist(letters, known_letters, scorer=fuzz.ratio, score_cutoff=ALIKE)
        scores *= _numbers(chunk)[:, None] == known_numbers
        resembles = scores.any(axis=1) & np.array([bool(each) for each in letters])
        scores += (scores > 0) * process.cdist(chunk, known, scorer=fuzz.ratio) / 1_000
        found[start : start + CHUNK] = np.where(resembles, scores.argmax(axis=1), -1)
    return found


def signatures(texts: Sequence[str], size: int) -> sparse.csr_array:
    """(texts, size): hashed n-grams, of length 1, and close for texts that are spelt alike."""
    from sklearn.feature_extraction.text import HashingVectorizer  # slow to import

    hasher = HashingVectorizer(
        analyzer="char_wb", preprocessor=fold, ngram_range=(2, 3), n_features=size, dtype=np.float32
    )
    return sparse.csr_array(hasher.transform(texts))


def _letters(texts: Sequence[str]) -> list[str]:
    return [NOT_LETTERS.sub("", text) for text in texts]


def _numbers(texts: Sequence[str]) -> IntArray:
    """Equal for texts that hold the same numbers."""
    return np.array([hash(tuple(NUMBER.findall(text))) for text in texts])

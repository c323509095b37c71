"""What a text's spelling says: TF-IDF of its character n-grams, and their main components.

"Midwest" and "midwestern " share most of their n-grams, so they get much the same row. This needs
no dictionary, and so works in any language. A text's row depends on that text alone.
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, sample_rows

MAX_LENGTH = 300  # characters of a text that are read
MAX_GRAMS = 30_000
FIT_TEXTS = 20_000  # texts from which the n-grams and the components are chosen
CHUNK = 2 * 10**6  # characters; a word is cut up anew in each chunk that has it
ACCENTS = re.compile("[\u0300-\u036f]")

Texts: TypeAlias = Sequence[str] | pd.Index


@dataclass(frozen=True, eq=False)
class Ngrams:
    grams: list[str]  # one per column of `transform`; a space marks the edge of a word
    idf: FloatArray
    shortest: int
    longest: int
    # With 0, a text's unknown n-grams are ignored. Otherwise they count toward its length, so that
    # its known ones weigh what they would have weighed had it been among the fitted texts.
    unknown_idf: float = 0.0

    def __post_init__(self) -> None:
        if self.idf.shape != (len(set(self.grams)),) or len(self.idf) != len(self.grams):
            raise ValueError("each n-gram needs one weight")
        if not 1 <= self.shortest <= self.longest <= MAX_LENGTH:
            raise ValueError("the lengths of the n-grams are out of range")

    @classmethod
    def fit(
        cls,
        texts: Texts,
        *,
        shortest: int = 2,
        longest: int = 4,
        at_most: int = MAX_GRAMS,
        count_unknown: bool = False,
    ) -> "Ngrams":
        """Keep the commonest n-grams of the distinct `texts`; none if they are all blank."""
        sample = [texts[at] for at in sample_rows(len(texts), FIT_TEXTS)]
        counts, grams = _count(sample, shortest, longest)
        holders = np.bincount(counts.indices, minlength=len(grams))
        kept = np.lexsort((grams.astype(str), -holders))[:at_most]
        idf = 1 + np.log((1 + len(sample)) / (1 + np.append(holders[kept], 1)))
        unknown_idf = float(idf[-1]) if count_unknown else 0.0
        return cls(
            grams[kept].tolist(), idf[:-1].astype(np.float32), shortest, longest, unknown_idf
        )

    def transform(self, texts: Texts) -> sparse.csr_array:
        """(texts, grams), each row of length 1 or less; all 0 for a text with no known n-gram."""
        if not self.grams or not len(texts):
            return sparse.csr_array((len(texts), len(self.grams)), dtype=np.float32)
        return sparse.vstack([self._weigh(chunk) for chunk in _chunks(texts)], format="csr")

    def _weigh(self, texts: Texts) -> sparse.csr_array:
        counts, grams = _count(texts, self.shortest, self.longest)
        columns = self._columns.get_indexer(grams)  # −1 for an unknown one
        met = counts[:, columns >= 0]
        cells = (met.data, columns[columns >= 0].astype(np.int32)[met.indices], met.indptr)
        rows = sparse.csr_array(cells, (len(texts), len(self.grams))).sorted_indices()
        rows.data *= self.idf[rows.indices]
        known = rows.power(2) @ np.ones(len(self.grams), np.float32)
        unknown = counts.power(2) @ (columns < 0) * np.float32(self.unknown_idf**2)
        rows.data /= np.repeat(np.sqrt(known + unknown), np.diff(rows.indptr))
        return rows

    @cached_property
    def _columns(self) -> pd.Index:
        return pd.Index(self.grams, dtype=object)


def fold(text: str) -> str:
    """The start of a text, without its case and accents."""
    parts = unicodedata.normalize("NFKD", text[:MAX_LENGTH]).casefold()
    return unicodedata.normalize("NFC", ACCENTS.sub("", parts))[:MAX_LENGTH].strip()


def main_axes(rows: sparse.csr_array, size: int, seed: int = 0) -> FloatArray:
    """Truncated SVD: (columns, at most `size`). `rows @ axes` gives the components."""
    from sklearn.utils.extmath import randomized_svd

    if rows.count_nonzero() == 0:
        return np.empty((rows.shape[1], 0), np.float32)
    sample = rows[sample_rows(rows.shape[0], FIT_TEXTS, seed)]
    _, strengths, axes = randomized_svd(sample, min(size, *rows.shape), n_iter=3, random_state=seed)
    return np.ascontiguousarray(axes[strengths > 1e-4 * strengths[0]].T, np.float32)


def _count(texts: Texts, shortest: int, longest: int) -> tuple[sparse.csr_array, np.ndarray]:
    """How often each text has each n-gram, and those n-grams.

    No n-gram spans two words, so each distinct word is cut up only once. scikit-learn's
    `TfidfVectorizer` cuts up every text, and takes twice as long on film titles.
    """
    has_word, words = _tally(fold(text).split() for text in texts)
    has_gram, grams = _tally(_cut(f" {word} ", shortest, longest) for word in words)
    return has_word @ has_gram, grams


def _cut(word: str, shortest: int, longest: int) -> list[str]:
    sizes = range(shortest, longest + 1)
    return [word[at : at + size] for size in sizes for at in range(len(word) - size + 1)]


def _tally(lists: Iterable[list[str]]) -> tuple[sparse.csr_array, np.ndarray]:
    """How often each list has each item, and those items. Only one list is held at a time."""
    numbers: dict[str, int] = defaultdict(count().__next__)  # a new item gets the next number
    codes, starts = array("i"), array("i", [0])
    for each in lists:
        codes.extend(map(numbers.__getitem__, each))
        starts.append(len(codes))
    cells = (np.ones(len(codes), np.float32), np.asarray(codes), np.asarray(starts))
    return sparse.csr_array(cells, (len(starts) - 1, len(numbers))), np.fromiter(numbers, object)


def _chunks(texts: Texts) -> list[Texts]:
    read = np.cumsum(np.minimum(pd.Index(texts, dtype=object).map(len), MAX_LENGTH))
    ends = np.flatnonzero(np.diff(read // CHUNK)) + 1
    return [texts[start:end] for start, end in pairwise([0, *ends, len(texts)])]

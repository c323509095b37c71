"""What a text's spelling says: TF-IDF of its character n-grams, and their main components.

"Midwest" and "midwestern " share most of their n-grams, so they get much the same row. This needs
no dictionary, and so works in any language. A text's row depends on that text alone.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, sample_rows

if TYPE_CHECKING:
    from sklearn.feature_extraction.text import CountVectorizer

MAX_LENGTH = 300  # characters of a text that are read
MAX_GRAMS = 30_000
FIT_TEXTS = 20_000  # texts from which the n-grams and the components are chosen
CHUNK = 10_000
ACCENTS = re.compile("[\u0300-\u036f]")

Texts: TypeAlias = Sequence[str] | pd.Index


@dataclass(frozen=True, eq=False)
class Ngrams:
    grams: list[str]  # one per column of `transform`; a space marks the edge of a word
    idf: FloatArray
    shortest: int
    longest: int

    def __post_init__(self) -> None:
        if self.idf.shape != (len(set(self.grams)),) or len(self.idf) != len(self.grams):
            raise ValueError("each n-gram needs one weight")
        if not 1 <= self.shortest <= self.longest <= MAX_LENGTH:
            raise ValueError("the lengths of the n-grams are out of range")

    @classmethod
    def fit(
        cls, texts: Texts, *, shortest: int = 2, longest: int = 4, at_most: int = MAX_GRAMS
    ) -> "Ngrams":
        """Keep the commonest n-grams of the distinct `texts`; none if they are all blank."""
        sample = [texts[at] for at in sample_rows(len(texts), FIT_TEXTS)]
        if not any(map(fold, sample)):
            return cls([], np.empty(0, np.float32), shortest, longest)
        counter = _counter(shortest, longest)
        holders = counter.fit_transform(sample).getnnz(axis=0)
        kept = np.argsort(-holders, kind="stable")[:at_most]
        idf = 1 + np.log((1 + len(sample)) / (1 + holders[kept]))
        grams = counter.get_feature_names_out()[kept].tolist()
        return cls(grams, idf.astype(np.float32), shortest, longest)

    def transform(self, texts: Texts) -> sparse.csr_array:
        """(texts, grams), each row of length 1; all 0 for a text with no known n-gram."""
        if not self.grams or not len(texts):
            return sparse.csr_array((len(texts), len(self.grams)), dtype=np.float32)
        return sparse.vstack([self._weigh(chunk) for chunk in _chunks(texts)], format="csr")

    def _weigh(self, texts: Texts) -> sparse.csr_array:
        rows = sparse.csr_array(self._counter.transform(texts))
        rows.data *= self.idf[rows.indices]
        lengths = np.sqrt(rows.power(2) @ np.ones(len(self.grams), np.float32))
        rows.data /= np.repeat(lengths, np.diff(rows.indptr))
        return rows

    @cached_property
    def _counter(self) -> "CountVectorizer":
        return _counter(self.shortest, self.longest, self.grams)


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


def _counter(shortest: int, longest: int, grams: list[str] | None = None) -> "CountVectorizer":
    from sklearn.feature_extraction.text import CountVectorizer  # `catlab --help` does without

    return CountVectorizer(
        analyzer="char_wb",
        preprocessor=fold,
        ngram_range=(shortest, longest),
        vocabulary=grams,
        lowercase=False,
        dtype=np.float32,
    )


def _chunks(texts: Texts) -> list[Texts]:
    return [texts[start : start + CHUNK] for start in range(0, len(texts), CHUNK)]

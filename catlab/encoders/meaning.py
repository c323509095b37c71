"""What a name means: Norway is like Sweden, although the two are not spelt alike."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, sample_rows
from catlab.encoders.sentence_model import SentenceModel
from catlab.encoders.training import MISSING
from catlab.stored import stored
from catlab.table.columns.features import Feature, Known
from catlab.table.parsing.words import WITH_DIGITS

LONGEST_ABBREVIATION = 3


@stored("meaning")
@dataclass(frozen=True, eq=False)
class MeaningFeature(Feature):
    """A text's sentence vector, centred. Those of the training texts are kept."""

    attribute: str | None  # None for the category's own name
    model: SentenceModel
    texts: pd.Index
    vectors: FloatArray  # (texts, dimensions)
    centre: FloatArray
    scale: float

    def __post_init__(self) -> None:
        if self.vectors.shape != (len(self.texts), len(self.centre)) or self.scale <= 0:
            raise ValueError("each text needs one vector")

    @classmethod
    def fit(
        cls, attribute: str | None, labels: pd.Index, known: Known, model: SentenceModel
    ) -> Self | None:
        """None if the texts are codes, which mean nothing to the model."""
        texts = _texts(attribute, labels, known).unique().drop(MISSING, errors="ignore")
        if len(texts) < 2 or are_codes(texts):
            return None
        vectors = model.embed(texts.tolist())
        sample = vectors[sample_rows(len(vectors), 20_000)].astype(np.float32)
        spread = float(np.sqrt(sample.var(axis=0).sum()))
        return cls(attribute, model, texts, vectors, sample.mean(axis=0), spread or 1.0)

    @property
    def names(self) -> list[str]:
        """One name for all, as a single dimension means nothing to a reader."""
        return [f"what the {self.attribute or 'name'} means"] * len(self.centre)

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        codes, texts = _texts(self.attribute, labels, known).factorize()
        at = self.texts.get_indexer(texts)
        vectors = self.vectors[at].astype(np.float32)
        if (is_new := (at < 0) & (texts != MISSING)).any():
            vectors[is_new] = self.model.embed(texts[is_new].tolist())
        vectors[texts == MISSING] = self.centre
        return sparse.csr_array((vectors - self.centre)[codes] / np.float32(self.scale))


def are_codes(texts: pd.Index) -> bool:
    """Whether these distinct texts are ids, numbers or abbreviations, and not words."""
    sample = [text[:100] for text in texts[sample_rows(len(texts), 2_000)].tolist()]
    # "Shop 17" and "Shop 18" have the same letters, and "N14228" has none outside its number.
    spelt = {"".join(filter(str.isalpha, WITH_DIGITS.sub("", text))) for text in sample} - {""}
    words = [each for each in spelt if len(each) > LONGEST_ABBREVIATION or not each.isupper()]
    letters = "".join(words).lower()
    # Random letters are 23% vowels, and languages about 40%. Other scripts make no codes.
    spoken = sum(letter in "aeiouy" or not letter.isascii() for letter in letters)
    return len(words) <= len(sample) / 4 or spoken < 0.28 * len(letters)


def _texts(attribute: str | None, labels: pd.Index, known: Known) -> pd.Index:
    if attribute is None:
        return labels
    return pd.Index(known.levels(attribute, labels)).astype("str").fillna(MISSING)

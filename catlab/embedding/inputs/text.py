"""A column of names or short texts: the main components of their character n-grams."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, sample_rows
from catlab.embedding.inputs.base import Fitting, Input, Surprise, tally
from catlab.embedding.inputs.components import BYTES_PER_FEATURE, Components
from catlab.ngrams import CHUNK, MAX_LENGTH, Ngrams
from catlab.stored import stored
from catlab.tables.column import Column

MAX_GRAMS = 10_000
VARIANCE = 6.0  # of all the components together; a numeric column has 1


@stored("text")
@dataclass(frozen=True, eq=False, kw_only=True)
class TextInput(Input):
    role = "text"
    treatment = "Read by its spelling, in pieces of a few letters"

    ngrams: Ngrams
    components: Components

    def __post_init__(self) -> None:
        if len(self.ngrams.grams) != len(self.components.axes):
            raise ValueError("each n-gram needs one row of the axes")

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        codes = column.levels.codes[column.levels.codes >= 0]
        distinct, repeats = np.unique_counts(codes[sample_rows(len(codes), fitting.sample)])
        texts = column.levels.categories[distinct].tolist()
        ngrams = Ngrams.fit(texts, at_most=min(MAX_GRAMS, fitting.room // BYTES_PER_FEATURE))
        return cls(
            column=column.name,
            conventions=column.conventions(cls.role),
            ngrams=ngrams,
            components=Components.fit(ngrams.transform(texts), repeats, VARIANCE),
        )

    @property
    def n_numbers(self) -> int:
        return len(self.components.centre)

    def numbers(self, column: Column) -> FloatArray:
        parts = [self.components.apply(each) for each in self._features(column.levels.categories)]
        return np.vstack([*parts, -self.components.centre])[column.levels.codes]  # blank is last

    def surprises(self, column: Column) -> list[Surprise]:
        report = tally(self.column, column.texts, column.counts)
        known = np.concatenate(
            [[], *(np.diff(each.indptr) for each in self._features(column.texts))]
        )
        return report(
            (known == 0) & ~column.no_value, "a text unlike any in training", "Counted as blank"
        ) + report(
            np.asarray(column.texts.str.len() > MAX_LENGTH),
            "a long text",
            f"Only the first {MAX_LENGTH} characters are read",
            is_news=False,
        )

    def _features(self, texts: pd.Index) -> Iterator[sparse.csr_array]:
        for start in range(0, len(texts), CHUNK):
            yield self.ngrams.transform(texts[start : start + CHUNK].tolist())

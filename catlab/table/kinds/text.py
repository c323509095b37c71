"""Names and short texts, which are read by their spelling."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.ngrams import MAX_LENGTH, Ngrams
from catlab.stored import stored
from catlab.table.columns.column import Column
from catlab.table.columns.conditions import Condition, Conditions, Relation, Rows, rows_per_level
from catlab.table.columns.facets import Facet, TextFacet
from catlab.table.columns.features import BYTES_PER_FEATURE, Components, Feature, Known
from catlab.table.columns.judgement import CODE_WORDS, Judgement, is_free_text, is_varied
from catlab.table.columns.kind import Budget, Holds, Input, InputOptions, Kind, Novelty, tally
from catlab.table.columns.levels import commonest_levels, level_names
from catlab.table.columns.preservation import Scorer, overlap_preservation
from catlab.table.columns.spelling import CHUNK
from catlab.table.parsing.words import differ_by_words, name_words

MAX_GRAMS = 10_000
VARIANCE = 6.0  # of all the components together; a numeric column has 1
WORDS_TRIED = 40


class TextKind(Kind):
    role = "text"
    treatment = "Read by its spelling, in pieces of a few letters"
    holds = Holds.TEXT

    def judge(self, column: Column) -> Judgement | None:
        if not is_varied(column):
            return None
        is_named_like_code = name_words(column.name) & CODE_WORDS
        if is_free_text(column) or (not is_named_like_code and differ_by_words(column.glimpse)):
            return Judgement(self.role, "words that differ from row to row")
        return None

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        return TextInput.fit(column, options, budget)

    def fit_feature(self, attribute: str, labels: pd.Index, known: Known) -> Feature:
        cells = known.levels(attribute, labels[known.has_attributes(labels)])
        return SpellingFeature.fit(attribute, commonest_levels(cells, 1).index.sort_values())

    def preservation(self, column: Column, rows: IntArray) -> Scorer:
        codes, texts = pd.factorize(pd.Series(column.levels[rows]).astype("str").fillna(""))
        grams = Ngrams.fit(texts.tolist()).transform(texts.tolist())
        return partial(overlap_preservation, grams[codes])

    def facet(self, column: Column) -> Facet:
        return TextFacet(column)

    def conditions(self, column: Column) -> Conditions:
        """The text is missing, or it contains one of the column's commonest words, in any case."""
        levels = column.levels
        texts = levels.categories.str.lower()
        sample = pd.Series(texts[sample_rows(len(texts), 5_000)].str[:300], dtype=object)
        words = sample.str.findall(r"\w{4,}").explode().value_counts().index[:WORDS_TRIED]
        conditions = [Condition(Relation.MISSING)]
        conditions += [Condition(Relation.CONTAINS, f'"{word}"') for word in words]
        codes = [np.array([-1])]  # for each condition, the texts that meet it
        codes += [np.flatnonzero(texts.str.contains(word, regex=False)) for word in words]

        def count(rows: Rows) -> IntArray:
            per_text = rows_per_level(levels, rows)
            return np.array([per_text[each + 1].sum() for each in codes])

        return Conditions(
            count, conditions.__getitem__, lambda at: np.isin(levels.codes, codes[at])
        )


KIND = TextKind()


@stored("text")
@dataclass(frozen=True, eq=False, kw_only=True)
class TextInput(Input):
    """The main components of the texts' character n-grams."""

    kind = KIND

    ngrams: Ngrams
    components: Components

    def __post_init__(self) -> None:
        if len(self.ngrams.grams) != len(self.components.axes):
            raise ValueError("each n-gram needs one row of the axes")

    @classmethod
    def fit(cls, column: Column, options: InputOptions, budget: Budget) -> Self:
        codes = column.levels.codes[column.levels.codes >= 0]
        distinct, repeats = np.unique_counts(codes[sample_rows(len(codes), budget.sample)])
        texts = column.levels.categories[distinct].tolist()
        ngrams = Ngrams.fit(texts, at_most=min(MAX_GRAMS, budget.room // BYTES_PER_FEATURE))
        return cls(
            column=column.name,
            conventions=cls.kind.conventions(column),
            ngrams=ngrams,
            components=Components.fit(ngrams.transform(texts), repeats, VARIANCE),
        )

    @property
    def n_numbers(self) -> int:
        return len(self.components.centre)

    def numbers(self, column: Column) -> FloatArray:
        parts = [self.components.apply(each) for each in self._ngrams_of(column.levels.categories)]
        return np.vstack([*parts, -self.components.centre])[column.levels.codes]  # blank is last

    def novelties(self, column: Column) -> list[Novelty]:
        report = tally(self.column, column.texts, column.counts)
        known = np.concatenate(
            [[], *(np.diff(each.indptr) for each in self._ngrams_of(column.texts))]
        )
        return report(
            (known == 0) & ~column.no_value, "a text unlike any in training", "Counted as blank"
        ) + report(
            np.asarray(column.texts.str.len() > MAX_LENGTH),
            "a long text",
            f"Only the first {MAX_LENGTH} characters are read",
            is_news=False,
        )

    def _ngrams_of(self, texts: pd.Index) -> Iterator[sparse.csr_array]:
        for start in range(0, len(texts), CHUNK):
            yield self.ngrams.transform(texts[start : start + CHUNK].tolist())


@stored("spelling")
@dataclass(frozen=True, eq=False)
class SpellingFeature(Feature):
    attribute: str | None  # None for the category's own name
    ngrams: Ngrams

    @classmethod
    def fit(cls, attribute: str | None, texts: pd.Index) -> Self:
        return cls(attribute, Ngrams.fit(texts.tolist(), shortest=3, longest=4, count_unknown=True))

    @property
    def names(self) -> list[str]:
        return [f'{self.attribute or "name"} has "{gram}"' for gram in self.ngrams.grams]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        if self.attribute is None:
            return self.ngrams.transform(labels.tolist())
        cells = known.levels(self.attribute, labels).remove_unused_categories()
        return self.ngrams.transform(level_names(cells).tolist())[cells.codes]

"""Categories: each row has one of a column's levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, IntArray
from catlab.stored import stored
from catlab.table.columns.column import Column
from catlab.table.columns.features import MAX_LEVELS, Feature, Known
from catlab.table.columns.kind import Budget, Holds, Input, InputOptions, Kind, Novelty, tally
from catlab.table.columns.levels import (
    MISSING_LEVEL,
    UNKNOWN,
    Levels,
    checksums,
    commonest_levels,
    level_counts,
    level_names,
    one_hot,
)
from catlab.table.columns.notes import codes_or_amounts
from catlab.table.columns.spelling import can_be_misspelt, closest_levels, meant_levels, signatures
from catlab.wording import listing, quote

MANY = 10
RESPELT, SHOWN_RESPELLINGS = "another spelling of a level", 20
SIDESTEP = 0.5  # a common level is about 1 from the column's average
GROUPED_LEVELS = 40  # the others make one group


class CategoricalKind(Kind):
    """What a column is if no other kind takes it, and its cells repeat."""

    role = "categorical"
    treatment = "Rare levels pooled; missing is a level"
    holds = Holds.LEVELS

    def joint_notes(self, columns: list[Column], judged: list[Column]) -> Iterator[str]:
        return codes_or_amounts(judged, taken_for="codes", other_role="numeric")

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        return LevelInput.fit(column, options, budget)

    def fit_feature(self, attribute: str, labels: pd.Index, known: Known) -> Feature:
        cells = known.levels(attribute, labels[known.has_attributes(labels)])
        return LevelFeature(attribute, commonest_levels(cells, 2, MAX_LEVELS).index)

    def groupings(self, column: Column, rows: IntArray) -> list[np.ndarray]:
        levels = pd.Series(column.levels.codes[rows])
        return [levels.value_counts().index[:GROUPED_LEVELS].get_indexer(levels)]


KIND = CategoricalKind()


@stored("categorical", blank_is_unknown="hides_blanks")
@dataclass(frozen=True, eq=False, kw_only=True)
class LevelInput(Input):
    kind = KIND

    levels: Levels
    spelt: bool = False  # whether spelling means something here, as it does not in a code
    likeness: int | None = None  # the percent of letters that make a respelling, if that is enough
    rare: IntArray | None = None  # checksums of the pooled levels; None if they were not kept
    blank_is_unknown: bool = False  # and not a level of its own

    @classmethod
    def fit(cls, column: Column, options: InputOptions, budget: Budget) -> Self:
        cells = column.levels
        if options.blank_is_unknown and (cells.codes >= 0).any():
            cells = cells[cells.codes >= 0]
        min_rows = int(np.clip(len(column.cells) // 200, 1, options.rare_below))
        pooling = (min_rows, options.max_levels) if options.pools_rare_levels else ()
        levels, names = Levels.fit(cells, *pooling), level_names(cells)
        rare = names[(level_counts(cells) > 0) & ~names.isin(levels.names)]
        return cls(
            column=column.name,
            conventions=cls.kind.conventions(column),
            levels=levels,
            spelt=options.reads_words and can_be_misspelt(levels.names),
            rare=np.unique(checksums(rare)) if 4 * len(rare) <= budget.room else None,
            blank_is_unknown=options.blank_is_unknown,
        )

    @property
    def categories(self) -> list[Levels]:
        return [self.levels]

    def read(self, column: Column) -> Column:
        return super().read(column).spelt_as(self.levels.names)

    def codes(self, column: Column) -> list[IntArray]:
        codes = self.levels.encode(column.levels)
        if self.blank_is_unknown:
            codes[column.levels.codes < 0] = UNKNOWN
        return [codes]

    def nudges(self, column: Column) -> sparse.csr_array | None:
        """A rare or new level leaves the pool for the level that it is spelt like, if there is one.

        Where many levels are rare, each also steps aside by its own spelling, so that "Great Lakes"
        and "great lake" stay together, and apart from the rest of the pool.
        """
        names, size = level_names(column.levels), self.levels.size
        moving = np.flatnonzero(self._slotless(names) & (names != MISSING_LEVEL))
        if not self.spelt or not len(moving):
            return None
        texts = names[moving].tolist()
        alike = self._meant(texts)
        to_level = one_hot(alike, size)
        pooled = self.levels.pooled_code
        start = self.levels.shares if pooled == UNKNOWN else np.arange(size) == pooled
        leaves = sparse.csr_array(alike[:, None] != UNKNOWN)
        steps = to_level - leaves @ sparse.csr_array([start], dtype=np.float32)
        if self._has_many_rare:
            known = signatures([*self.levels.names, MISSING_LEVEL], size)
            steps += SIDESTEP * (signatures(texts, size) - to_level @ known)
        step_of_name = np.full(len(names), -1)
        step_of_name[moving] = np.arange(len(moving))
        return one_hot(step_of_name[column.levels.codes], len(moving)) @ steps

    def novelties(self, column: Column) -> list[Novelty]:
        names = level_names(column.levels)
        report = tally(self.column, names, level_counts(column.levels))
        slotless, blank = self._slotless(names), np.asarray(names == MISSING_LEVEL)
        meant = self._lookalikes(names)
        alike = meant != UNKNOWN
        has_pool = self.levels.pooled_code != UNKNOWN
        fate = "Pooled with the rare levels" if has_pool else "Counted as the column's average"
        by_spelling = f"{fate}, near those spelt alike" if self._has_many_rare else fate

        rare = np.zeros(len(names), bool)
        if self.rare is not None:
            rare[slotless] = np.isin(checksums(names[slotless]), self.rare)
        is_certain = self.rare is not None or not has_pool
        new = "a new level" if is_certain else "a level that is new or was rare in training"
        found = self._respellings(names, level_counts(column.levels) * (alike & ~blank), meant)
        for chosen, what, is_news in [
            (slotless & ~blank & ~rare, new, True),
            (slotless & ~blank & rare, "a level that was rare in training", False),
        ]:
            found += report(chosen & ~alike, what, by_spelling, is_news)
        if self.blank_is_unknown:
            return found
        return found + report(slotless & blank, "a blank", fate, not rare[-1])

    def _respellings(self, names: pd.Index, counts: IntArray, meant: IntArray) -> list[Novelty]:
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        pairs = (f"{quote(names[at])} as {quote(self.levels.names[meant[at]])}" for at in order)
        treatment = f"Read as the level that was meant: {listing(pairs, SHOWN_RESPELLINGS)}"
        novelty = Novelty(self.column, RESPELT, int(counts.sum()), "", treatment)
        return [novelty] if len(order) else []

    @property
    def _has_many_rare(self) -> bool:
        is_pooled = self.levels.pooled_code != UNKNOWN
        many = self.levels.size > MANY and (self.rare is None or len(self.rare) >= MANY)
        return self.spelt and is_pooled and many

    def _slotless(self, names: pd.Index) -> BoolArray:
        return ~names.isin(self.levels.names)

    def _lookalikes(self, names: pd.Index) -> IntArray:
        codes = np.full(len(names), UNKNOWN)
        if self.spelt:
            slotless = self._slotless(names)
            codes[slotless] = self._meant(names[slotless].tolist())
        return codes

    def _meant(self, texts: list[str]) -> IntArray:
        if self.likeness is None:
            return meant_levels(texts, self.levels.names)
        return closest_levels(texts, self.levels.names, self.likeness)


@stored("level")
@dataclass(frozen=True, eq=False)
class LevelFeature(Feature):
    attribute: str
    levels: pd.Index

    @property
    def names(self) -> list[str]:
        return [f"{self.attribute} is {quote(each) if each else 'missing'}" for each in self.levels]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        cells = known.levels(self.attribute, labels)
        codes = self.levels.get_indexer(level_names(cells))[cells.codes]
        return one_hot(np.where(known.has_attributes(labels), codes, UNKNOWN), len(self.levels))

"""A categorical column: one code per row."""

import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, IntArray
from catlab.embedding.inputs.base import (
    MISSING_LEVEL,
    UNKNOWN,
    Fitting,
    Input,
    Levels,
    Surprise,
    level_counts,
    level_names,
    tally,
)
from catlab.embedding.spelling import are_words, closest_spelling, signatures
from catlab.stored import stored
from catlab.tables.column import Column

MANY = 10
SIDESTEP = 0.5  # a common level is about 1 from the column's average


@stored("categorical")
@dataclass(frozen=True, eq=False, kw_only=True)
class LevelInput(Input):
    role = "categorical"
    treatment = "Rare levels pooled; missing is a level"

    levels: Levels
    spelt: bool = False  # whether spelling means something here, as it does not in a code
    rare: IntArray | None = None  # checksums of the pooled levels; None if they were not kept
    hides_blanks: bool = False  # whether a blank is UNKNOWN, and not a level

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        preset, cells = fitting.preset, column.levels
        if preset.hides_cells and (cells.codes >= 0).any():
            cells = cells[cells.codes >= 0]
        pooling = (fitting.min_rows, preset.max_levels) if preset.pools_rare_levels else ()
        levels, names = Levels.fit(cells, *pooling), level_names(cells)
        rare = names[(level_counts(cells) > 0) & ~names.isin(levels.names)]
        return cls(
            column=column.name,
            conventions=column.conventions(cls.role),
            levels=levels,
            spelt=preset.reads_words and are_words(levels.names),
            rare=np.unique(checksums(rare)) if 4 * len(rare) <= fitting.room else None,
            hides_blanks=preset.hides_cells,
        )

    @property
    def categories(self) -> list[Levels]:
        return [self.levels]

    def codes(self, column: Column) -> list[IntArray]:
        codes = self.levels.encode(column.levels)
        return [np.where(column.levels.codes < 0, UNKNOWN, codes) if self.hides_blanks else codes]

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
        alike = closest_spelling(texts, self.levels.names)
        to_level = _one_hot(alike, size)
        pooled = self.levels.pooled_code
        start = self.levels.shares if pooled == UNKNOWN else np.arange(size) == pooled
        leaves = sparse.csr_array(alike[:, None] != UNKNOWN)
        steps = to_level - leaves @ sparse.csr_array([start], dtype=np.float32)
        if self._has_many_rare:
            known = signatures([*self.levels.names, MISSING_LEVEL], size)
            steps += SIDESTEP * (signatures(texts, size) - to_level @ known)
        step_of_name = np.full(len(names), -1)
        step_of_name[moving] = np.arange(len(moving))
        return _one_hot(step_of_name[column.levels.codes], len(moving)) @ steps

    def surprises(self, column: Column) -> list[Surprise]:
        names = level_names(column.levels)
        report = tally(self.column, names, level_counts(column.levels))
        slotless, blank = self._slotless(names), np.asarray(names == MISSING_LEVEL)
        alike = self._lookalikes(names) != UNKNOWN
        has_pool = self.levels.pooled_code != UNKNOWN
        fate = "Pooled with the rare levels" if has_pool else "Counted as the column's average"
        by_spelling = f"{fate}, near those spelt alike" if self._has_many_rare else fate

        rare = np.zeros(len(names), bool)
        if self.rare is not None:
            rare[slotless] = np.isin(checksums(names[slotless]), self.rare)
        is_certain = self.rare is not None or not has_pool
        new = "a new level" if is_certain else "a level that is new or was rare in training"
        found = []
        for chosen, what, is_news in [
            (slotless & ~blank & ~rare, new, True),
            (slotless & ~blank & rare, "a level that was rare in training", False),
        ]:
            found += report(chosen & alike, what, "Placed by the level spelt most alike", is_news)
            found += report(chosen & ~alike, what, by_spelling, is_news)
        if self.hides_blanks:
            return found
        return found + report(slotless & blank, "a blank", fate, not rare[-1])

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
            codes[slotless] = closest_spelling(names[slotless].tolist(), self.levels.names)
        return codes


def _one_hot(codes: IntArray, size: int) -> sparse.csr_array:
    """(codes, size), with an empty row for -1."""
    starts = np.r_[0, np.cumsum(codes >= 0)]
    ones = np.ones(starts[-1], np.float32)
    return sparse.csr_array((ones, codes[codes >= 0], starts), (len(codes), size))


def checksums(names: pd.Index) -> IntArray:
    """Enough to tell later whether a level was met, at four bytes each."""
    return np.array([zlib.crc32(name.encode()) for name in names.tolist()], np.uint32)

"""Reading the decoder's outputs as one column's cells.

The decoder chooses among a column's levels, or among the bins of a number or a date. What it
writes is always a cell that the training table had, so it needs no rounding and no formatting.
"""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_expit, softmax

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Input
from catlab.table.columns.levels import MISSING_LEVEL, UNKNOWN, level_names
from catlab.table.columns.scales import QuantileBins, nearest
from catlab.table.kinds.categorical import LevelInput
from catlab.table.kinds.numeric import NumberInput
from catlab.vae.presets import Preset

POOL = "(rare levels)"  # the name of a choice, and never a cell
LONG_FRACTION = re.compile(r"-?\d+[.,]\d{4,}")
CLOSE = 0.1  # a guessed number is right if at most this share of the rows lies between the two
STAND_INS = 20
SURE = 0.6  # a single number with this chance is taken as it is, and not averaged with the rest


class PredictedDistribution(NamedTuple):
    """What the decoder makes of one column, for some rows."""

    chances: FloatArray  # (rows, choices)
    cells: IntArray  # (rows,): the best guess, as a position in the column's `texts`


@dataclass(frozen=True, eq=False)
class Decoded(ABC):
    """A column that can be decoded."""

    input: Input
    position: int  # among the model's inputs
    outputs: IntArray  # those of the decoder's outputs that are about it
    preset: Preset
    ends_in_blank: bool = False  # whether `texts` end in a blank, which the position UNKNOWN finds

    @property
    def name(self) -> str:
        return self.input.column

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """What each choice is called."""

    @property
    @abstractmethod
    def shares(self) -> FloatArray:
        """How often each choice occurred in training."""

    @property
    @abstractmethod
    def texts(self) -> list[str]:
        """Every cell that can be written. "" is a blank."""

    @property
    @abstractmethod
    def usual(self) -> int:
        """The guess of someone who has not seen the row, as a position in `texts`."""

    @abstractmethod
    def choices(self, column: Column) -> IntArray:
        """The choice that each row has, or UNKNOWN."""

    @abstractmethod
    def cells_of(self, column: Column) -> IntArray:
        """The nearest that `texts` come to each row's cell, or UNKNOWN."""

    @abstractmethod
    def blanks(self, column: Column) -> BoolArray:
        """The rows that have nothing, or a word for nothing."""

    @abstractmethod
    def predict(self, outputs: FloatArray) -> PredictedDistribution:
        """Given its own `outputs` of each row."""

    @abstractmethod
    def draw(self, outputs: FloatArray, rng: np.random.Generator) -> IntArray:
        """A cell for each row, by chance."""

    @abstractmethod
    def cells_in(self, choices: IntArray, rng: np.random.Generator) -> IntArray:
        """A cell for each choice. A choice beyond the levels or the ranges is a blank."""

    @abstractmethod
    def commit(self, predicted: PredictedDistribution) -> tuple[IntArray, FloatArray]:
        """The best guess that is fit to go into a table, and the chance that it is right."""

    @abstractmethod
    def errors(self, cells: IntArray, column: Column, rows: IntArray) -> FloatArray:
        """How wrong each guess is of these rows, from 0 to 1."""

    def written(self, cells: IntArray) -> pd.Categorical:
        texts = pd.Series(self.texts, dtype="str")
        return pd.Categorical(texts.mask(texts == MISSING_LEVEL))[cells]

    def typed(self, cells: IntArray) -> pd.Series:
        """Numbers as numbers and dates as dates. The type does not depend on the cells chosen."""
        texts = pd.Series(self.written(np.arange(len(self.texts)))).astype("str")
        own = Column(texts.astype("category"), fixed=self.input.conventions)
        return self.input.kind.typed(own).iloc[cells].reset_index(drop=True)

    def as_read(self, cells: IntArray) -> IntArray:
        """What `cells_of` would find in these cells, were they written into a table."""
        return cells


class DecodedLevel(Decoded):
    """The pooled levels are one choice. Its position in `texts` has the commonest of them."""

    input: LevelInput

    @cached_property
    def labels(self) -> list[str]:
        return [text or "(blank)" for text in [*self.input.levels.names, POOL][: len(self.shares)]]

    @cached_property
    def shares(self) -> FloatArray:
        return np.array(self.input.levels.shares, np.float32)

    @cached_property
    def pool(self) -> pd.Series:
        """Each pooled level's share of the pool, the commonest first and a blank last.

        In a model that did not keep them, its rarest other levels stand in.
        """
        levels = self.input.levels
        if levels.pooled_code == UNKNOWN:
            return pd.Series(dtype=float)
        rows = levels.pooled or dict.fromkeys(levels.names[-STAND_INS:] or [MISSING_LEVEL], 1)
        names = sorted(rows, key=lambda name: (name == MISSING_LEVEL, -rows[name], name))
        return pd.Series(rows)[names] / sum(rows.values())

    @cached_property
    def texts(self) -> list[str]:
        return [*self.input.levels.names, *self.pool.index] + [""] * self.ends_in_blank

    @cached_property
    def is_named(self) -> BoolArray:
        """Which choices are a level, and neither a blank nor the pool of rare ones."""
        named = [name != MISSING_LEVEL for name in self.input.levels.names]
        return np.array([*named, False][: len(self.shares)])

    @property
    def usual(self) -> int:
        return int(np.argmax(self.shares * self.is_named))

    def choices(self, column: Column) -> IntArray:
        return self.input.codes(column)[0]

    def cells_of(self, column: Column) -> IntArray:
        return self.choices(column)

    def blanks(self, column: Column) -> BoolArray:
        return np.asarray(column.levels.codes < 0)

    def predict(self, outputs: FloatArray) -> PredictedDistribution:
        has_sigmoids = self.preset.likelihood == "bernoulli"
        chances = softmax(log_expit(outputs) if has_sigmoids else outputs, axis=1)
        if self.preset.softening:  # training pulled its targets toward the shares: undo that
            chances = np.maximum(chances - self.preset.softening * self.shares, 0)
            chances /= chances.sum(axis=1, keepdims=True)
        return PredictedDistribution(chances, chances.argmax(axis=1))

    def draw(self, outputs: FloatArray, rng: np.random.Generator) -> IntArray:
        return self.cells_in(choose(self.predict(outputs).chances, rng), rng)

    def cells_in(self, choices: IntArray, rng: np.random.Generator) -> IntArray:
        cells = np.where(choices < len(self.shares), choices, UNKNOWN)
        if (is_pooled := choices == self.input.levels.pooled_code).any():
            cells[is_pooled] += rng.choice(len(self.pool), is_pooled.sum(), p=self.pool)
        return cells

    def as_read(self, cells: IntArray) -> IntArray:
        return np.minimum(cells, len(self.shares) - 1)

    def commit(self, predicted: PredictedDistribution) -> tuple[IntArray, FloatArray]:
        is_level = [text != MISSING_LEVEL for text in self.texts[: len(self.shares)]]
        chances = np.where(is_level, predicted.chances, -1)
        if len(self.pool) and is_level[-1]:  # one pooled level has only its part of the chance
            chances[:, -1] *= self.pool.iloc[0] if self.input.levels.pooled else 0
        return chances.argmax(axis=1), chances.max(axis=1)

    def errors(self, cells: IntArray, column: Column, rows: IntArray) -> FloatArray:
        real = level_names(column.levels)[column.levels.codes[rows]]
        return np.asarray(pd.Index(self.texts, dtype="str")[cells] != real, float)


class DecodedNumber(Decoded):
    """Its outputs are a logit for each bin if the model has those, and last the scaled number."""

    input: NumberInput

    @cached_property
    def quantiles(self) -> QuantileBins:
        assert self.input.quantiles
        return self.input.quantiles

    @cached_property
    def labels(self) -> list[str]:
        ranges = [self.range_label(positions) for positions in self.quantiles.values_by_bin]
        return [*ranges, "(blank)"][: len(self.shares)]

    def range_label(self, positions: IntArray) -> str:
        """As in "0.3711 to 0.923": the ends as written, but for a long fraction."""

        def brief(position: int) -> str:
            if not LONG_FRACTION.fullmatch(self.texts[position]):
                return self.texts[position]
            return f"{self.quantiles.values[position]:.4g}"

        return " to ".join(dict.fromkeys([brief(positions[0]), brief(positions[-1])]))

    @cached_property
    def shares(self) -> FloatArray:
        return self.input.bin_shares.astype(np.float32)

    @cached_property
    def texts(self) -> list[str]:
        return self.quantiles.texts + [""] * self.ends_in_blank

    @cached_property
    def centres(self) -> FloatArray:
        """The mean scaled number of each bin."""
        return self.quantiles.bin_means(self.input.scaled_values).astype(np.float32)

    @cached_property
    def only_values(self) -> IntArray:
        """For each bin that holds a single value, its position in `texts`; else UNKNOWN."""
        found = [each[0] if len(each) == 1 else UNKNOWN for each in self.quantiles.values_by_bin]
        return np.array([*found, UNKNOWN][: len(self.shares)])

    @property
    def usual(self) -> int:
        return int(np.searchsorted(np.cumsum(self.quantiles.shares), 0.5))

    def choices(self, column: Column) -> IntArray:
        return self.input.bins(column)

    def cells_of(self, column: Column) -> IntArray:
        return self.input.nearest_values(column)

    def blanks(self, column: Column) -> BoolArray:
        return np.append(column.no_value, True)[column.cells.codes]

    def percentiles(self, column: Column) -> FloatArray:
        """From 0 to 1, among the training table's rows. NaN where there is no number."""
        return np.append(self.quantiles.ranks, np.nan)[self.cells_of(column)]

    def predict(self, outputs: FloatArray) -> PredictedDistribution:
        number = outputs[:, -1]
        if self.preset.likelihood == "bernoulli":  # the output is the logit of the scaled number
            chances = softmax(np.log(self.shares) + number[:, None] * self.centres, axis=1)
            number = np.exp(log_expit(number))
        elif self.input.binned:
            chances = softmax(outputs[:, :-1], axis=1)
        else:
            chances = self.gaussian_chances(number, self.preset.number_precision)
        cells = nearest(self.input.scaled_values, number)
        if self.input.binned:
            likeliest = self.only_values[chances.argmax(axis=1)]
            is_sure = (chances.max(axis=1) > SURE) & (likeliest != UNKNOWN)
            cells = np.where(is_sure, likeliest, cells)
        if self.input.blank_share:
            cells[chances[:, -1] > 0.5] = UNKNOWN
        return PredictedDistribution(chances, cells)

    def gaussian_chances(self, number: FloatArray, precision: float) -> FloatArray:
        """Of each bin, for a model without bins: its share, times a Gaussian around the output."""
        misses = self.centres - number[:, None]
        return np.asarray(softmax(np.log(self.shares) - precision * misses**2 / 2, axis=1))

    def draw(self, outputs: FloatArray, rng: np.random.Generator) -> IntArray:
        """A bin, then a value in it. Without bins, the mean: a Gaussian's noise only blurs it."""
        predicted = self.predict(outputs)
        if not self.input.binned:
            return predicted.cells
        return self.cells_in(choose(predicted.chances, rng), rng)

    def cells_in(self, choices: IntArray, rng: np.random.Generator) -> IntArray:
        shares = self.quantiles.bin_shares
        bins = np.minimum(choices, len(shares) - 1)
        percentiles = np.cumsum(shares)[bins] - shares[bins] * rng.random(len(bins))
        cells = np.searchsorted(np.cumsum(self.quantiles.shares)[:-1], percentiles)
        return np.where(choices == bins, cells, UNKNOWN)

    def commit(self, predicted: PredictedDistribution) -> tuple[IntArray, FloatArray]:
        ranks = self.quantiles.ranks
        cells = np.where(predicted.cells == UNKNOWN, self.usual, predicted.cells)
        is_close = abs(ranks[:, None] - ranks) <= CLOSE
        # For each value and each bin, the share of the bin's rows that are close to the value.
        close_share = np.array([self.quantiles.bin_means(each) for each in is_close])
        chances = predicted.chances[:, : len(self.centres)]
        return cells, (chances * close_share[cells]).sum(axis=1)

    def interval(self, predicted: PredictedDistribution) -> IntArray:
        """The cells at the 10th and 90th percentiles of each row's distribution: (rows, 2)."""
        bins = self.quantiles.bins
        within_bin = np.array(self.quantiles.shares) / self.quantiles.bin_shares[bins]
        below = (predicted.chances[:, bins] * within_bin).cumsum(axis=1)
        return np.column_stack([(below < end * below[:, -1:]).sum(axis=1) for end in (0.1, 0.9)])

    def errors(self, cells: IntArray, column: Column, rows: IntArray) -> FloatArray:
        return (self.quantiles.ranks[cells] - self.percentiles(column)[rows]) ** 2


def choose(chances: FloatArray, rng: np.random.Generator) -> IntArray:
    """One choice for each row of `chances`."""
    return np.asarray((chances.cumsum(axis=1)[:, :-1] < rng.random((len(chances), 1))).sum(axis=1))

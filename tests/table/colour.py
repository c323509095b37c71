"""A kind of column that catlab does not have: colours, written as #rrggbb."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.stored import stored
from catlab.table.columns.column import Column
from catlab.table.columns.facets import Facet, QuantityFacet
from catlab.table.columns.features import Feature, Known
from catlab.table.columns.judgement import Judgement
from catlab.table.columns.kind import Budget, Holds, Input, InputOptions, Kind
from catlab.table.parsing.patterns import shaped

COLOUR = "#[0-9a-fA-F]{6}"


def channels(cells: pd.Categorical) -> FloatArray:
    """Red, green and blue from −0.5 to 0.5, and 0 for what is no colour: (rows, 3)."""
    found = np.zeros((len(cells.categories) + 1, 3), np.float32)
    for at in np.flatnonzero(shaped(cells.categories, COLOUR)):
        found[at] = np.array(list(bytes.fromhex(cells.categories[at][1:]))) / 255 - 0.5
    return found[cells.codes]


class ColourKind(Kind):
    role = "colour"
    treatment = "Split into red, green and blue"
    holds = Holds.LEVELS

    def judge(self, column: Column) -> Judgement | None:
        return Judgement(self.role, "#rrggbb") if shaped(column.texts, COLOUR).all() else None

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        return ColourInput(column=column.name, conventions=self.conventions(column))

    def fit_feature(self, attribute: str, labels: pd.Index, known: Known) -> Feature:
        return ColourFeature(attribute)

    def facet(self, column: Column) -> Facet:
        return QuantityFacet(column.name, channels(column.levels).mean(axis=1) + 0.5)  # lightness


KIND = ColourKind()


@stored("colour")
@dataclass(frozen=True, eq=False, kw_only=True)
class ColourInput(Input):
    kind = KIND

    @property
    def n_numbers(self) -> int:
        return 3

    def numbers(self, column: Column) -> FloatArray:
        return channels(column.levels)


@stored("channels")
@dataclass(frozen=True, eq=False)
class ColourFeature(Feature):
    attribute: str

    @property
    def names(self) -> list[str]:
        return [f"{channel} of {self.attribute}" for channel in ("red", "green", "blue")]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        return sparse.csr_array(channels(known.levels(self.attribute, labels)))

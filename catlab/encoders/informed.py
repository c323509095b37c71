"""The informed encoder: each category is shrunk toward a prior of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.entities import Entities
from catlab.encoders.means import tally
from catlab.encoders.parts import Learnt, Part, numbered
from catlab.encoders.priors import Prior, Tally, cross_fit
from catlab.encoders.training import Categories, Training
from catlab.encoders.traits import (
    COMPONENTS,
    Trait,
    are_words,
    component_names,
    describe,
    fit_entity_traits,
    fit_spelling,
)
from catlab.ngrams import main_axes


@dataclass(frozen=True, eq=False)
class Informed(Part):
    """Gives the shrunk means, then the count, then the components of the traits."""

    labels: pd.Index
    totals: FloatArray  # (labels, outputs)
    counts: IntArray  # (labels, 1)
    traits: list[Trait]
    prior: Prior
    axes: FloatArray

    @property
    def smoothing(self) -> float:
        return self.prior.smoothing

    def tally(self, labels: pd.Index) -> Tally:
        at = self.labels.get_indexer(labels)
        seen = (at >= 0)[:, None]
        return Tally(self.totals[at] * seen, self.counts[at] * seen)

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        return self.from_traits(describe(self.traits, labels, entities), self.tally(labels))

    def from_traits(self, traits: sparse.csr_array, rows: Tally) -> FloatArray:
        return np.hstack([self.prior.shrink(traits, rows), rows.counts, traits @ self.axes])


def informed(by: Training) -> Iterator[Learnt]:
    """Every column, and the entities' key too if something is known of them."""
    for name, column in (by.inputs if by.known.sides else by.columns).items():
        yield _fit_column(name, column.present(), by)


def _fit_column(name: str, column: Categories, by: Training) -> Learnt:
    labels = column.labels
    traits = fit_entity_traits(labels, by.known) if name == by.known.key else []
    has_names = pd.api.types.is_string_dtype(labels)
    readable = bool(traits) or (has_names and are_words(labels))
    if has_names and (not traits or are_words(labels)):
        traits.append(fit_spelling(None, labels))
    known = describe(traits, labels, by.known)
    prior, means = cross_fit(known, column.codes, by)
    axes = main_axes(known, COMPONENTS, by.seed) if readable else np.empty((known.shape[1], 0))

    outputs = by.y.shape[1]
    names = [*numbered(f"{name}_informed", outputs), f"{name}_count", *component_names(name, axes)]
    rows = Tally(*tally(column.codes, column.size, by.y))
    part = Informed(name, names, labels, *rows, traits, prior, axes)
    train = part.from_traits(known, rows)[column.codes]
    train[:, :outputs] = means
    return Learnt(part, train)

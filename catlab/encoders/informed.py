"""The informed encoder: each category is shrunk toward a prior of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.columns.features import Feature
from catlab.encoders.entities import Entities
from catlab.encoders.features import (
    COMPONENTS,
    component_names,
    describe,
    fit_entity_features,
    fit_name,
    share_ngrams,
)
from catlab.encoders.meaning import MeaningFeature
from catlab.encoders.means import tally
from catlab.encoders.pairs import pair_means
from catlab.encoders.parts import FittedPart, Part, numbered
from catlab.encoders.priors import Prior, Tally, cross_fit
from catlab.encoders.sentence_model import fetch
from catlab.encoders.training import Categories, TrainingData
from catlab.ngrams import main_axes
from catlab.stored import stored

NAME_COMPONENTS = 10  # the prior has read the name already; more only let a model overfit


@stored("informed", features="traits")
@dataclass(frozen=True, eq=False)
class Informed(Part):
    """Gives the shrunk means, then the count, then the components of the features."""

    labels: pd.Index
    totals: FloatArray  # (labels, outputs)
    counts: IntArray  # (labels, 1)
    features: list[Feature]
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
        features, rows = describe(self.features, labels, entities), self.tally(labels)
        return np.hstack([self.prior.shrink(features, rows), rows.counts, features @ self.axes])


def informed(training: TrainingData) -> Iterator[FittedPart]:
    """Every column, with the entities' key if something is known of them; then their pairs."""
    given = training.inputs if training.known.sides else training.columns
    columns = {name: column.present() for name, column in given.items()}
    for name, column in columns.items():
        yield _fit_column(name, column, training)
    yield from pair_means(columns, training)


def _fit_column(name: str, column: Categories, training: TrainingData) -> FittedPart:
    features, components = _fit_features(name, column.labels, training.known)
    if training.meaning:
        meaning = MeaningFeature.fit(None, column.labels, training.known, fetch(training.meaning))
        features += [meaning] if meaning else []
    known = describe(features, column.labels, training.known)
    axes = (
        main_axes(known, components, training.seed) if components else np.empty((known.shape[1], 0))
    )
    prior, crossed = cross_fit(known, column.codes, training)

    means = numbered(f"{name}_informed", training.y.shape[1])
    names = [*means, f"{name}_count", *component_names(name, axes)]
    rows = Tally(*tally(column.codes, column.size, training.y))
    part = Informed(name, names, column.labels, *rows, features, prior, axes)
    return FittedPart(part, np.hstack([crossed, (known @ axes)[column.codes]]))


def _fit_features(name: str, labels: pd.Index, entities: Entities) -> tuple[list[Feature], int]:
    """What the prior is learnt from, and how many of its components are worth passing on.

    A name that is only a code gives no components, and gives way to what is known of the entity.
    """
    features = fit_entity_features(labels, entities) if name == entities.key else []
    has_names = pd.api.types.is_string_dtype(labels)
    has_words = has_names and share_ngrams(labels)
    if features:
        return features + ([fit_name(labels)] if has_words else []), COMPONENTS
    return [fit_name(labels)] if has_names else [], NAME_COMPONENTS if has_words else 0

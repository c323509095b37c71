"""The informed encoder: each category is shrunk toward a prior of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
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
from catlab.encoders.pairs import pair_means
from catlab.encoders.parts import FittedPart, Part, numbered
from catlab.encoders.priors import Prior, PriorData, Tally
from catlab.encoders.sentence_model import SentenceModel, fetch
from catlab.encoders.training import Categories, TrainingData
from catlab.encoders.trials import CONVINCING, Trials
from catlab.ngrams import main_axes
from catlab.stored import stored
from catlab.table.columns.features import Feature
from catlab.table.columns.kind import Holds

NAME_COMPONENTS = 10  # the prior has read the name already; more only let a model overfit


@stored("informed", features="traits")
@dataclass(frozen=True, eq=False)
class Informed(Part):
    """Gives the shrunk means, then the count, then the components of the features."""

    labels: pd.Index
    totals: FloatArray  # (labels, outputs)
    counts: FloatArray  # (labels, 1)
    features: list[Feature]
    prior: Prior
    axes: FloatArray

    @property
    def smoothing(self) -> float:
        return self.prior.smoothing

    @property
    def meanings(self) -> list[MeaningFeature]:
        return [each for each in self.features if isinstance(each, MeaningFeature)]

    def tally(self, labels: pd.Index) -> Tally:
        at = self.labels.get_indexer(labels)
        return Tally(self.totals[at], self.counts[at]).only(at >= 0)

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        features, rows = describe(self.features, labels, entities), self.tally(labels)
        return np.hstack([self.prior.shrink(features, rows), rows.counts, features @ self.axes])


def informed(training: TrainingData) -> Iterator[FittedPart]:
    """Every column, with the entities' key if something is known of them; then their pairs."""
    given = training.inputs if training.known.sides else training.columns
    columns = {name: column.present() for name, column in given.items()}
    model = fetch(training.meaning) if training.meaning else None
    means = {}
    for name, column in columns.items():
        part, train = _fit_column(name, column, training.for_column(name), model)
        means[name] = train[:, : training.y.shape[1]]
        yield FittedPart(part, train)
    yield from pair_means(columns, means, training)


def _fit_column(
    name: str, column: Categories, training: TrainingData, model: SentenceModel | None
) -> tuple[Informed, FloatArray]:
    features, components = _fit_features(name, column.labels, training.known, model)
    known = describe(features, column.labels, training.known)
    data = PriorData(known, column.codes, training)
    trials, every_row = Trials(data.in_working_unit()), np.arange(len(column.codes))
    smoothing, ridge, evidence = trials.best(range(len(training.folds)))
    if components and evidence > CONVINCING:
        axes = main_axes(known, components, training.seed)
    else:
        axes = np.empty((known.shape[1], 0))

    means = numbered(f"{name}_informed", training.y.shape[1])
    names = [*means, f"{name}_count", *component_names(name, axes)]
    prior = data.fit(every_row, smoothing, ridge)
    part = Informed(name, names, column.labels, *data.tally(every_row), features, prior, axes)
    return part, np.hstack([_cross_fit(data, trials), (known @ axes)[column.codes]])


def _cross_fit(data: PriorData, trials: Trials) -> FloatArray:
    """Each row's means and count from the other folds; NaN as the means if no fold reaches it.

    The count too, or a model would never meet a count of 0, which every new category has. It is
    scaled up to the whole table, from which later rows get theirs.
    """
    training = data.training
    train = np.column_stack([np.full(training.y.shape, np.nan), np.zeros(len(data.codes))])
    for number, (learn, apply) in enumerate(training.folds):
        smoothing, ridge, _ = trials.best([number])
        rows = data.tally(learn)
        means = data.fit(learn, smoothing, ridge).shrink(data.features, rows)
        counts = rows.counts * (training.unit * len(data.codes) / rows.counts.sum())
        train[apply] = np.hstack([means, counts])[data.codes[apply]]
    return train


def _fit_features(
    name: str, labels: pd.Index, entities: Entities, model: SentenceModel | None
) -> tuple[list[Feature], int]:
    """What the prior is learnt from, and how many of its components may be passed on.

    A name that is only a code gives no components, and gives way to what is known of the entity.
    """
    is_key, has_names = name == entities.key, pd.api.types.is_string_dtype(labels)
    features = fit_entity_features(labels, entities) if is_key else []
    has_words = has_names and share_ngrams(labels)
    components = COMPONENTS if features else NAME_COMPONENTS if has_words else 0
    if has_words or (has_names and not features):
        features.append(fit_name(labels))
    if model and has_names:
        texts = [
            each for each, kind in entities.kinds.items() if is_key and kind.holds is Holds.TEXT
        ]
        meanings = (MeaningFeature.fit(each, labels, entities, model) for each in [None, *texts])
        if found := [each for each in meanings if each]:
            return features + found, components + NAME_COMPONENTS
    return features, components

"""The features of a category: of its name, of its attributes and of its embedding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, sample_rows
from catlab.encoders.entities import Entities
from catlab.encoders.parts import FittedPart, Part
from catlab.encoders.training import Categories, TrainingData
from catlab.ngrams import MAX_GRAMS, fold, main_axes
from catlab.stored import stored
from catlab.table.columns.features import Feature, Known
from catlab.table.columns.levels import one_hot
from catlab.table.kinds.text import SpellingFeature
from catlab.wording import quote

COMPONENTS = 30
LONGEST_PREFIX, PREFIX_WEIGHT = 12, 0.5


@stored("prefixes")
@dataclass(frozen=True, eq=False)
class PrefixFeature(Feature):
    """How a code starts. In a postcode or an industry code, each digit narrows it down."""

    prefixes: pd.Index

    @property
    def names(self) -> list[str]:
        return [f"name starts with {quote(prefix)}" for prefix in self.prefixes]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        codes = (self.prefixes.get_indexer(starts) for starts in _starts(labels))
        return PREFIX_WEIGHT * sum(one_hot(each, len(self.prefixes)) for each in codes)


@stored("position")
@dataclass(frozen=True, eq=False)
class EmbeddingFeature(Feature):
    """The entity's embedding, centred."""

    centre: FloatArray
    scale: float

    @property
    def names(self) -> list[str]:
        return [f"embedding z{axis}" for axis in range(len(self.centre))]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        vectors = (known.embed(labels) - self.centre) / self.scale
        return sparse.csr_array(np.nan_to_num(vectors), dtype=np.float32)


@stored("components", features="traits")
@dataclass(frozen=True, eq=False)
class FeatureComponents(Part):
    """The few directions in which the categories' features differ most."""

    features: list[Feature]
    axes: FloatArray

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        return np.asarray(describe(self.features, labels, entities) @ self.axes)


def describe(features: Sequence[Feature], labels: pd.Index, entities: Entities) -> sparse.csr_array:
    """All features side by side: (labels, the features' names)."""
    nothing = sparse.csr_array((len(labels), 0), dtype=np.float32)
    blocks = [feature.of(labels, entities) for feature in features]
    return blocks[0] if len(blocks) == 1 else sparse.hstack([nothing, *blocks], format="csr")


def fit_name(labels: pd.Index) -> Feature:
    """PrefixFeature if the names are mostly digits, and n-grams if not."""
    sample = labels[sample_rows(len(labels), 2_000)]
    if 2 * sample.str.count("[0-9]").to_numpy().sum() <= sample.str.len().to_numpy().sum():
        return SpellingFeature.fit(None, labels)
    counts = pd.concat([starts.value_counts() for starts in _starts(labels)])
    return PrefixFeature(counts[counts > 1].nlargest(MAX_GRAMS).index)


def fit_attribute(name: str, labels: pd.Index, entities: Entities) -> Feature:
    return entities.kinds[name].fit_feature(name, labels, entities)


def fit_entity_features(labels: pd.Index, entities: Entities) -> list[Feature]:
    features = [fit_attribute(name, labels, entities) for name in entities.roles]
    vectors = entities.embed(labels)
    if len(vectors := vectors[~np.isnan(vectors).all(axis=1)]):
        spread = float(np.sqrt(vectors.var(axis=0).sum()))
        features.append(EmbeddingFeature(vectors.mean(axis=0), spread or 1.0))
    return features


def fit_components(
    column: str, stem: str, features: list[Feature], labels: pd.Index, training: TrainingData
) -> FeatureComponents:
    axes = main_axes(describe(features, labels, training.known), COMPONENTS, training.seed)
    return FeatureComponents(column, component_names(stem, axes), features, axes)


def component_names(stem: str, axes: FloatArray) -> list[str]:
    return [f"{stem}_component_{number}" for number in range(axes.shape[1])]


def names(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """The components of the name's n-grams."""
    features: list[Feature] = [SpellingFeature.fit(None, column.labels.astype("str"))]
    return FittedPart(fit_components(name, name, features, column.labels, training))


def share_ngrams(labels: pd.Index) -> bool:
    """Whether the names are spelt like words, and not like hashes or serial numbers.

    Words share pieces. So deal out each position's characters afresh among the names: words
    then have many more distinct n-grams than they had, while codes have about as many.
    """
    texts = [fold(text)[:40] for text in labels[sample_rows(len(labels), 2_000)].tolist()]
    letters = np.array(texts, "U40").view(np.uint32).reshape(len(texts), 40)
    dealt, rng = letters.copy(), np.random.default_rng(0)
    for position in dealt.T:
        position[position > 0] = rng.permutation(position[position > 0])
    return _distinct_grams(letters) < 0.85 * _distinct_grams(dealt)


def _starts(labels: pd.Index) -> Iterator[pd.Index]:
    """Each label's first character, its first two, and so on; missing once it has run out."""
    lengths = labels.str.len()
    for length in range(1, LONGEST_PREFIX + 1):
        yield labels.str.slice(0, length).where(lengths >= length)


def _distinct_grams(letters: np.ndarray) -> int:
    windows = np.lib.stride_tricks.sliding_window_view(letters, 4, axis=1).reshape(-1, 4)
    return len(set(windows[windows[:, -1] > 0].view("U4").ravel().tolist()))

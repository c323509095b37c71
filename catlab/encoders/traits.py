"""What is known of a category, as sparse columns that a linear model can read.

Nothing here looks at the target. Each trait gives a category a row of length about 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, sample_rows
from catlab.embedding.scales import interpolate, mid_ranks
from catlab.encoders.counting import commonest, indicators
from catlab.encoders.entities import QUANTITIES, Entities
from catlab.encoders.parts import Learnt, Part
from catlab.encoders.training import Categories, Training
from catlab.ngrams import MAX_GRAMS, Ngrams, fold, main_axes
from catlab.stored import stored
from catlab.wording import quote

COMPONENTS = 30
MAX_LEVELS = 5_000  # of one attribute
QUANTILES = 64
LONGEST_PREFIX, PREFIX_WEIGHT = 12, 0.5


@dataclass(frozen=True, eq=False)
class Trait:
    @property
    def names(self) -> list[str]:
        """Each column, in words."""
        raise NotImplementedError

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        """(labels, names); zeros where nothing is known."""
        raise NotImplementedError


@stored("spelling")
@dataclass(frozen=True, eq=False)
class Spelling(Trait):
    attribute: str | None  # None for the category's own name
    ngrams: Ngrams

    @property
    def names(self) -> list[str]:
        return [f'{self.attribute or "name"} has "{gram}"' for gram in self.ngrams.grams]

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        if self.attribute is None:
            return self.ngrams.transform(labels.tolist())
        texts = Categories.of(entities.levels(self.attribute, labels)).present()
        return self.ngrams.transform(texts.labels.tolist())[texts.codes]


@stored("prefixes")
@dataclass(frozen=True, eq=False)
class Prefixes(Trait):
    """How a code starts. In a postcode or an industry code, each digit narrows it down."""

    prefixes: pd.Index

    @property
    def names(self) -> list[str]:
        return [f"name starts with {quote(prefix)}" for prefix in self.prefixes]

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        codes = (self.prefixes.get_indexer(starts) for starts in _starts(labels))
        return PREFIX_WEIGHT * sum(indicators(each, len(self.prefixes)) for each in codes)


@stored("level")
@dataclass(frozen=True, eq=False)
class Level(Trait):
    attribute: str
    levels: pd.Index

    @property
    def names(self) -> list[str]:
        return [f"{self.attribute} is {quote(each) if each else 'missing'}" for each in self.levels]

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        own = Categories.of(entities.levels(self.attribute, labels))
        is_known = entities.attributes.index.get_indexer(labels) >= 0
        return indicators(np.where(is_known, own.codes_in(self.levels), -1), len(self.levels))


@stored("tagged")
@dataclass(frozen=True, eq=False)
class Tagged(Trait):
    attribute: str
    tags: pd.Index

    @property
    def names(self) -> list[str]:
        return [f"{self.attribute} include {quote(tag)}" for tag in self.tags]

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        own = entities.tags(self.attribute, labels)
        return (own.matrix @ indicators(self.tags.get_indexer(own.names), len(self.tags))).tocsr()


@stored("rank")
@dataclass(frozen=True, eq=False)
class Rank(Trait):
    """A number's place among the training entities', from −1 to 1."""

    attribute: str
    knots: FloatArray
    ranks: FloatArray

    @property
    def names(self) -> list[str]:
        return [f"rank of {self.attribute}"]

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        values = entities.numbers(self.attribute, labels)
        ranks = np.where(np.isnan(values), 0, interpolate(values, self.knots, self.ranks))
        return sparse.csr_array(ranks[:, None], dtype=np.float32)


@stored("position")
@dataclass(frozen=True, eq=False)
class Position(Trait):
    """The entity's embedding, centred."""

    centre: FloatArray
    scale: float

    @property
    def names(self) -> list[str]:
        return [f"embedding z{axis}" for axis in range(len(self.centre))]

    def of(self, labels: pd.Index, entities: Entities) -> sparse.csr_array:
        vectors = (entities.embed(labels) - self.centre) / self.scale
        return sparse.csr_array(np.nan_to_num(vectors), dtype=np.float32)


@stored("components")
@dataclass(frozen=True, eq=False)
class Components(Part):
    """The few directions in which the categories' traits differ most."""

    traits: list[Trait]
    axes: FloatArray

    def look_up(self, labels: pd.Index, entities: Entities) -> FloatArray:
        return np.asarray(describe(self.traits, labels, entities) @ self.axes)


def describe(traits: Sequence[Trait], labels: pd.Index, entities: Entities) -> sparse.csr_array:
    """All traits side by side: (labels, the traits' names)."""
    nothing = sparse.csr_array((len(labels), 0), dtype=np.float32)
    blocks = [trait.of(labels, entities) for trait in traits]
    return blocks[0] if len(blocks) == 1 else sparse.hstack([nothing, *blocks], format="csr")


def fit_spelling(attribute: str | None, texts: pd.Index) -> Spelling:
    return Spelling(attribute, Ngrams.fit(texts.tolist(), shortest=3, longest=4))


def fit_name(labels: pd.Index) -> Trait:
    """Prefixes if the names are mostly digits, and n-grams if not."""
    sample = labels[sample_rows(len(labels), 2_000)]
    if 2 * sample.str.count("[0-9]").to_numpy().sum() <= sample.str.len().to_numpy().sum():
        return fit_spelling(None, labels)
    counts = pd.concat([starts.value_counts() for starts in _starts(labels)])
    return Prefixes(counts[counts > 1].nlargest(MAX_GRAMS).index)


def fit_attribute(name: str, labels: pd.Index, entities: Entities) -> Trait:
    role = entities.roles[name]
    if role in QUANTITIES:
        return _fit_rank(name, entities.numbers(name, labels))
    if role == "tags":
        tags = entities.tags(name, labels)
        return Tagged(name, tags.names[np.argsort(-tags.counts(), kind="stable")[:MAX_LEVELS]])
    known = labels[entities.attributes.index.get_indexer(labels) >= 0]
    levels = Categories.of(entities.levels(name, known)).present()
    if role == "text":
        return fit_spelling(name, levels.labels)
    return Level(name, commonest(levels, MAX_LEVELS))


def fit_entity_traits(labels: pd.Index, entities: Entities) -> list[Trait]:
    traits = [fit_attribute(name, labels, entities) for name in entities.roles]
    vectors = entities.embed(labels)
    if len(vectors := vectors[~np.isnan(vectors).all(axis=1)]):
        spread = float(np.sqrt(vectors.var(axis=0).sum()))
        traits.append(Position(vectors.mean(axis=0), spread or 1.0))
    return traits


def fit_components(
    column: str, stem: str, traits: list[Trait], labels: pd.Index, by: Training
) -> Components:
    axes = main_axes(describe(traits, labels, by.known), COMPONENTS, by.seed)
    return Components(column, component_names(stem, axes), traits, axes)


def component_names(stem: str, axes: FloatArray) -> list[str]:
    return [f"{stem}_component_{number}" for number in range(axes.shape[1])]


def names(name: str, column: Categories, by: Training) -> Learnt:
    """The components of the name's n-grams."""
    traits: list[Trait] = [fit_spelling(None, column.labels.astype("str"))]
    return Learnt(fit_components(name, name, traits, column.labels, by))


def are_words(labels: pd.Index) -> bool:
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


def _fit_rank(name: str, values: FloatArray) -> Rank:
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return Rank(name, np.zeros(1), np.zeros(1))
    knots = np.unique(np.quantile(ordered, np.linspace(0, 1, QUANTILES), method="nearest"))
    return Rank(name, knots, 2 * mid_ranks(ordered, knots) - 1)

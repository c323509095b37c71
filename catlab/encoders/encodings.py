"""Every encoding, defined once for the simulation, the comparison and the encoders."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from catlab.encoders import counting, means
from catlab.encoders.features import fit_attribute, fit_components, names
from catlab.encoders.informed import informed
from catlab.encoders.means import cross_fit, means_lookup
from catlab.encoders.outliers import working_unit
from catlab.encoders.parts import (
    Encoder,
    FitResult,
    FittedPart,
    Lookup,
    Matrix,
    Number,
    Part,
    Through,
    Vectors,
    beside,
    numbered,
)
from catlab.encoders.training import Categories, TrainingData
from catlab.errors import CatlabError
from catlab.table.columns.kind import Holds
from catlab.wording import listing, quote

if TYPE_CHECKING:
    from catlab.encoders.entity_network import EntityEmbedder


Fit = Callable[[TrainingData], Iterable[FittedPart]]

IN_USE = threading.Lock()  # folds may run side by side, and they share one model


@dataclass(frozen=True)
class Encoding:
    name: str
    about: str
    colour: str
    fit: Fit
    needs: str | None = None  # "attributes" or "embedding", if it cannot run without
    uses: tuple[str, ...] = ()  # those of the two that it learns from if they are given
    compared: bool = True  # offered in a comparison; the others belong to the simulation
    default: bool = True  # compared unless the encodings are chosen
    supervised: bool = False  # learns from the target
    replaces_key: bool = False  # only; the other columns are encoded as by "target"
    smoothed: bool = False  # depends on M
    deployable: bool = True  # is worth saving, to apply to other rows for any model
    trees_only: bool = False
    needs_tensorflow: bool = False
    explains: bool = False  # can show the formula behind any category's encoding
    reads_meaning: bool = False  # of the names, if a sentence model is given

    # What the simulation does with it.
    model_of: str = ""  # an encoding that is the same on training rows, so that one model serves
    unseen_value: float | None = None  # put in every column of a category never seen

    # What a comparison's verdict does with it.
    predicts_unseen: bool = False  # claims to know something of a category never seen
    baseline: str = ""  # such a claim must beat each kind of baseline; this is its kind
    rival: str = ""  # a plainer encoding of the same knowledge, which is run beside it
    leaky_form_of: str = ""  # the encoding that it would be if it were cross-fitted
    caveat: str = ""  # shown under its scores

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.needs, *self.uses) if self.needs else self.uses

    def reads_target(self, columns: Iterable[str], key: str) -> bool:
        return self.supervised or (self.replaces_key and any(name != key for name in columns))

    @property
    def leaks(self) -> bool:
        """Whether a training row's encoding holds its own label."""
        return bool(self.leaky_form_of)


def each_column(fit: Callable[[str, Categories, TrainingData], FittedPart]) -> Fit:
    return lambda training: (
        fit(name, column.present(), training.for_column(name))
        for name, column in training.columns.items()
    )


def fit_embedding(training: TrainingData) -> Iterator[FittedPart]:
    names = numbered("embedding", training.known.vectors.shape[1])
    yield FittedPart(Vectors(training.known.key, names))


def fit_attributes(training: TrainingData) -> Iterator[FittedPart]:
    """Numbers as they are, categories target-encoded, and texts and tags as their components."""
    entities = training.known
    keys = training.inputs[entities.key].present()
    for name, kind in entities.kinds.items():
        if kind.holds is Holds.QUANTITY:
            yield FittedPart(Number(entities.key, [name], name))
        elif kind.holds is Holds.LEVELS:
            column = Categories.of(entities.levels(name, keys.labels)).take(keys.codes).present()
            means = means_lookup(name, f"{name}_target", column, training)
            train = cross_fit(column.codes, training)
            yield FittedPart(Through(entities.key, means.names, means), train)
        else:
            features = [fit_attribute(name, keys.labels, entities)]
            yield FittedPart(fit_components(entities.key, name, features, keys.labels, training))


def entity(training: TrainingData) -> Iterator[FittedPart]:
    """Cross-fitted like target means, but with all columns learnt together."""
    codes = np.column_stack([column.codes for column in training.columns.values()])
    sizes = tuple(column.size for column in training.columns.values())
    y = training.y / working_unit(training.y)
    with IN_USE:
        embedder = _embedder(sizes, training.y.shape[1], training.numeric, training.seed)
        tables = embedder.fit(codes, y, training.weights)
        inner = [
            embedder.fit(codes[learn], y[learn], training.weights_of(learn))
            for learn, _ in training.folds
        ]
    for position, (name, column) in enumerate(training.columns.items()):
        width = tables[position].shape[1]
        train = np.full((len(codes), width), np.nan)
        for (_, apply), fold in zip(training.folds, inner, strict=True):
            train[apply] = fold[position][column.codes[apply]]
        values = np.vstack([tables[position], np.zeros(width)])
        yield FittedPart(
            Lookup(name, numbered(f"{name}_entity", width), column.labels, values), train
        )


@lru_cache(maxsize=1)
def _embedder(sizes: tuple[int, ...], outputs: int, numeric: bool, seed: int) -> "EntityEmbedder":
    from catlab.encoders.entity_network import EntityEmbedder

    return EntityEmbedder(list(sizes), outputs, numeric, seed)


class TooWide(CatlabError):
    pass


def _embedding_and_target(training: TrainingData) -> Iterator[FittedPart]:
    yield from each_column(means.target)(training)
    yield from fit_embedding(training)


_mean_encoding = partial(Encoding, supervised=True, smoothed=True)

ENCODINGS = {
    "none": Encoding(
        "No category",
        "The category column is left out.",
        "#868C96",
        lambda training: (),
        baseline="no category",
        deployable=False,
    ),
    "label": Encoding(
        "Label code",
        "Levels numbered as they first appear; a new one is −1.",
        "#D55E00",
        each_column(counting.label),
    ),
    "label_random": Encoding(
        "Label code, shuffled",
        "The same numbers, in random order.",
        "#F4A582",
        each_column(counting.label_random),
        compared=False,
    ),
    "frequency": Encoding(
        "Frequency",
        "The level's count in training; a new one is 0.",
        "#009E73",
        each_column(counting.frequency),
    ),
    "one_hot": Encoding(
        "One-hot",
        "A column for each level; for trees, only the 31 most common and one for the rest.",
        "#E69F00",
        each_column(counting.one_hot),
    ),
    "hashing": Encoding(
        "Hashing",
        "One-hot of the label's hash, in 32 buckets.",
        "#A6761D",
        each_column(counting.hashing),
    ),
    "native": Encoding(
        "Booster's own",
        "The trees split the 254 most common levels as categories; the rest are one level.",
        "#5F8A8B",
        each_column(counting.native),
        deployable=False,
        trees_only=True,
    ),
    "names": Encoding(
        "Name n-grams",
        "The main components of the name's character n-grams, with no target.",
        "#F28E8E",
        each_column(names),
    ),
    "target": _mean_encoding(
        "Target mean",
        "The smoothed mean of the target, cross-fitted.",
        "#56B4E9",
        each_column(means.target),
        baseline="target mean",
    ),
    "target_counts": _mean_encoding(
        "Target + count",
        "The cross-fitted mean and the level's count.",
        "#2B7BD6",
        each_column(means.target_counts),
        baseline="target mean",
    ),
    "target_prior": _mean_encoding(
        "Target + count",
        "Cross-fitted mean and count; a new level gets the prior.",
        "#2B7BD6",
        each_column(means.target_counts),
        compared=False,
    ),
    "target_zero": _mean_encoding(
        "Target + count, new\u00a0=\u00a00",
        "The same, but a new level's mean is 0.",
        "#CC79A7",
        each_column(means.target_counts),
        compared=False,
        model_of="target_prior",
        unseen_value=0,
    ),
    "target_naive": _mean_encoding(
        "Target mean, leaky",
        "Not cross-fitted: a row's own label is in its mean.",
        "#B5365B",
        each_column(means.target_naive),
        leaky_form_of="target",
    ),
    "ordered": _mean_encoding(
        "Ordered target",
        "The mean over earlier rows only, as in CatBoost.",
        "#2BB5B0",
        each_column(means.ordered),
    ),
    "informed": _mean_encoding(
        "Informed",
        "Each mean is shrunk toward a prior of its own, learnt from the name or the attributes.",
        "#C03FC0",
        informed,
        uses=("attributes", "embedding"),
        explains=True,
        reads_meaning=True,
        predicts_unseen=True,
    ),
    "entity": Encoding(
        "Entity embedding",
        "A small supervised Keras embedding, cross-fitted.",
        "#CC79A7",
        entity,
        default=False,
        needs_tensorflow=True,
        supervised=True,
    ),
    "embedding": Encoding(
        "VAE embedding",
        "The key's vector, learnt with no target. Other columns get target means.",
        "#7F62D9",
        fit_embedding,
        needs="embedding",
        replaces_key=True,
        smoothed=True,
        predicts_unseen=True,
        rival="attributes",
        caveat="The VAE knew the attributes of unseen entities, but never their labels.",
    ),
    "attributes": _mean_encoding(
        "Attributes",
        "What is known about the category itself, even a new one.",
        "#A3A82B",
        fit_attributes,
        needs="attributes",
        replaces_key=True,
    ),
    "embedding_target": _mean_encoding(
        "Embedding + target",
        "The vector and the cross-fitted means.",
        "#B39DF0",
        _embedding_and_target,
        needs="embedding",
    ),
    "truth": Encoding(
        "True effect",
        "The hidden effect itself: the ceiling.",
        "#AEB4BD",
        fit_attributes,  # the simulation gives the effect as the one attribute
        needs="attributes",
        compared=False,
        supervised=True,
    ),
}


def encoding_name(encoding: str) -> str:
    return ENCODINGS[encoding].name


def check_deployable(encoding: str) -> None:
    offered = [name for name, each in ENCODINGS.items() if each.compared and each.deployable]
    if encoding not in offered:
        raise CatlabError(
            f"{quote(encoding)} cannot be used as an encoder. Choose from {listing(offered, 20)}."
        )


def fit_parts(encoding: str, training: TrainingData) -> tuple[Encoder, dict[Part, Matrix]]:
    """Fit an encoding, and give the training rows' encoding by each part that cross-fits them.

    It sees, and keeps, only those of the entities' sides that it reads.
    """
    training = replace(training, entities=training.known.only(ENCODINGS[encoding].reads))
    fitted = list(ENCODINGS[encoding].fit(training))
    if ENCODINGS[encoding].replaces_key:
        others = {
            name: each for name, each in training.columns.items() if name != training.known.key
        }
        fitted[:0] = ENCODINGS["target"].fit(replace(training, columns=others))
    encoder = Encoder(encoding, [part for part, _ in fitted], training.known)
    return encoder, {part: train for part, train in fitted if train is not None}


def fit_encoding(encoding: str, training: TrainingData, max_cells: float = math.inf) -> FitResult:
    """Fit an encoding, and encode its training rows."""
    encoder, cross_fitted = fit_parts(encoding, training)
    blocks, cells = [], 0
    for part in encoder.parts:
        block = cross_fitted.get(part)
        if block is None:
            block = part.encode(training.inputs, encoder.entities)
        cells += block.nnz if isinstance(block, sparse.csr_array) else block.size
        if cells > max_cells:
            raise TooWide(f"It needs over {max_cells:,} cells; choose fewer columns or rows.")
        blocks.append(block)
    return FitResult(encoder, beside(blocks, len(training.y)))

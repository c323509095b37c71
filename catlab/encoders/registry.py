"""The encodings: every encoding, defined once for the simulation, the comparison and the API."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from scipy import sparse

from catlab.encoders import attributes, counting, means
from catlab.encoders.definition import Encoding, each_column
from catlab.encoders.encoder import Encoder, FitResult, beside
from catlab.encoders.entity_embedding import entity
from catlab.encoders.features import names
from catlab.encoders.informed import informed
from catlab.encoders.parts import FittedPart, Matrix, Part
from catlab.encoders.training import TrainingData
from catlab.errors import CatlabError
from catlab.wording import listing, quote


class TooWide(CatlabError):
    pass


def _embedding_and_target(training: TrainingData) -> Iterator[FittedPart]:
    yield from each_column(means.target)(training)
    yield from attributes.embedding(training)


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
        estimates_smoothing=True,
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
        attributes.embedding,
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
        attributes.attributes,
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
        attributes.attributes,  # the simulation gives the effect as the one attribute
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

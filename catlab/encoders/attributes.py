"""The encoders that put what is known of a row's entity in the place of its key."""

from collections.abc import Iterator

from catlab.columns.kind import Holds
from catlab.encoders.features import fit_attribute, fit_components
from catlab.encoders.means import cross_fit, means_lookup
from catlab.encoders.parts import FittedPart, Number, Through, Vectors, numbered
from catlab.encoders.training import Categories, TrainingData


def embedding(training: TrainingData) -> Iterator[FittedPart]:
    names = numbered("embedding", training.known.vectors.shape[1])
    yield FittedPart(Vectors(training.known.key, names))


def attributes(training: TrainingData) -> Iterator[FittedPart]:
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

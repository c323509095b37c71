"""The encoders that put what is known of a row's entity in the place of its key."""

from collections.abc import Iterator

from catlab.columns.kind import Holds
from catlab.encoders.features import fit_attribute, fit_components
from catlab.encoders.means import cross_fitted_means, means_lookup
from catlab.encoders.parts import Learnt, Number, Through, Vectors, numbered
from catlab.encoders.training import Categories, Training


def embedding(by: Training) -> Iterator[Learnt]:
    names = numbered("embedding", by.known.vectors.shape[1])
    yield Learnt(Vectors(by.known.key, names))


def attributes(by: Training) -> Iterator[Learnt]:
    """Numbers as they are, categories target-encoded, and texts and tags as their components."""
    entities = by.known
    keys = by.inputs[entities.key].present()
    for name, kind in entities.kinds.items():
        if kind.holds is Holds.QUANTITY:
            yield Learnt(Number(entities.key, [name], name))
        elif kind.holds is Holds.LEVELS:
            column = Categories.of(entities.levels(name, keys.labels)).take(keys.codes).present()
            means = means_lookup(name, f"{name}_target", column, by)
            train = cross_fitted_means(column.codes, by.y, by.folds, by.smoothing)
            yield Learnt(Through(entities.key, means.names, means), train)
        else:
            features = [fit_attribute(name, keys.labels, entities)]
            yield Learnt(fit_components(entities.key, name, features, keys.labels, by))

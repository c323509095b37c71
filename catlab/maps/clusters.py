"""Clusters in the latent space, each named by what sets it apart."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.maps.regions import traits
from catlab.tables.table import Table

FITTED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Clusters:
    numbers: IntArray  # each row's cluster; 1 is the largest
    descriptions: list[str]

    @property
    def sizes(self) -> IntArray:
        return np.bincount(self.numbers)[1:]


def find_clusters(table: Table, vectors: FloatArray, wanted: int) -> Clusters:
    """k-means, fitted on a sample. There are fewer clusters if there are fewer different rows."""
    sample = vectors[sample_rows(len(vectors), FITTED_ROWS)]
    k = min(wanted, len(np.unique(sample, axis=0)))
    found = KMeans(k, n_init=3, random_state=0).fit(sample).predict(vectors)
    by_size = np.argsort(-np.bincount(found), kind="stable")
    numbers = 1 + np.argsort(by_size)[found]
    descriptions = [
        ", ".join(map(str, traits(table, numbers == number)[:2])) or "all rows"
        for number in range(1, numbers.max() + 1)
    ]
    return Clusters(numbers, descriptions)

"""Tags and n-grams are thousands of sparse features. The model takes their main components."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray, IntArray
from catlab.ngrams import main_axes

COMPONENTS = 48  # at most, for one column
BYTES_PER_FEATURE = 4 * COMPONENTS + 30  # in a saved model, with its name


@dataclass(frozen=True, eq=False)
class Components:
    axes: FloatArray  # (features, components)
    centre: FloatArray  # (components,)

    def __post_init__(self) -> None:
        if self.axes.shape[1:] != self.centre.shape or self.centre.ndim != 1:
            raise ValueError("each axis needs one centre")

    @classmethod
    def fit(cls, features: sparse.csr_array, repeats: IntArray, variance: float) -> Self:
        """From the features of distinct cells, and how many rows hold each.

        Over those rows the components have mean 0, and variances that add up to `variance`.
        """
        shares = (repeats / max(repeats.sum(), 1)).astype(np.float32)
        axes = main_axes(sparse.diags_array(np.sqrt(shares)) @ features, COMPONENTS)
        found = features @ axes
        centre = shares @ found
        spread = (shares @ (found - centre) ** 2).sum()
        stretch = np.float32(np.sqrt(variance / max(spread, 0.05)))
        return cls(axes * stretch, centre * stretch)

    def apply(self, features: sparse.csr_array) -> FloatArray:
        return features @ self.axes - self.centre

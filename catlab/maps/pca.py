"""PCA: the flat view that keeps the most variance."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from catlab.arrays import FloatArray, sample_rows

AXES = 3
FITTED_ROWS = 500_000


@dataclass(frozen=True, eq=False)
class Projection:
    centre: FloatArray
    axes: FloatArray  # (3, latent size); rows of zeros where the vectors have fewer directions
    explained: FloatArray  # each axis's share of the variance

    def __call__(self, vectors: FloatArray) -> FloatArray:
        return vectors @ self.axes.T - self.centre @ self.axes.T


def fit_pca(vectors: FloatArray) -> Projection:
    sample = vectors[sample_rows(len(vectors), FITTED_ROWS)]
    axes, explained = np.zeros((AXES, vectors.shape[1]), vectors.dtype), np.zeros(AXES)
    centre = sample.mean(axis=0, dtype=float).astype(vectors.dtype)
    if np.ptp(sample, axis=0).any():
        pca = PCA(min(AXES, *sample.shape), svd_solver="covariance_eigh").fit(sample - centre)
        axes[: pca.n_components_] = pca.components_
        explained[: pca.n_components_] = pca.explained_variance_ratio_
    return Projection(centre, axes, explained)

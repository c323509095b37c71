"""PCA: the flat view that keeps the most variance."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from catlab.arrays import FloatArray, sample_rows
from catlab.maps.projection import LinearMap

AXES = 3
FITTED_ROWS = 500_000


@dataclass(frozen=True, eq=False)
class PrincipalAxes:
    centre: FloatArray
    axes: FloatArray  # (3, latent size); rows of zeros where the vectors have fewer directions
    explained: FloatArray  # each axis's share of the variance

    def __call__(self, vectors: FloatArray) -> FloatArray:
        return vectors @ self.axes.T - self.centre @ self.axes.T


def fit_pca(vectors: FloatArray) -> PrincipalAxes:
    sample = vectors[sample_rows(len(vectors), FITTED_ROWS)]
    axes, explained = np.zeros((AXES, vectors.shape[1]), vectors.dtype), np.zeros(AXES)
    centre = sample.mean(axis=0, dtype=float).astype(vectors.dtype)
    if np.ptp(sample, axis=0).any():
        pca = PCA(min(AXES, *sample.shape), svd_solver="covariance_eigh").fit(sample - centre)
        axes[: pca.n_components_] = pca.components_
        explained[: pca.n_components_] = pca.explained_variance_ratio_
    return PrincipalAxes(centre, axes, explained)


def pca_map(vectors: FloatArray, dimensions: int = 2) -> LinearMap:
    fitted = fit_pca(vectors)
    shares = fitted.explained[:dimensions]
    return LinearMap(
        name="PCA",
        places=fitted(vectors)[:, :dimensions],
        axes=[f"PC {axis + 1} ({share:.1%})" for axis, share in enumerate(shares)],
        note=f"These {dimensions} axes explain {shares.sum():.0%} of the variance.",
        centre=fitted.centre,
        directions=fitted.axes[:dimensions],
    )

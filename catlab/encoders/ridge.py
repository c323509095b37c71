"""Ridge regression on a sparse matrix, for many penalties at the price of one."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray

MAX_STEPS = 100


def ridge_path(
    x: sparse.csr_array,
    y: FloatArray,
    weights: FloatArray,
    ridges: Sequence[float],
    tolerance: float,
) -> FloatArray:
    """For each ridge, the b that minimises Σ weights × (y − x b)² + ridge × |b|²: (b, ridges).

    That is (A + ridge × I) b = xᵀ W y, with A = xᵀ W x. Lanczos's method builds a small basis in
    which A is tridiagonal. The basis does not depend on the ridge, so all of them share it.
    """
    across, weights = x.T, weights.astype(x.dtype)
    start = across @ (weights * y).astype(x.dtype)
    length = float(np.linalg.norm(start))
    if length == 0:
        return np.zeros((x.shape[1], len(ridges)))
    basis = np.empty((MAX_STEPS + 1, x.shape[1]), x.dtype)
    basis[0] = start / length
    small = np.zeros((MAX_STEPS + 1, MAX_STEPS + 1))  # A, in that basis
    error, pivot = 1.0, np.inf  # of the smallest ridge, which is the slowest to converge
    for step in range(MAX_STEPS):
        found = basis[: step + 1]
        direction = across @ (weights * (x @ basis[step]))
        small[step, step] = basis[step] @ direction
        direction -= small[step, max(step - 1, 0) : step + 1].astype(x.dtype) @ found[-2:]
        direction -= (found @ direction) @ found  # rounding would bring old directions back
        rest = small[step, step + 1] = small[step + 1, step] = np.linalg.norm(direction)
        pivot = small[step, step] + min(ridges) - small[step, step - 1] ** 2 / pivot
        error *= rest / pivot
        if error < tolerance:
            break
        basis[step + 1] = direction / rest
    strengths, axes = np.linalg.eigh(small[: len(found), : len(found)])
    in_basis = axes @ (length * axes[0][:, None] / np.add.outer(strengths, ridges))
    return np.asarray(found.T @ in_basis.astype(x.dtype))

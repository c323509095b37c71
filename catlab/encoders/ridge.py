"""Ridge regression on a sparse matrix, for many penalties at the price of one."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray

MAX_STEPS = 1_000  # real tables take a few dozen
USUAL_STEPS = 40


def ridge_path(
    x: sparse.csr_array,
    y: FloatArray,
    weights: FloatArray,
    ridges: Sequence[float],
    tolerance: float,
    good_enough: float = 0,
) -> FloatArray:
    """For each ridge, the b that minimises Σ weights × (y − x b)² + ridge × |b|²: (b, ridges).

    That is (A + ridge × I) b = xᵀ W y, with A = xᵀ W x. Lanczos's method builds a small basis in
    which A is tridiagonal. The basis does not depend on the ridge, so all of them share it.

    It stops at a relative residual of `tolerance`, or after the usual steps of `good_enough`. The
    more rows, the more steps a digit takes, so without that the time would outgrow the table.
    """
    across, weights = x.T, weights.astype(x.dtype)
    start = across @ (weights * y).astype(x.dtype)
    length = float(np.linalg.norm(start))
    if length == 0 or np.isinf(min(ridges)):
        return np.zeros((x.shape[1], len(ridges)), x.dtype)
    basis = np.empty((MAX_STEPS + 1, x.shape[1]), x.dtype)  # takes memory only as it is filled
    basis[0] = start / length
    diagonal, beside = [], [0.0]  # of A, in that basis
    error, pivot = 1.0, np.inf  # of the smallest ridge, which is the slowest to converge
    for step in range(MAX_STEPS):
        found = basis[: step + 1]
        direction = across @ (weights * (x @ basis[step]))
        diagonal.append(float(basis[step] @ direction))
        direction -= diagonal[-1] * basis[step] + beside[-1] * basis[max(step - 1, 0)]
        direction -= (found @ direction) @ found  # rounding would bring old directions back
        rest = float(np.linalg.norm(direction))
        pivot = diagonal[-1] + min(ridges) - beside[-1] ** 2 / pivot
        error *= rest / pivot
        if error < tolerance or (step >= USUAL_STEPS and error < good_enough):
            break
        beside.append(rest)
        basis[step + 1] = direction / rest
    else:
        warnings.warn(
            f"The prior's ridge regression has not converged after {MAX_STEPS:,} steps, so the "
            "encodings are approximate. Give a larger ridge.",
            stacklevel=2,
        )
    strengths, axes = np.linalg.eigh(np.diag(diagonal) + np.diag(beside[1 : len(found)], -1))
    in_basis = axes @ (length * axes[0][:, None] / np.add.outer(strengths, ridges))
    return np.asarray(found.T @ in_basis.astype(x.dtype))

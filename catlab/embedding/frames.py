"""Frames of a training run: where a sample of rows lies in the latent space, as it learns.

A frame is one record of `frame_type`, so a run's frames are stored and sent as plain bytes.
"""

import numpy as np

from catlab.arrays import FloatArray, IntArray

ROWS, MAX_FRAMES = 2_000, 100  # so that a run's frames take 0.8 MB at most
ROWS_WITH_SIGMA = 6
STEPS_PER_FRAME = 24  # on average, at least: a frame costs as much as one or two steps
EARLY = 1.5  # the higher, the more of the frames come early, when the points move most
FULL_SCALE = 32_767


def frame_rows(rows: int) -> IntArray:
    """Which of a table's rows the frames show. Any first few of them are spread over the table.

    Stored frames rely on this order, so it uses no random generator, which could change.
    """
    scrambled = np.arange(rows, dtype=np.uint32) * np.uint32(2_654_435_761)
    return np.argsort(scrambled)[:ROWS]


def frame_type(rows: int) -> np.dtype:
    """The record for a table of so many rows. charts/player.js reads the same layout."""
    return np.dtype(
        [
            ("epoch", "<f4"),
            ("explained", "<f4"),  # the share of the variance that the two axes show
            ("unit", "<f4"),  # what 1 in `places` stands for
            ("sigma", "<f4", (ROWS_WITH_SIGMA, 2)),  # of the first rows; 0 if it is not shown
            ("places", "<i2", (min(rows, ROWS), 2)),
        ]
    )


def frame_steps(steps: int) -> IntArray:
    """After which of a run's updates to take a frame, besides the one before the first."""
    count = np.clip(steps // STEPS_PER_FRAME, min(steps, 10), MAX_FRAMES - 1)
    return np.unique(np.ceil(steps * np.linspace(0, 1, count + 1)[1:] ** EARLY).astype(int))


def make_frame(
    epoch: float,
    vectors: FloatArray,
    log_variance: FloatArray | None = None,
    previous: np.ndarray | None = None,
) -> np.ndarray:
    """Two dimensions are shown as they are. More are shown by PCA, turned to match `previous`."""
    frame = np.zeros((), frame_type(len(vectors)))
    places, explained = vectors, 1.0
    if vectors.shape[1] > 2:
        places, explained = principal_plane(vectors)
        if previous is not None:
            places = aligned(places, previous["places"].astype(float))
    elif log_variance is not None:
        sigma = np.exp(np.clip(log_variance[:ROWS_WITH_SIGMA], -20, 20) / 2)
        frame["sigma"][: len(sigma)] = sigma
    unit = np.abs(places).max() / FULL_SCALE or 1.0
    frame["epoch"], frame["explained"], frame["unit"] = epoch, explained, unit
    frame["places"] = np.rint(places / unit)
    return frame


def principal_plane(vectors: FloatArray) -> tuple[FloatArray, float]:
    """The first two principal components, and the share of the variance that they explain."""
    centred = vectors - vectors.mean(axis=0, dtype=float)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    total = variances.sum()
    return centred @ axes[:, [-1, -2]], float(variances[-2:].sum() / total) if total else 1.0


def aligned(places: FloatArray, target: FloatArray) -> FloatArray:
    """Rotate or mirror the places to lie closest to the target (orthogonal Procrustes).

    PCA's axes have no fixed sign, and swap when their variances cross, so the picture would flip.
    """
    left, _, right = np.linalg.svd(places.T @ target)
    return places @ left @ right

"""LDA: the flat view that best parts a column's groups. It is told them, so it is tested."""

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.columns.colours import Colours
from catlab.errors import CatlabError
from catlab.maps.pca import fit_pca
from catlab.maps.projection import LinearMap
from catlab.wording import count, quote

FITTED_ROWS = 12_000
MAX_GROUPS, MIN_ROWS = 50, 6
HELD_OUT = 3  # one row in this many, of each group


def lda_map(vectors: FloatArray, colours: Colours) -> LinearMap:
    groups, title = colours.codes, colours.title.strip()
    told, held_out = _split(groups, title)
    lda = _fit(vectors[told], groups[told])
    centre = vectors[told].mean(axis=0)
    directions = _directions(lda, vectors[told]).astype(vectors.dtype)
    places = vectors @ directions.T - centre @ directions.T

    truth = groups[held_out]
    on_map = _fit(places[told], groups[told]).score(places[held_out], truth)
    in_vectors = lda.score(vectors[held_out], truth)
    by_guess = (truth == lda.classes_[lda.priors_.argmax()]).mean()
    note = (
        f"This view was told {quote(title)}, in {count(len(lda.classes_), 'group')}. "
        f"Of {count(len(truth), 'row')} held out, it puts {on_map:.0%} in the right one; the whole "
        f"vectors put {in_vectors:.0%}, and always guessing the largest {by_guess:.0%}."
    )
    return LinearMap("LDA", places, ["LD 1", "LD 2"], note, centre, directions, is_told=True)


def _split(groups: IntArray, title: str) -> tuple[IntArray, IntArray]:
    """Rows of the largest groups: those to fit on, and those to score on."""
    rows = np.random.default_rng(0).permutation(sample_rows(len(groups), FITTED_ROWS))
    sample = pd.Series(groups[rows])
    sizes = sample.value_counts().head(MAX_GROUPS)
    if len(large := sizes.index[sizes >= MIN_ROWS]) < 2:
        raise CatlabError(
            f"To part {quote(title)}, two of its groups need {MIN_ROWS} rows each. "
            "Colour by another column."
        )
    used, held_out = sample.isin(large), sample.groupby(sample).cumcount() % HELD_OUT == 0
    return rows[used & ~held_out], rows[used & held_out]


def _fit(points: FloatArray, groups: IntArray) -> LinearDiscriminantAnalysis:
    """A little noise gives groups of identical rows the spread that LDA divides by."""
    noise = np.random.default_rng(0).normal(0, 1e-3 * (points.std() or 1), points.shape)
    rows, size = points.shape
    shrinkage = min(0.1 * (size / rows) ** 2, 0.5)  # few rows need it; with many it hides the faint
    return LinearDiscriminantAnalysis("eigen", shrinkage=shrinkage).fit(points + noise, groups)


def _directions(lda: LinearDiscriminantAnalysis, points: FloatArray) -> FloatArray:
    """Two groups are parted along one axis. The other then shows the most of what is left."""
    if len(lda.classes_) > 2 and points.shape[1] > 1:
        return lda.scalings_.T[:2]
    first = lda.scalings_[:, 0] / np.linalg.norm(lda.scalings_[:, 0])
    return np.array([first, fit_pca(points - np.outer(points @ first, first)).axes[0]])

"""What every map is, and the flat ones: PCA, LDA and the latent plane. `tsne` has the other."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.maps.columns import ColumnSample
from catlab.maps.detail import Window
from catlab.table.columns.colours import Colours
from catlab.table.export import side_by_side
from catlab.vae.vectors import axis_names
from catlab.wording import count, quote, shorten

AXES = 3
PCA_ROWS = 500_000
ROUNDING = 1e-6  # a share of the variance so small is no direction, and a map would magnify it

LDA_ROWS = 12_000
MAX_GROUPS, MIN_ROWS = 50, 6
HELD_OUT = 3  # one row in this many, of each group


PRIOR_IN_VIEW = 2.1  # standard deviations


@dataclass(frozen=True, eq=False)
class Map(ABC):
    """A place for every row, and what a reader should know about it."""

    name: str
    places: FloatArray  # (rows, 2 or 3)
    axes: list[str]
    note: str
    is_told: bool = field(default=False, kw_only=True)  # of a column, so it is judged on that

    @cached_property
    def key(self) -> str:
        """Equal for maps with the same places, on which a zoom or an outline means the same."""
        some = self.places[sample_rows(len(self.places), 50)]
        return fingerprint(some.astype(float).round(2).tolist())[:12]

    @property
    def is_flat(self) -> bool:
        return len(self.axes) == 2

    def whole(self, shape: float) -> Window:
        """The window before any zoom, in a frame whose width is `shape` times its height."""
        return Window.around(self.places)

    @abstractmethod
    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        """Where a new vector lands among the map's `vectors`, or where `row` does if it moves."""


@dataclass(frozen=True, eq=False)
class LinearMap(Map):
    centre: FloatArray
    directions: FloatArray  # (axes, latent size)

    def locate(self, vector: FloatArray, vectors: FloatArray, row: int | None = None) -> FloatArray:
        return (vector - self.centre) @ self.directions.T


def place_names(taken: Collection[str], axes: int) -> list[str]:
    """x, y and perhaps z. If the user has one of those names, catlab's become map_x, …"""
    names = list("xyz"[:axes])
    while any(name in taken for name in names):
        names = [f"map_{name}" for name in names]
    return names


def with_places(rows: pd.DataFrame, places: FloatArray) -> pd.DataFrame:
    names = place_names(rows.columns, places.shape[1])
    return side_by_side(rows, pd.DataFrame(places, columns=names))


@dataclass(frozen=True, eq=False)
class PrincipalAxes:
    centre: FloatArray
    axes: FloatArray  # (3, latent size); rows of zeros where the vectors have fewer directions
    explained: FloatArray  # each axis's share of the variance

    def __call__(self, vectors: FloatArray) -> FloatArray:
        return vectors @ self.axes.T - self.centre @ self.axes.T


def fit_pca(vectors: FloatArray) -> PrincipalAxes:
    sample = vectors[sample_rows(len(vectors), PCA_ROWS)]
    axes, explained = np.zeros((AXES, vectors.shape[1]), vectors.dtype), np.zeros(AXES)
    centre = sample.mean(axis=0, dtype=float).astype(vectors.dtype)
    if np.ptp(sample, axis=0).any():
        pca = PCA(min(AXES, *sample.shape), svd_solver="covariance_eigh").fit(sample - centre)
        axes[: pca.n_components_] = pca.components_
        explained[: pca.n_components_] = pca.explained_variance_ratio_
        axes[explained < ROUNDING] = 0
    return PrincipalAxes(centre, axes, explained)


def pca_map(
    vectors: FloatArray, dimensions: int = 2, columns: ColumnSample | None = None
) -> LinearMap:
    """With `columns`, each axis is named after those that drive it."""
    fitted = fit_pca(vectors)
    shares, places = fitted.explained[:dimensions], fitted(vectors)[:, :dimensions]
    names = [(columns and columns.driving(axis)) or f"PC {n}" for n, axis in enumerate(places.T, 1)]
    return LinearMap(
        name="PCA",
        places=places,
        axes=[
            f"{shorten(name, 60)} ({share:.0%} of the variance)"
            for name, share in zip(names, shares, strict=True)
        ],
        note=f"These {dimensions} axes explain {shares.sum():.0%} of the variance.",
        centre=fitted.centre,
        directions=fitted.axes[:dimensions],
    )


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
    return LinearMap("LDA", places, ["", ""], note, centre, directions, is_told=True)


def _split(groups: IntArray, title: str) -> tuple[IntArray, IntArray]:
    """Rows of the largest groups: those to fit on, and those to score on."""
    rows = np.random.default_rng(0).permutation(sample_rows(len(groups), LDA_ROWS))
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


@dataclass(frozen=True, eq=False)
class Plane(LinearMap):
    """Each row's place is its μ."""

    def whole(self, shape: float) -> Window:
        """The prior is in view too, and a unit is as long on both axes."""
        prior = PRIOR_IN_VIEW * np.array([[-1, -1], [1, 1]])
        corners = np.vstack([self.places.min(axis=0), self.places.max(axis=0), prior])
        return Window.around(corners).shaped(shape)


def latent_plane(vectors: FloatArray, stretch: FloatArray) -> Plane:
    """From an embedding's vectors, whose axes some presets `stretch`."""
    return Plane(
        name="Latent plane",
        places=vectors / stretch,
        axes=axis_names(2),
        note="",
        centre=np.zeros(2),
        directions=np.diag(1 / stretch),
    )


def inside_polygon(points: FloatArray, corners: FloatArray) -> BoolArray:
    """A point is inside if a ray to its right crosses the outline an odd number of times."""
    in_box = ((points >= corners.min(axis=0)) & (points <= corners.max(axis=0))).all(axis=1)
    x, y = points[in_box].T.astype(float)
    odd = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    in_box[in_box] = odd
    return in_box

"""What the smoothing M does: how far it leaves each category's mean from the truth.

None of this needs a model, so it is known at once for any data.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from catlab.arrays import FloatArray
from catlab.encoders.means import shrunk_means
from catlab.encoders.scoring import mean_of_defined
from catlab.simulation.scenario import (
    SMOOTHING_STEPS,
    DataSettings,
    SimulatedData,
    category_name,
    make_data,
)

WORKED_COUNT, WORKED_MEAN = 5, 0.8


@dataclass(frozen=True, eq=False)
class CategoryMeans:
    """The categories that training has seen, with what their means should have been."""

    names: list[str]
    totals: FloatArray  # of the target, over the training rows
    counts: FloatArray
    truth: FloatArray
    prior: float

    def smoothed(self, smoothing: float) -> FloatArray:
        return shrunk_means(self.totals, self.counts, self.prior, smoothing)


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    errors: dict[float, float]  # by M, in order; NaN if no test row is of a seen category

    @property
    def best(self) -> float:
        """The M with the least error, among the slider's steps."""
        if np.isnan(self.errors[0]):
            return np.nan
        return min(SMOOTHING_STEPS, key=self.errors.__getitem__)


@lru_cache(maxsize=2_000)
def error_curve(
    settings: DataSettings, unseen_share: float, smoothings: tuple[float, ...]
) -> ErrorCurve:
    """The root mean square of (smoothed mean − true rate) over the test rows of seen categories.

    It is averaged over the data sets.
    """
    errors = np.full((len(smoothings), settings.datasets), np.nan)
    for index in range(settings.datasets):
        data = make_data(settings, index)
        tested = np.bincount(data.test(unseen_share).categories, minlength=len(data.seen))
        if (rows := tested[data.seen]).any():
            errors[:, index] = np.sqrt(_squared_errors(data, smoothings) @ rows / rows.sum())
    return ErrorCurve(dict(zip(smoothings, map(mean_of_defined, errors), strict=True)))


@lru_cache(maxsize=24)
def _squared_errors(data: SimulatedData, smoothings: tuple[float, ...]) -> FloatArray:
    """(smoothings, seen categories)."""
    means = category_means(data)
    return np.array([(means.smoothed(each) - means.truth) ** 2 for each in smoothings])


@lru_cache(maxsize=24)
def category_means(data: SimulatedData) -> CategoryMeans:
    seen, rows = np.flatnonzero(data.seen), data.train
    return CategoryMeans(
        names=list(map(category_name, seen.tolist())),
        totals=np.bincount(rows.categories, rows.y)[seen].astype(float),
        counts=np.bincount(rows.categories)[seen].astype(float),
        truth=data.true_rates()[seen],
        prior=float(rows.y.mean()),
    )


def worked_category(data: SimulatedData) -> int:
    """A small category with a high raw mean, which the worked examples follow."""
    means = category_means(data)
    off_count = abs(means.counts - WORKED_COUNT)
    off_mean = abs(means.smoothed(0) - WORKED_MEAN)
    return int(np.flatnonzero(data.seen)[np.lexsort((off_mean, off_count))[0]])

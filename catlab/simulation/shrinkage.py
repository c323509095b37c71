"""What smoothing does to each category of the first data set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.cache import bounded_cache
from catlab.encoders.means import shrunk_means
from catlab.simulation.arithmetic import category_name
from catlab.simulation.run import make_data
from catlab.simulation.scenario import DataSettings, SimulatedData

WORKED_COUNT, WORKED_MEAN = 5, 0.8


@dataclass(frozen=True, eq=False)
class Shrinkage:
    points: pd.DataFrame  # count, positives, raw, smoothed; categories that agree share a row
    worked: pd.Series  # the same, of `worked_category`, and its name
    prior: float
    smoothing: float

    @property
    def formula(self) -> str:
        worked, m = self.worked, f"{self.smoothing:g}"
        return (
            f"The marked category is {worked.name}. Its raw mean is {worked['raw']:.3f}. "
            f"Smoothed, it is\n(yeses + M × prior) / (rows + M) = ({worked['positives']:.0f} + "
            f"{m} × {self.prior:.3f}) / ({worked['count']:.0f} + {m}) = {worked['smoothed']:.3f}."
        )


@bounded_cache(100)
def shrinkage(settings: DataSettings, smoothing: float) -> Shrinkage:
    data = make_data(settings, 0)
    points, prior = _tally(data), float(data.train.y.mean())
    counts, positives = np.asarray(points["count"]), np.asarray(points["positives"], float)
    points["smoothed"] = shrunk_means(positives, counts, prior, smoothing)
    category = worked_category(data)
    worked = points.loc[category].rename(category_name(category))
    return Shrinkage(points.drop_duplicates(), worked, prior, smoothing)


def worked_category(data: SimulatedData) -> int:
    """A small category with a high raw mean, which the worked examples follow."""
    tally = _tally(data)
    gap = (tally["count"] - WORKED_COUNT).abs()
    return int((tally.loc[gap == gap.min(), "raw"] - WORKED_MEAN).abs().idxmin())


def _tally(data: SimulatedData) -> pd.DataFrame:
    by_category = pd.Series(data.train.y).groupby(data.train.categories)
    return by_category.agg(count="size", positives="sum", raw="mean")

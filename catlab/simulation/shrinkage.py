"""What smoothing does to each category of the first data set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.encoders.means import shrunk_means
from catlab.simulation.run import make_data
from catlab.simulation.scenario import Scenario

WORKED_COUNT = 5


@dataclass(frozen=True, eq=False)
class Shrinkage:
    points: pd.DataFrame  # count, positives, raw, smoothed; categories that agree share a row
    prior: float
    smoothing: float

    @property
    def worked(self) -> pd.Series:
        """A small category with a high raw mean. It is the same one for every M."""
        gap = (self.points["count"] - WORKED_COUNT).abs()
        small = self.points[gap == gap.min()]
        return small.loc[(small["raw"] - 0.8).abs().idxmin()]

    @property
    def formula(self) -> str:
        worked, m = self.worked, f"{self.smoothing:g}"
        return (
            f"The marked category's raw mean is {worked['raw']:.3f}. Smoothed, it is\n"
            f"(positives + M × prior) / (rows + M) = ({worked['positives']:.0f} + {m} × "
            f"{self.prior:.3f}) / ({worked['count']:.0f} + {m}) = {worked['smoothed']:.3f}."
        )


def shrinkage(scenario: Scenario) -> Shrinkage:
    train = make_data(scenario.data, 0).train
    per_category = pd.Series(train.y).groupby(train.categories).agg(count="size", positives="sum")
    points = per_category.drop_duplicates(ignore_index=True)
    counts, positives = np.asarray(points["count"]), np.asarray(points["positives"], float)
    prior = float(train.y.mean())
    smoothed = shrunk_means(positives, counts, prior, scenario.smoothing)
    return Shrinkage(
        points.assign(raw=positives / counts, smoothed=smoothed), prior, scenario.smoothing
    )

"""A simulation's results, in cells that scenarios share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from catlab.arrays import FloatArray
from catlab.encoders.arms import ARMS
from catlab.encoders.scoring import json_number, mean_of_defined
from catlab.simulation.scenario import Scenario, WorldSettings

ATTRIBUTE_ARMS = ("attributes", "informed")  # `truth` too is given an attribute, at full signal
SUBSETS = ("all", "seen", "unseen", "train")
FIGURES = (*SUBSETS, "measured_share")  # the AUC on each subset of rows, and the unseen share


class Cell(NamedTuple):
    """One arm, with all that its scores depend on. A setting that it does not use is fixed."""

    world: WorldSettings
    arm: str
    smoothing: float
    signal: float
    unseen_share: float


def cells_of(scenario: Scenario) -> list[Cell]:
    return [
        Cell(
            scenario.world,
            arm,
            smoothing=scenario.smoothing if ARMS[arm].smoothed and not ARMS[arm].needs else 0.0,
            signal=scenario.attribute_signal if arm in ATTRIBUTE_ARMS else 1.0,
            unseen_share=scenario.unseen_share,
        )
        for arm in scenario.arms
    ]


@dataclass(frozen=True, eq=False)
class Simulation:
    scenario: Scenario
    scores: dict[str, FloatArray]  # by arm: (worlds, FIGURES)

    @property
    def measured_share(self) -> float:
        return self._means["none"]["measured_share"]

    def per_world(self, arm: str) -> FloatArray:
        return self.scores[arm][:, FIGURES.index("all")]

    def auc(self, arm: str, subset: str = "all") -> float:
        """The mean over the worlds in which it is defined; NaN if there are none."""
        return self._means[arm][subset]

    def gains(self, arm: str) -> FloatArray:
        """Each world's AUC over no category. The luck of its test rows cancels out."""
        return self.per_world(arm) - self.per_world("none")

    def harmed(self, arm: str) -> int:
        """In how many worlds the arm does worse than no category."""
        return int((self.gains(arm) < 0).sum())

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        return [
            {"arm": arm}
            | {f"auc_{subset}": self.auc(arm, subset) for subset in SUBSETS}
            | {"below_no_feature": self.harmed(arm) / self.scenario.world.worlds}
            for arm in self.scenario.arms
        ]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows)

    def to_dict(self) -> dict[str, Any]:
        frame = self.to_frame().set_index("arm").rename(columns={"auc_all": "auc"})
        return {
            "unseen_share": self.scenario.unseen_share,
            "smoothing": self.scenario.smoothing,
            "measured_unseen_share": json_number(self.measured_share),
            **{
                key: {arm: json_number(value) for arm, value in column.items()}
                for key, column in frame.drop(columns="auc_train").items()
            },
        }

    @cached_property
    def _means(self) -> dict[str, dict[str, float]]:
        return {
            arm: dict(zip(FIGURES, map(mean_of_defined, scores.T), strict=True))
            for arm, scores in self.scores.items()
        }

"""A simulation's results, in cells that scenarios share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from catlab.arrays import FloatArray
from catlab.encoders.encodings import ENCODINGS
from catlab.encoders.scoring import json_number, mean_of_defined
from catlab.simulation.scenario import DataSettings, Scenario
from catlab.simulation.smoothing import ErrorCurve, error_curve

ATTRIBUTE_ENCODINGS = (
    "attributes",
    "informed",
)  # `truth` too is given an attribute, at full signal
SUBSETS = ("all", "seen", "unseen", "train")
FIGURES = (*SUBSETS, "measured_share")  # the AUC on each subset of rows, and the unseen share


class Cell(NamedTuple):
    """One encoding, with all that its scores depend on. A setting that it does not use is fixed."""

    data: DataSettings
    encoding: str
    smoothing: float
    signal: float
    unseen_share: float


def cells_of(scenario: Scenario) -> list[Cell]:
    return [
        Cell(
            scenario.data,
            encoding,
            smoothing=scenario.smoothing
            if ENCODINGS[encoding].smoothed and not ENCODINGS[encoding].needs
            else 0.0,
            signal=scenario.attribute_signal if encoding in ATTRIBUTE_ENCODINGS else 1.0,
            unseen_share=scenario.unseen_share,
        )
        for encoding in scenario.encodings
    ]


@dataclass(frozen=True, eq=False)
class Simulation:
    scenario: Scenario
    scores: dict[str, FloatArray]  # by encoding: (data sets, FIGURES)

    @property
    def measured_share(self) -> float:
        return self._means["none"]["measured_share"]

    def per_dataset(self, encoding: str) -> FloatArray:
        return self.scores[encoding][:, FIGURES.index("all")]

    def auc(self, encoding: str, subset: str = "all") -> float:
        """The mean over the data sets in which it is defined; NaN if there are none."""
        return self._means[encoding][subset]

    def gains(self, encoding: str) -> FloatArray:
        """Each data set's AUC over no category. The luck of its test rows cancels out."""
        return self.per_dataset(encoding) - self.per_dataset("none")

    def harmed(self, encoding: str) -> int:
        """In how many data sets the encoding does worse than no category."""
        return int((self.gains(encoding) < 0).sum())

    @property
    def error_curve(self) -> ErrorCurve:
        scenario = self.scenario
        return error_curve(scenario.data, scenario.unseen_share, scenario.stops[1])

    @property
    def smoothing_figures(self) -> dict[str, float]:
        curve = self.error_curve
        error = curve.errors[self.scenario.smoothing]
        return {"smoothing_error": error, "best_smoothing": curve.best}

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        return [
            {"arm": encoding}
            | {f"auc_{subset}": self.auc(encoding, subset) for subset in SUBSETS}
            | {"below_no_feature": self.harmed(encoding) / self.scenario.data.datasets}
            for encoding in self.scenario.encodings
        ]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows)

    def to_dict(self) -> dict[str, Any]:
        frame = self.to_frame().set_index("arm").rename(columns={"auc_all": "auc"})
        return {
            "unseen_share": self.scenario.unseen_share,
            "smoothing": self.scenario.smoothing,
            "measured_unseen_share": json_number(self.measured_share),
            **{name: json_number(value) for name, value in self.smoothing_figures.items()},
            **{
                key: {encoding: json_number(value) for encoding, value in column.items()}
                for key, column in frame.drop(columns="auc_train").items()
            },
        }

    @cached_property
    def _means(self) -> dict[str, dict[str, float]]:
        return {
            encoding: dict(zip(FIGURES, map(mean_of_defined, scores.T), strict=True))
            for encoding, scores in self.scores.items()
        }

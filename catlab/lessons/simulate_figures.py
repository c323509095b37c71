"""The figures of the Simulate page, by the names that a lesson's file has for them."""

import math
from collections.abc import Mapping
from typing import Any

from catlab.settings import public_specs
from catlab.simulation.cells import Simulation
from catlab.simulation.links import Screen, from_link
from catlab.simulation.rows import rows_table
from catlab.simulation.scenario import (
    EXTRA_ENCODINGS,
    REFERENCE_ENCODINGS,
    Scenario,
    category_name,
    make_data,
)
from catlab.simulation.sentences import named
from catlab.simulation.smoothing import ErrorCurve, category_means, worked_category

ENCODINGS = REFERENCE_ENCODINGS + EXTRA_ENCODINGS


class SimulateFigures:
    """Scores are by encoding, as in `auc.label`. One that is not on screen is NaN."""

    def __init__(
        self, screen: Screen, result: Simulation | ErrorCurve, set_up: Mapping[str, str]
    ) -> None:
        """Of a real column, the `result` is its curve alone."""
        self._screen, self._result, self._set_up = screen, result, set_up
        self._curve = result.error_curve if isinstance(result, Simulation) else result

    @property
    def name(self) -> dict[str, str]:
        return {encoding: named(encoding) for encoding in ENCODINGS}

    @property
    def auc(self) -> dict[str, float]:
        return self._scores("all")

    @property
    def seen(self) -> dict[str, float]:
        return self._scores("seen")

    @property
    def unseen(self) -> dict[str, float]:
        return self._scores("unseen")

    @property
    def training(self) -> dict[str, float]:
        return self._scores("train")

    @property
    def errors(self) -> dict[float, float]:
        """The smoothing error at each stop of M."""
        return self._curve.errors

    @property
    def best_smoothing(self) -> float:
        return self._curve.best

    @property
    def settings(self) -> dict[str, Any]:
        return _by_link_key(self._screen.scenario)

    @property
    def changed(self) -> list[str]:
        """The settings that differ from the step's set-up, but for the choice of encodings."""
        start = _by_link_key(from_link(self._set_up)[0].scenario)
        return [key for key, now in self.settings.items() if now != start[key]]

    @property
    def prior(self) -> float:
        return category_means(make_data(self._screen.scenario.data, 0)).prior

    @property
    def rare(self) -> dict[str, Any]:
        """The category that the Rows view follows."""
        data = make_data(self._screen.scenario.data, 0)
        means, name = category_means(data), category_name(worked_category(data))
        at = means.names.index(name)
        raw, smoothed = (means.smoothed(each)[at] for each in (0, self._screen.scenario.smoothing))
        counts = {"rows": int(means.counts[at]), "yeses": int(means.totals[at])}
        return {"name": name, "raw": raw, "smoothed": smoothed, "truth": means.truth[at], **counts}

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Those of the Rows view, each with a list of numbers for each encoding."""
        table = rows_table(self._screen.scenario, self._screen.encodings)
        rows = [dict.fromkeys(ENCODINGS, (math.nan,)) | row for row in table["rows"]]
        for block in table["blocks"]:
            for row, cells in zip(rows, block["cells"], strict=True):
                row[block["encoding"]] = [cell["value"] for cell in cells]
        return rows

    def _scores(self, subset: str) -> dict[str, float]:
        if not isinstance(self._result, Simulation):
            return dict.fromkeys(ENCODINGS, math.nan)
        shown = {each: self._result.auc(each, subset) for each in self._screen.encodings}
        return dict.fromkeys(ENCODINGS, math.nan) | shown


def _by_link_key(scenario: Scenario) -> dict[str, Any]:
    return {
        key: getattr(settings, name)
        for settings in (scenario, scenario.data)
        for name, key, spec in public_specs(type(settings))
        if spec.kind is not tuple
    }

"""Each exercise of docs/lesson.md is unsolved where it starts, and has a solution."""

from dataclasses import replace

import numpy as np
import pytest

from catlab.simulation.cells import FIGURES, cells_of
from catlab.simulation.lessons import LESSONS
from catlab.simulation.run import score_cells
from catlab.simulation.scenario import DataSettings


def auc(scenario, encoding, subset="all"):
    cells = [cell for cell in cells_of(scenario) if cell.encoding == encoding]
    datasets = [score_cells(cells, index)[0] for index in range(scenario.data.datasets)]
    return np.mean(datasets, axis=0)[FIGURES.index(subset)]


def frequency_is_worthless(scenario):
    return auc(scenario, "frequency") - auc(scenario, "none") < 0.02


def the_leak_is_wide(scenario):
    return auc(scenario, "target_naive", "train") - auc(scenario, "target_naive") > 0.25


def the_cure_is_strong(scenario):
    return auc(scenario, "informed", "unseen") - auc(scenario, "target_prior", "unseen") > 0.05


@pytest.mark.parametrize(
    ("lesson", "is_solved", "solution"),
    [
        ("labels", frequency_is_worthless, {"data": DataSettings(rarity=0)}),
        ("smoothing", the_leak_is_wide, {"smoothing": 0}),
        ("cure", the_cure_is_strong, {"attribute_signal": 1}),
    ],
)
def test_an_exercise_has_a_solution(lesson, is_solved, solution):
    start = LESSONS[lesson].scenario
    assert not is_solved(start)
    assert is_solved(replace(start, **solution))

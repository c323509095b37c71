"""The Rows view: its numbers are the encoders', and its sums and sources are checked by hand."""

import re

import numpy as np
import pytest
from sklearn.model_selection import KFold

from catlab.simulation.rows import rows_table
from catlab.simulation.scenario import EXTRA_ENCODINGS, DataSettings, Scenario, SimulatedData

SUM = re.compile(r"= \((\d+) \+ ([\d.]+) × (-?[\d.]+|prior)\) / \((\d+) \+ [\d.]+\) = (-?[\d.]+)$")
SETTINGS = [
    DataSettings(),
    DataSettings(rows=500, categories=10, skew=0, effect=0, rarity=0),
    DataSettings(rows=500, categories=10_000, skew=0),
    DataSettings(rows=500, categories=10, skew=2, seed=1),
]


def table_of(smoothing, data=SETTINGS[0]):
    scenario = Scenario(0.25, smoothing, EXTRA_ENCODINGS, data=data)
    table = rows_table(scenario, scenario.encodings)
    return table["rows"], {block["encoding"]: block for block in table["blocks"]}


def test_there_are_about_ten_rows_with_a_rare_category_and_an_unseen_one():
    rows, blocks = table_of(10)
    assert len(rows) == 11
    assert {"rare: 5 rows", "rare: 1 row", "unseen"} < {row["note"] for row in rows}
    unseen = {name: [cell["value"] for cell in each["cells"][-1]] for name, each in blocks.items()}
    prior = SimulatedData(DataSettings(), 0).train.y.mean()
    assert unseen["target_prior"] == pytest.approx([prior, 0])
    assert (unseen["label"], unseen["frequency"], unseen["target_zero"]) == ([-1], [0], [0, 0])
    assert (blocks["one_hot"]["columns"], unseen["one_hot"]) == (["C1", "C2", "other"], [0, 0, 1])


@pytest.mark.parametrize("data", SETTINGS)
@pytest.mark.parametrize("smoothing", [0, 7.5])
def test_every_sum_comes_to_its_cell(data, smoothing):
    rows, blocks = table_of(smoothing, data)
    assert blocks.keys() == set(Scenario(extra_encodings=EXTRA_ENCODINGS).encodings) - {"none"}
    sums = 0
    for block in blocks.values():
        for row, (cell, *_) in zip(rows, block["cells"], strict=True):
            if found := SUM.search(cell["sum"]):
                yeses, m, prior, count, result = (
                    float(x.replace("prior", "0")) for x in found.groups()
                )
                assert (m, result) == (smoothing, float(cell["text"]))
                assert (yeses + m * prior) / (count + m) == pytest.approx(cell["value"], abs=6e-4)
                if not row["unlisted"]:
                    used = [each["y"] for each in row["sources"] if each["number"] in cell["used"]]
                    assert (sum(used), len(used)) == (yeses, count)
                sums += 1
    assert sums >= 15


def test_a_rows_own_label_is_in_the_leaky_sum_and_not_in_the_cross_fitted_one():
    rows, blocks = table_of(3)
    train = SimulatedData(DataSettings(), 0).train
    folds = list(KFold(5, shuffle=True, random_state=0).split(train.y))
    for at, row in enumerate(rows[:8]):
        leaky, crossed = (blocks[name]["cells"][at][0] for name in ("target_naive", "target"))
        assert row["number"] in leaky["used"] and row["number"] not in crossed["used"]
        learn, own_fold = folds[row["fold"] - 1]
        assert row["number"] - 1 in own_fold and row["y"] == train.y[row["number"] - 1]
        same = train.y[learn][train.categories[learn] == train.categories[row["number"] - 1]]
        by_hand = (same.sum() + 3 * np.mean(train.y[learn])) / (len(same) + 3)
        assert crossed["value"] == pytest.approx(by_hand, abs=1e-6)

"""No encoding in the registry lets a label reach a row that it should not."""

from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.encoders.encodings import ENCODINGS
from catlab.encoders.parts import dense
from catlab.table.reading import load_table
from catlab.vae.vectors import load_embedding

SPLITS = {
    "random": {},
    "group": {"group": "card"},
    "time": {"time": "day"},
    "hold_out": {"hold_out": 0.4},
}
# What is off by default is slow, and has the same folds as the rest.
CASES = [
    (name, split)
    for name, encoding in ENCODINGS.items()
    for split in (SPLITS if encoding.default else ["time"])
]
RNG = np.random.default_rng(0)
SHOPS = pd.DataFrame({"shop": [f"s{n}" for n in range(12)], "town": list("abc") * 4})
VECTORS = SHOPS[["shop"]].assign(z0=RNG.normal(size=12))
SALES = pd.DataFrame(
    {
        "shop": RNG.choice(SHOPS["shop"], 120),
        "till": RNG.choice(list("xy"), 120),
        "card": RNG.integers(0, 12, 120),
        "day": np.arange(120) // 4,
        "paid": RNG.integers(0, 2, 120),
    }
)


@pytest.fixture(scope="module")
def problems():
    table = load_table(SALES)
    sides = load_embedding(VECTORS), load_table(SHOPS, roles={"town": "categorical"})
    return {
        name: Problem(table, Question("paid", columns=["shop", "till"], **split), *sides)
        for name, split in SPLITS.items()
    }


def flipped(problem, rows):
    """The same problem, folds and all, with these rows' labels turned over."""
    values = problem.target.values.copy()
    values[rows] = 1 - values[rows]
    other = copy(problem)
    other.data = replace(problem.data, target=replace(problem.target, values=values))
    return other


@pytest.mark.parametrize(("encoding", "split"), CASES)
def test_test_labels_reach_no_encoding(problems, encoding, split):
    problem = problems[split]
    train, test = problem.folds[-1]
    before, after = (
        each.encode(encoding, train, test) for each in (problem, flipped(problem, test))
    )
    np.testing.assert_array_equal(dense(before.train), dense(after.train))
    np.testing.assert_array_equal(dense(before.other), dense(after.other))


@pytest.mark.parametrize(("encoding", "split"), CASES)
def test_a_label_reaches_neither_its_row_nor_its_group_nor_the_past(problems, encoding, split):
    problem, row = problems[split], 60
    before, after = (
        each.data.encode(each.settings(encoding)).beside(SALES[[]])
        for each in (problem, flipped(problem, [row]))
    )
    shielded = {
        "group": SALES["card"] == SALES["card"][row],
        "time": SALES["day"] <= SALES["day"][row],
    }.get(split, SALES.index == row)
    assert before[shielded].equals(after[shielded]) != ENCODINGS[encoding].leaks
    assert before.equals(after) != ENCODINGS[encoding].reads_target(problem.columns, problem.key)

"""Large whole numbers that repeat: which are codes, and which are quantities."""

import numpy as np
import pandas as pd
import pytest

from catlab.table.reading import load_table
from tests.support import shared

RNG = np.random.default_rng(0)


def unevenly(codes, rows=2_000):
    """A few are common, and many occur once."""
    weights = 1 / RNG.permutation(np.arange(1, len(codes) + 1))
    return RNG.choice(codes, rows, p=weights / weights.sum())


def in_blocks(starts, size):
    return np.concatenate([start + RNG.choice(3 * size, size, replace=False) for start in starts])


QUANTITIES = {
    "hours, heaped": [*RNG.normal(2_200, 550, 500).round(), *[1_920, 2_000, 2_080, 2_496] * 70],
    "areas, some built alike": [*RNG.lognormal(7.5, 0.3, 1_000).round(), *[1_480, 1_912] * 200],
    "spending, for each district": RNG.normal(4_000, 700, 500).round().repeat(6),
    "a few populations": np.repeat([108_533, 493_396, 616_788, 963_066, 1_463_203, 5_780_841], 9),
    "many populations": RNG.lognormal(11, 1.5, 300).round().repeat(5),
    "early years": np.repeat([1_628, 1_632, 1_644, 1_678, 1_851], 12),
    "floats too large for fractions": RNG.uniform(1e16, 1e18, 100),
}
CODES = {
    "schools": RNG.integers(1_000, 10_000, 160).repeat(30),
    "a few": np.repeat([10_509, 10_821, 10_828, 11_106], 9),
    "scattered": unevenly(RNG.integers(10_000, 100_000, 900)),
    "consecutive": unevenly(np.arange(4_001, 4_400)),
    "in blocks": unevenly(in_blocks([4_600, 20_000, 117_000, 118_000, 290_000], 80)),
    "in blocks of any length": unevenly(in_blocks([1_100, 3_000, 7_000, 21_000, 190_000], 80)),
    "long": np.repeat([2 * 10**16, 3 * 10**16], 20),
}


@pytest.mark.parametrize("name", [*QUANTITIES, *CODES])
def test_the_values_alone_tell_a_code_from_a_quantity(name):
    table = load_table(pd.DataFrame({"x": (QUANTITIES | CODES)[name]}))
    assert table.roles["x"] == ("categorical" if name in CODES else "numeric")


def test_the_access_table_holds_only_codes_whatever_its_headers():
    frame = pd.read_csv(shared("data/amazon_employee_access.csv"))
    table = load_table(frame.set_axis(range(frame.shape[1]), axis="columns"))
    assert set(table.roles.values()) == {"categorical"}

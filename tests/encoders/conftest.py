"""Sales at shops whose names, and whose attributes, tell how they do."""

import numpy as np
import pandas as pd
import pytest

from catlab import CategoryEncoder

TRADES = {"Bakery": -1.5, "Garage": 1.5, "Florist": 0.0}


def shops(numbers):
    rng = np.random.default_rng(numbers[0])
    trade = rng.choice(list(TRADES), len(numbers))
    owners = ["".join(rng.choice(list("aeiouklmnst"), 6)).title() for _ in numbers]
    return pd.DataFrame(
        {
            "shop_id": [f"S{number:04}" for number in numbers],
            "name": [f"{owner} {each}" for owner, each in zip(owners, trade, strict=True)],
            "trade": trade,
            "staff": rng.integers(1, 40, len(numbers)),
        }
    )


def sales(at, rows=600, seed=0):
    rng = np.random.default_rng(seed)
    frame = at.iloc[(len(at) * rng.random(rows) ** 2).astype(int)].reset_index(drop=True)
    amount = frame["trade"].map(TRADES) + rng.normal(size=rows)
    return frame[["shop_id", "name"]].assign(
        till=rng.choice(["1", "2", "NA", "A"], rows),
        amount=amount,
        paid=amount > 0,
        size=pd.cut(amount, [-9, -1, 1, 9], labels=["s", "m", "l"]).astype("str"),
    )


OLD_SHOPS, NEW_SHOPS = shops(range(120)), shops(range(500, 560))
OLD, NEW = sales(OLD_SHOPS), sales(NEW_SHOPS, 300, seed=1)
COLUMNS = ["shop_id", "name", "till"]


@pytest.fixture(scope="package")
def fitted():
    return CategoryEncoder(attributes=OLD_SHOPS, on="shop_id").fit(OLD[COLUMNS], OLD["paid"])

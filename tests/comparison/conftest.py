import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    shop = rng.integers(0, 80, 900)
    signal = rng.normal(0, 1.5, 80)[shop] + rng.normal(size=900)
    return pd.DataFrame(
        {
            "shop": [f"s{each}" for each in shop],
            "card": [f"c{each}" for each in rng.integers(0, 30, 900)],
            "day": rng.integers(0, 50, 900),
            "amount": signal,
            "size": pd.qcut(signal, 3, ["small", "medium", "large"]),
            "paid": np.where(signal > 0, "yes", "no"),
        }
    )

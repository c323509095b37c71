"""A table with planted rules, and one masked model of it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from catlab.cli import main
from catlab.table.reading import load_table
from catlab.vae.saving import dump_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train

STATE_OF = {f"town {city:02}": "NESW"[city % 4] for city in range(24)}
WRONG_ROWS = [7, 150, 333, 513, 871]  # each in another town: twice the same would be a pattern


def clean_shops(rows=900):
    """The city fixes the state, the kind sets the staff and the price, and the coin is noise."""
    rng = np.random.default_rng(0)
    city, kind = rng.choice(list(STATE_OF), rows), rng.integers(3, size=rows)
    frame = pd.DataFrame(
        {
            "shop_id": [f"S{row:05}" for row in range(rows)],
            "city": city,
            "state": pd.Series(city).map(STATE_OF),
            "kind": np.array(["1.0", "2.0", "3.0"])[kind],
            "staff": (20 * kind + rng.integers(1, 18, rows)).astype(str),
            "price": [f"${each:,.2f}" for each in 900 * 3.0**kind * rng.uniform(1, 1.5, rows)],
            "opened": (pd.Timestamp("2020") + pd.to_timedelta(rng.integers(700, size=rows), "D")),
            "coin": rng.choice(["heads", "tails"], rows),
        }
    )
    frame.loc[[20, 21, 22], "city"] = ["hamlet a", "hamlet b", "hamlet c"]
    return frame.assign(opened=frame["opened"].dt.strftime("%d/%m/%Y"))


def damaged_shops():
    """Five states are wrong. Every twentieth cell of some columns is blank, never two in a row."""
    frame = clean_shops()
    frame.loc[WRONG_ROWS, "state"] = frame["state"][WRONG_ROWS].map(
        dict(zip("NESW", "ESWN", strict=True))
    )
    for start, name in enumerate(["state", "kind", "price", "opened", "staff", "shop_id"], 23):
        frame.loc[start::20, name] = None
    return frame


ROLES = {"shop_id": "id", "kind": "categorical", "staff": "numeric"}


@pytest.fixture(scope="package")
def shops():
    return load_table(damaged_shops(), roles=ROLES)


@pytest.fixture(scope="package")
def masked(shops):
    return train(shops, VAESettings("masked"))[0]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, masked):
    monkeypatch.chdir(tmp_path)
    damaged_shops().to_csv("shops.csv", index=False)
    Path("masked.catlab").write_bytes(dump_model(masked))

    def run(command, *more, status=0):
        assert main([*command.split(), *map(str, more)]) == status
        return "".join(capsys.readouterr())

    return run

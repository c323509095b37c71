import numpy as np
import pandas as pd
import pytest

from catlab.maps.lookup import search
from catlab.table.reading import load_table
from tests.support import shared

FILMS = pd.DataFrame(
    [
        ("Heat Wave (1990)", "São Paulo"),
        ("Matrix, The (1999)", "Heat"),
        ("Heat", "Oslo"),
        ("Amélie", None),
        ("a.c [x]", "東京"),
    ],
    columns=["title", "town"],
)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("heat", [2, 1, 0]),
        ("the matrix", [1]),
        ("HEAT sao", [0]),
        ("AME\u0301LIE", [3]),
        ("[x", [4]),
        (".", [4]),
        ("京", [4]),
        ("\\", []),
        ("  ", []),
        ("é" * 100_000, []),
    ],
    ids=lambda value: str(value)[:12],
)
def test_best_first_in_any_case_order_and_accents(query, rows):
    table = load_table(FILMS, roles={"title": "id", "town": "categorical"})
    assert search(table, query).rows.tolist() == rows


def test_a_row_with_no_id_is_found_by_its_number():
    table = load_table(pd.DataFrame({"kind": list("abab")}))
    assert [search(table, f"row {row}").rows.tolist() for row in (2, 4)] == [[2], []]


def test_every_column_is_searched():
    path = shared("data/anp_lpg_prices.csv")
    cells = pd.read_csv(path, sep=";", dtype="str")
    wanted = cells.apply(lambda column: column.str.contains("ULTRAGAZ", na=False)).any(axis=1)
    found = search(load_table(path), "ultragaz")
    assert sorted(found.rows) == np.flatnonzero(wanted).tolist()
    assert len(found.rows) > 2_400
    assert "Bandeira" in found.columns

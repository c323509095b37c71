import numpy as np
import pytest

from catlab.table.reading import load_table
from catlab.table.review import review
from catlab.table.synthetic import synthetic_merchants, synthetic_transactions, with_names
from tests.support import shared


@pytest.fixture(scope="module")
def full():
    return synthetic_merchants(334_696)


def test_it_has_the_real_files_columns():
    header = shared("data/elo_merchants_sample.csv").read_text().partition("\n")[0]
    assert list(synthetic_merchants(5)) == header.split(",")


def test_proportions(full):
    levels = full[["merchant_category_id", "subsector_id", "city_id", "state_id", "category_2"]]
    assert levels.nunique().tolist() == [324, 41, 271, 25, 5]
    assert full["merchant_id"].duplicated().sum() == 63
    assert full["avg_sales_lag3"].isna().sum() == 13
    assert full["merchant_group_id"].nunique() == pytest.approx(109_391, rel=0.02)
    assert (full["city_id"] == -1).mean() == pytest.approx(0.314, abs=0.005)
    assert (full["numerical_1"] == full["numerical_1"].min()).mean() == pytest.approx(
        0.68, abs=0.01
    )
    assert full["avg_sales_lag12"].median() == pytest.approx(1.02, abs=0.02)
    assert full["avg_sales_lag12"].max() > 100_000 > 0 > full["avg_sales_lag12"].min()


def test_dependencies(full):
    assert full.groupby("merchant_category_id")["subsector_id"].nunique().max() == 1
    assert full[full["city_id"] != -1].groupby("city_id")["state_id"].nunique().max() == 1
    assert full.groupby("state_id")["category_2"].nunique().max() == 1
    assert (full["category_2"].isna() == (full["state_id"] == -1)).all()
    assert (full.loc[full["category_1"] == "Y", ["city_id", "state_id"]] == -1).all().all()
    assert full["most_recent_sales_range"].is_monotonic_decreasing
    assert np.corrcoef(full["numerical_1"], full["numerical_2"])[0, 1] > 0.998


@pytest.mark.parametrize("rows", [1, 2, 51, 8_000])
def test_any_size_is_seeded(rows):
    assert len(synthetic_merchants(rows)) == rows
    assert synthetic_merchants(rows).equals(synthetic_merchants(rows))
    assert not synthetic_merchants(rows).equals(synthetic_merchants(rows, seed=1))


def test_its_dirt_is_reported(merchants):
    notes = " ".join(review(merchants))
    assert "is repeated in 1 row" in notes
    assert "inf occurs in 6 cells" in notes


def test_purchases_refer_to_the_merchants():
    shops = synthetic_merchants(300)
    purchases = synthetic_transactions(shops, 2_000)
    assert purchases["merchant_id"].isin(shops["merchant_id"]).all()
    assert load_table(purchases).roles["purchase_date"] == "date"


def test_a_name_tells_how_a_shop_never_seen_is_paid():
    shops = synthetic_merchants(2_000)
    plain = synthetic_transactions(shops)
    named = with_names(plain, shops)
    assert named.drop(columns="merchant_name").equals(plain)
    assert named.groupby("merchant_id")["merchant_name"].nunique().max() == 1

    trade, paid = named["merchant_name"].str.partition(" ")[2], named["in_installments"] == "yes"
    new = named["merchant_id"].isin(shops["merchant_id"][::2])
    guess = trade[new].map(paid[~new].groupby(trade[~new]).mean())
    assert guess.corr(paid[new]) > 0.3

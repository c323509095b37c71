"""The built-in example: synthetic merchants shaped like Elo's, and purchases made at them.

No row is real. Only the proportions follow the published counts of the real file.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.table import merchants
from catlab.table.formats.limits import LOCAL_LIMITS

EXAMPLE_ROWS = 6_000
EXAMPLE_PURCHASES = 15_000
REAL_ROWS = 334_696
FLOOR, TICK = -0.05747065, 0.00991491  # numerical_1 and numerical_2 are scaled counts

# Each state's rows in the real file, and its category_2.
STATES = {
    9: (92708, 1), 16: (33226, 1), 15: (27224, 1), 5: (23547, 5), 19: (18793, 3), 20: (15660, 5),
    4: (14216, 4), 21: (13716, 5), 13: (9487, 4), 7: (9375, 3), 24: (8045, 2), 12: (7730, 1),
    11: (7318, 3), 22: (6553, 4), 14: (6194, 4), 2: (5061, 3), 23: (4357, 2), 18: (3815, 2),
    3: (3629, 3), 10: (3184, 2), 1: (2908, 3), 8: (2842, 3), 17: (1961, 3), 6: (1260, 2),
}  # fmt: skip
RANGE_ROWS = {"E": 177104, "D": 117475, "C": 34075, "B": 5037, "A": 1005}
ACTIVE_MONTH_ROWS = [538, 896, 1652, 2050, 2276, 2737, 3274, 3756, 3824, 4143, 4449, 305101]

# A word for each of the 41 subsectors, from the least often paid in installments to the most.
TRADES = (
    "Bakery", "Coffee", "Kiosk", "Burgers", "Pizza", "Parking", "Ice Cream", "Grocer", "Butcher",
    "Fuel", "Taxi", "Laundry", "Barber", "Cinema", "Sushi", "Market", "Florist", "Pharmacy",
    "Books", "Wines", "Pets", "Toys", "Garden", "Hardware", "Fashion", "Shoes", "Sports", "Gym",
    "Tyres", "Opticians", "Hotel", "Dental", "Bikes", "Phones", "Jewellers", "Mattresses",
    "Travel", "Computers", "Kitchens", "Appliances", "Furniture",
)  # fmt: skip
BRAND_STARTS = (
    "Alder", "Amber", "Ash", "Bay", "Birch", "Black", "Blue", "Bright", "Cedar", "Clear", "Copper",
    "East", "Elm", "Fair", "Fern", "Fox", "Gold", "Green", "Hazel", "High", "Iron", "Lake", "Long",
    "Maple", "Mill", "Moor", "North", "Oak", "Pine", "Red", "River", "Rose", "Silver", "Stone",
    "Sun", "Thorn", "West", "White", "Willow", "Wood",
)  # fmt: skip
BRAND_ENDS = (
    "bank", "bridge", "brook", "bury", "cliff", "combe", "crest", "croft", "dale", "field", "ford",
    "gate", "grove", "ham", "haven", "hill", "holm", "lane", "leigh", "mead", "mere", "mont",
    "point", "port", "ridge", "shore", "side", "stead", "ton", "vale", "view", "way", "wick",
)  # fmt: skip


def synthetic_merchants(rows: int = EXAMPLE_ROWS, seed: int = 0) -> pd.DataFrame:
    """The real file's 22 columns, with its dependencies and its dirt, sorted as it is."""
    if not 1 <= rows <= LOCAL_LIMITS.rows:
        raise CatlabError(f"Rows must be from 1 to {LOCAL_LIMITS.rows:,}, not {rows:,}.")
    rng = np.random.default_rng(seed)
    trade = _trades(rng, rows)
    size = rng.normal(size=rows) + rng.normal(0, 0.4, 1_000)[trade["merchant_category_id"]]
    ids = pd.Series(rng.choice(16**10, rows, replace=False)).map("M_ID_{:010x}".format)
    repeats = _a_few(rng, rows, 2 * 63)
    ids[repeats[1::2]] = ids[repeats[::2]].to_numpy()[: len(repeats) // 2]

    columns = {
        merchants.ID: ids,
        merchants.GROUP: _groups(rng, rows),
        **trade,
        **_places(rng, rows),
        **_sizes(rng, size),
        **_history(rng, rows),
    }
    table = pd.DataFrame(columns)[list(merchants.ROLES)]
    return table.sort_values(
        "most_recent_sales_range", ascending=False, kind="stable", ignore_index=True
    )


def synthetic_transactions(
    shops: pd.DataFrame, rows: int = EXAMPLE_PURCHASES, seed: int = 0
) -> pd.DataFrame:
    """Purchases at `shops`. Paying in installments depends on the kind of shop, and on the shop."""
    rng = np.random.default_rng([seed, 1])
    subsector = shops["subsector_id"].to_numpy()
    habit = (
        _trade_habits(rng)[subsector]
        + 1.5 * (shops["category_1"] == "Y").to_numpy()
        + 0.5 * shops["most_recent_sales_range"].map("EDCBA".index).to_numpy()
        + rng.normal(0, 0.7, len(shops))
    )
    shop = _draw(rng, rng.lognormal(0, 1.6, len(shops)), rows)
    price = rng.normal(0, 0.5, 42)[subsector[shop]] + rng.normal(0, 0.8, rows)
    month_lag = rng.integers(-12, 1, rows)
    spread_out = rng.logistic(size=rows) < -2 + habit[shop] + 0.3 * price + 0.03 * month_lag
    days = 30 * month_lag + rng.integers(0, 28, rows)
    return pd.DataFrame(
        {
            "card_id": [f"C_ID_{card:05d}" for card in rng.integers(0, rows // 25 + 1, rows)],
            merchants.ID: shops[merchants.ID].to_numpy()[shop],
            "purchase_date": (np.datetime64("2018-02-01") + days).astype(str),
            "month_lag": month_lag,
            "purchase_amount": np.round(40 * np.exp(price), 2),
            "in_installments": np.where(spread_out, "yes", "no"),
        }
    )


def with_names(purchases: pd.DataFrame, shops: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Add each shop's name, such as "Oakdale Furniture". It tells the trade, and who is online.

    `seed` is the one that the purchases were made with.
    """
    habits = _trade_habits(np.random.default_rng([seed, 1]))
    rank = habits[1:].argsort().argsort()[shops["subsector_id"] - 1]
    rng, rows = np.random.default_rng([seed, 2]), len(shops)
    brands = pd.Series(rng.choice(BRAND_STARTS, rows)) + rng.choice(BRAND_ENDS, rows)
    names = brands + " " + np.array(TRADES)[rank] + np.where(shops["category_1"] == "Y", ".com", "")
    of_shop = dict(zip(shops[merchants.ID], names, strict=True))
    named = purchases.copy()
    named.insert(2, "merchant_name", purchases[merchants.ID].map(of_shop))
    return named


def _trade_habits(rng: Generator) -> FloatArray:
    """How much each subsector, from 1 on, adds to the log-odds of installments."""
    return rng.normal(0, 1.1, len(TRADES) + 1)


def _draw(rng: Generator, weights: FloatArray | list[int], rows: int) -> IntArray:
    return rng.choice(len(weights), rows, p=np.divide(weights, np.sum(weights)))


def _a_few(rng: Generator, rows: int, in_real_file: int) -> IntArray:
    """Rows to soil, as often as in the real file, but never so few that a small table has none."""
    size = max(round(rows * in_real_file / REAL_ROWS), 2 if rows >= 50 else 0)
    return rng.choice(rows, size, replace=False)


def _groups(rng: Generator, rows: int) -> IntArray:
    """One giant group, then a long tail: about one group to three rows."""
    groups = 36 + _draw(rng, (np.arange(rows * 0.53) + 8) ** -0.7, rows)
    return np.where(rng.random(rows) < 0.1375, 35, groups)


def _trades(rng: Generator, rows: int) -> dict[str, IntArray]:
    """324 categories, each inside one of 41 subsectors."""
    codes = 2 + rng.choice(890, 324, replace=False)
    subsectors = 1 + rng.permutation(41)
    subsector_of = _draw(rng, 1 / np.arange(2.0, 43), 324)
    subsector_of[-41:] = np.arange(41)
    category = _draw(rng, (np.arange(324) + 9.0) ** -1.8, rows)
    return {
        "merchant_category_id": codes[category],
        "subsector_id": subsectors[subsector_of[category]],
    }


def _places(rng: Generator, rows: int) -> dict[str, np.ndarray]:
    """A known city fixes the state, and the state fixes category_2. -1 is unknown."""
    state_rows, regions = np.array(list(STATES.values())).T
    state = _draw(rng, state_rows, rows)
    cities_in = 1 + np.diff(np.round(np.cumsum(np.r_[0, state_rows]) / state_rows.sum() * 246))
    within = ((cities_in[state] + 1) ** rng.random(rows) ** 1.2).astype(int) - 1
    city = 1 + rng.permutation(347)[(np.cumsum(cities_in) - cities_in).astype(int)[state] + within]

    chance = rng.random(rows)
    online, no_state, no_city = chance < 0.021, chance < 0.0355, chance < 0.314
    flagged = rng.random(rows) < np.where(regions[state] == 1, 0.5, 0.09)
    return {
        "category_1": np.where(online, "Y", "N"),
        "category_4": np.where(flagged, "Y", "N"),
        "city_id": np.where(no_city, -1, city),
        "state_id": np.where(no_state, -1, np.array(list(STATES))[state]),
        "category_2": np.where(no_state, np.nan, regions[state]),
    }


def _sizes(rng: Generator, size: FloatArray) -> dict[str, np.ndarray]:
    """Two ranges and two scaled counts, all noisy views of one hidden size."""

    def standing(noise: float) -> FloatArray:
        return (size + rng.normal(0, noise, len(size))).argsort().argsort() / len(size)

    def size_range() -> np.ndarray:
        edges = np.cumsum(list(RANGE_ROWS.values())) / REAL_ROWS
        return np.array(list(RANGE_ROWS))[np.searchsorted(edges, standing(0.5))]

    first = np.minimum(np.floor((0.32 / (1 - standing(1.5))) ** 1.35), 18_500)
    second = np.maximum(first - (rng.random(len(size)) < 0.45), 0)
    return {
        "numerical_1": np.round(FLOOR + TICK * first, 8),
        "numerical_2": np.round(FLOOR + TICK * second, 8),
        "most_recent_sales_range": size_range(),
        "most_recent_purchases_range": size_range(),
    }


def _history(rng: Generator, rows: int) -> dict[str, np.ndarray]:
    """Ratios of past to present trade: near 1, with a very heavy tail, blanks and inf."""
    trend = 0.02 + 0.24 * rng.standard_t(2.5, rows)
    trend = np.clip(np.where(trend > 0, 1.3 * trend + 0.25 * trend**2, trend), -3, 14)
    active = 1 + _draw(rng, ACTIVE_MONTH_ROWS, rows)
    blank, infinite, negative = _a_few(rng, rows, 13), _a_few(rng, rows, 3), _a_few(rng, rows, 2)
    columns: dict[str, np.ndarray] = {}
    for months in merchants.LAGS:
        growth = trend * (months / 12) ** 0.3
        sales = np.round(np.exp(growth + rng.normal(0, 0.07, rows)), 2)
        purchases = np.round(np.exp(0.8 * growth + rng.normal(0, 0.08, rows)), 8)
        sales[negative] *= -1
        sales[blank], purchases[infinite] = np.nan, np.inf
        columns[f"avg_sales_lag{months}"] = sales
        columns[f"avg_purchases_lag{months}"] = purchases
        columns[f"active_months_lag{months}"] = np.minimum(active, months)
    return columns

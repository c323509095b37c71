"""The schema of merchants.csv, from Kaggle's Elo Merchant Category Recommendation."""

import re
from collections.abc import Iterable

ID = "merchant_id"
GROUP = "merchant_group_id"
LAGS = (3, 6, 12)

ROLES = {  # in the file's own order
    ID: "id",
    GROUP: "categorical",
    "merchant_category_id": "categorical",
    "subsector_id": "categorical",
    "numerical_1": "numeric",
    "numerical_2": "numeric",
    "category_1": "categorical",
    "most_recent_sales_range": "categorical",
    "most_recent_purchases_range": "categorical",
    **{
        f"{measure}_lag{months}": "numeric"
        for months in LAGS
        for measure in ("avg_sales", "avg_purchases", "active_months")
    },
    "category_4": "categorical",
    "city_id": "categorical",
    "state_id": "categorical",
    "category_2": "categorical",
}
FIRST_COLOURS = ("merchant_category_id", "subsector_id", "city_id")


def recognise(names: Iterable[str]) -> dict[str, str]:
    """Map the schema's names to the table's own, or return nothing if this is another table.

    Half of the schema is enough; Elo's transactions share only 7 of the 22 names.
    """
    schema = {_letters(name): name for name in ROLES}
    found = {
        schema[key]: name for name in reversed(list(names)) if (key := _letters(name)) in schema
    }
    return found if len(found) >= len(ROLES) / 2 else {}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())

"""The inputs of a model saved in format 1, which listed its categories and its numbers apart."""

from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any

from catlab.columns.conventions import Conventions
from catlab.stored import pack

Saved = dict[str, Any]


def inputs_from_format_1(saved: dict[str, list[Saved]]) -> list[Saved]:
    """The same inputs as format 2 lists them."""
    found: dict[str, Saved] = {}
    parts: dict[str, Saved] = {}
    for each in saved["categories"]:
        name, levels = each["column"], {"names": each["levels"], "shares": each["shares"]}
        if each["date_part"]:
            parts.setdefault(name, {})[each["date_part"]] = levels
        else:
            conventions = pack(Conventions.of_format_1(each["levels"]))
            found[name] = {"role": "categorical", "conventions": conventions, "levels": levels}
    for each in saved["numbers"]:
        found[each["column"]] = {
            "role": "date" if each["is_date"] else "numeric",
            "conventions": pack(Conventions.of_format_1([], each["thousands"], each["day_first"])),
            "scale": {key: each[key] for key in ("knots", "scaled", "fill", "inf_is_zero")},
            "parts": parts.get(each["column"], {}),
        }

    # The kernel's rows follow both lists, and a date stands in both: find an order that keeps each.
    order = TopologicalSorter[str]({name: [] for name in found})
    for listed in (saved["categories"], saved["numbers"]):
        for earlier, later in pairwise(dict.fromkeys(each["column"] for each in listed)):
            order.add(later, earlier)
    return [found[name] | {"column": name} for name in order.static_order()]

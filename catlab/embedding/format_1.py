"""The inputs of a model saved in format 1, which listed its categories and its numbers apart."""

from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any

from catlab.embedding.inputs import DateInput, Input, Inputs, LevelInput, Levels, NumberInput
from catlab.embedding.scales import Scale
from catlab.tables.conventions import Conventions


def inputs_of_format_1(saved: dict[str, list[dict[str, Any]]]) -> Inputs:
    found: dict[str, Input] = {}
    parts: dict[str, dict[str, Levels]] = {}
    for each in saved["categories"]:
        name, levels = each["column"], Levels(each["levels"], each["shares"])
        if each["date_part"]:
            parts.setdefault(name, {})[each["date_part"]] = levels
        else:
            conventions = Conventions.of_format_1(levels.names)
            found[name] = LevelInput(column=name, conventions=conventions, levels=levels)
    for each in saved["numbers"]:
        name = each["column"]
        fields = {
            "column": name,
            "conventions": Conventions.of_format_1([], each["thousands"], each["day_first"]),
            "scale": Scale(each["knots"], each["scaled"], each["fill"], each["inf_is_zero"]),
        }
        is_date = each["is_date"]
        found[name] = (
            DateInput(**fields, parts=parts.get(name, {})) if is_date else NumberInput(**fields)
        )

    # The kernel's rows follow both lists, and a date stands in both: find an order that keeps each.
    order = TopologicalSorter[str]({name: [] for name in found})
    for listed in (saved["categories"], saved["numbers"]):
        for earlier, later in pairwise(dict.fromkeys(each["column"] for each in listed)):
            order.add(later, earlier)
    return Inputs([found[name] for name in order.static_order()])

"""Former names of what is in `catlab.columns.conditions`."""

from catlab.columns.conditions import CUT_ROWS, Condition, Conditions, Relation, Rows
from catlab.tables.table import Table

__all__ = ["CUT_ROWS", "Condition", "Conditions", "Relation", "Rows"]


def conditions_of(table: Table, name: str) -> Conditions:
    return table.conditions(name)

"""Which columns to colour by first."""

from catlab.columns.kind import Holds
from catlab.tables import merchants
from catlab.tables.table import Table


def key_columns(table: Table) -> list[str]:
    """Up to three columns to colour by first and to show on hover."""
    known = [table.schema[name] for name in merchants.FIRST_COLOURS if name in table.schema]
    legible = [name for name in table.holding(Holds.LEVELS) if 2 < len(table[name].texts) <= 400]
    choices = known + table.holding(Holds.MEMBERS) + legible + table.inputs + list(table.columns)
    return list(dict.fromkeys(choices))[:3]

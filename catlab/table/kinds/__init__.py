"""The registry of kinds of column.

To add one, write a file here that is named after its role and defines `KIND`, and list the role.
"""

from importlib import import_module

from catlab.table.columns.kind import Kind

# A column is offered to each kind in this order, and text takes whatever reads like words.
ROLES = (
    "id",
    "categorical",
    "numeric",
    "date",
    "tags",
    "text",
    "ignored",
)
KINDS: dict[str, Kind] = {role: import_module(f"{__name__}.{role}").KIND for role in ROLES}

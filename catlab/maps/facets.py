"""Former names of what is in `catlab.columns.facets`."""

from collections.abc import Sequence

from catlab.columns.colours import Colours
from catlab.columns.facets import NO_VALUE, Facet, Filter
from catlab.columns.facets import LevelFacet as Levels
from catlab.columns.facets import QuantityFacet as Quantity
from catlab.columns.facets import TagFacet as Tags
from catlab.columns.facets import TextFacet as Text
from catlab.tables.table import Table

__all__ = ["NO_VALUE", "Facet", "Filter", "Levels", "Quantity", "Tags", "Text"]


def facet_of(table: Table, name: str) -> Facet:
    return table.facet(name)


def colour_by(table: Table, name: str, picked: Sequence[str] = ()) -> Colours:
    return table.facet(name).colours(picked)

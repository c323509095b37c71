"""What a visitor has chosen on one run's map, as plain data, and which columns come first."""

import base64
import zlib
from copy import deepcopy
from dataclasses import dataclass, field, fields

import numpy as np

from catlab.arrays import BoolArray
from catlab.errors import CatlabError
from catlab.maps.detail import Window
from catlab.maps.settings import TSNESettings
from catlab.table import merchants
from catlab.table.columns.facets import Filter
from catlab.table.columns.kind import Holds
from catlab.table.table import Table
from catlab.wording import shorten

# What can be the colour or a filter besides a column. No header starts with a space.
SEGMENTS, REGIONS = " Segments", " Named regions"
LEVELS = "levels"  # the view with a dot for each level
MAX_REGIONS, MAX_ZOOMS, NAME_LENGTH = 12, 8, 60

Outline = list[list[float]]  # the corners of a lasso or a box


def key_columns(table: Table) -> list[str]:
    """Up to three columns to colour by first and to show on hover."""
    known = [table.schema[name] for name in merchants.FIRST_COLOURS if name in table.schema]
    legible = [name for name in table.holding(Holds.LEVELS) if 2 < len(table[name].texts) <= 400]
    choices = known + table.holding(Holds.MEMBERS) + legible + table.inputs + list(table.columns)
    return list(dict.fromkeys(choices))[:3]


@dataclass(frozen=True)
class Selection:
    """Rows picked by hand. They are the same on every map; their outlines belong to one."""

    rows: str  # packed
    drawn_on: str = ""
    outlines: list[Outline] = field(default_factory=list)


@dataclass
class Choices:
    view: str = ""  # blank for the first on offer
    tsne: TSNESettings = field(default_factory=TSNESettings)
    zooms: dict[str, Window] = field(default_factory=dict)  # by map
    camera: dict[str, dict[str, object]] | None = None  # of the 3-D map, as Plotly writes it
    colour: str = ""  # blank for the table's usual colour
    picked: dict[str, list[str]] = field(default_factory=dict)  # the levels to colour, by facet
    hidden: list[int] = field(default_factory=list)  # entries of the legend
    filters: dict[str, Filter] = field(default_factory=dict)
    selection: Selection | None = None
    regions: dict[str, str] = field(default_factory=dict)  # each name's rows, packed
    named_by: str = ""  # the column that names a row; blank for the most readable
    levels_of: str = ""  # on the map of levels, the column whose levels are the dots
    level_colour: str = ""  # and the column that colours them; both blank to leave it to catlab
    level: int | None = None  # the dot that was clicked
    query: str = ""
    row: int | None = None
    line_from: int | None = None  # a straight line runs from this row to the chosen one
    editing: list[str] | None = None  # the columns on the what-if form; None for the key columns
    edits: dict[str, str] = field(default_factory=dict)
    segments: int | None = None  # how many were asked for; 0 leaves it to catlab
    segment_names: dict[str, str] = field(default_factory=dict)  # "2/5" is the second of five

    def take_changes(self, before: "Choices", after: "Choices") -> None:
        """Make the changes that led from `before` to `after`, and leave the rest as it is."""
        for each in fields(self):
            own, old, new = (getattr(choices, each.name) for choices in (self, before, after))
            if old == new:
                continue
            if each.default_factory is dict:
                kept = {key: value for key, value in own.items() if key in new or key not in old}
                new = kept | {key: value for key, value in new.items() if old.get(key) != value}
            setattr(self, each.name, deepcopy(new))
        if before.row != after.row or before.edits != after.edits:  # edits belong to their row
            self.row, self.edits = after.row, dict(after.edits)

    def look_at(self, row: int) -> None:
        if row != self.row:
            self.row, self.edits = row, {}

    def let_go(self) -> None:
        self.row, self.line_from, self.edits = None, None, {}

    def colour_by(self, facet: str, picked: list[str] | None = None) -> None:
        self.colour, self.hidden = facet, []
        if picked is not None:
            self.picked[facet] = picked

    def dots_for(self, column: str) -> None:
        self.levels_of, self.level_colour, self.level, self.hidden = column, "", None, []

    def colour_levels_by(self, column: str) -> None:
        self.level_colour, self.hidden = column, []

    def switch_view(self, view: str) -> None:
        """The map of levels has a legend of its own."""
        if LEVELS in (self.view, view):
            self.hidden = []
        self.view = view

    def zoom(self, map_key: str, window: Window | None) -> None:
        others = [(key, each) for key, each in self.zooms.items() if key != map_key]
        self.zooms = dict(others[-MAX_ZOOMS:]) | ({map_key: window} if window else {})

    def filter_on(self, facets: list[str]) -> None:
        self.filters = {name: self.filters.get(name, Filter()) for name in facets}

    def edit_only(self, columns: list[str]) -> None:
        self.editing = columns
        self.edits = {name: text for name, text in self.edits.items() if name in columns}

    def clear_region(self) -> None:
        self.selection, self.filters = None, {}

    def name_region(self, name: str, rows: BoolArray) -> None:
        name, packed = shorten(name, NAME_LENGTH), pack_rows(rows)
        if any(packed == kept and name in ("", known) for known, kept in self.regions.items()):
            return  # a double click
        if not name:
            raise CatlabError("Type a name for the region first.")
        if name in self.regions:
            raise CatlabError("A region has this name already. Choose another, or remove that one.")
        if len(self.regions) >= MAX_REGIONS:
            raise CatlabError(f"A run keeps {MAX_REGIONS} named regions. Remove one first.")
        self.regions[name] = packed

    def recall_region(self, name: str) -> None:
        if name in self.regions:
            self.selection, self.filters = Selection(self.regions[name]), {}

    def remove_region(self, name: str) -> None:
        self.regions.pop(name, None)
        self._forget(REGIONS, gone=not self.regions)

    def ask_for_segments(self, wanted: int, are_the_same: bool) -> None:
        self.segments = wanted
        if not are_the_same:
            self._forget(SEGMENTS)
        self.colour_by(SEGMENTS)

    def _forget(self, facet: str, gone: bool = False) -> None:
        """Drop what was chosen among a facet's levels, which have changed."""
        self.filters.pop(facet, None)
        self.picked.pop(facet, None)
        if self.colour == facet:
            self.colour_by("" if gone else facet)


def pack_rows(rows: BoolArray) -> str:
    """A set of rows as short text: at most one bit for each row of the table."""
    return base64.b64encode(zlib.compress(np.packbits(rows).tobytes(), 1)).decode()


def unpack_rows(packed: str, size: int) -> BoolArray:
    bits = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)
    return np.unpackbits(bits, count=size).astype(bool)

"""The one reader behind the app, the command line and the Python API."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from catlab.errors import CatlabError
from catlab.files import read_bytes
from catlab.table.columns.column import Column
from catlab.table.columns.judgement import Judgement
from catlab.table.formats.cells import Cells, cells_of_frame, read_cells
from catlab.table.formats.frames import ArrowStream, as_frame
from catlab.table.formats.layout import FIGURE
from catlab.table.formats.limits import LOCAL_LIMITS, Limits
from catlab.table.formats.text import ReadOptions
from catlab.table.parsing.numbers import means_no_value, parse_numbers
from catlab.table.parsing.patterns import shaped
from catlab.table.parsing.words import are_ticked_boxes
from catlab.table.table import Table, judge_columns

TableLike: TypeAlias = pd.DataFrame | ArrowStream | str | PathLike[str]
AUTOMATIC = ReadOptions()
# How programs write a missing value. "None" and "-" are too often answers in their own right.
NULLS = ["NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan"]
DECIMAL_HINTS = {".": re.compile(r"\.\d|,\d{3},"), ",": re.compile(r",\d|\.\d{3}\.")}


def read_table(
    data: bytes, options: ReadOptions = AUTOMATIC, limits: Limits = LOCAL_LIMITS
) -> Table:
    """Find the table in a file's bytes and judge its columns."""
    cells = read_cells(data, options, limits)
    if options.decimal:
        cells.facts["decimal"] = f"{'point' if options.decimal == '.' else 'comma'}, as chosen"
    elif cells.facts["format"] == "text":
        cells.facts["decimal"] = _decimal_habit(cells)
    return table_of(_with_nulls(cells))


def load_table(
    source: TableLike, options: ReadOptions = AUTOMATIC, roles: Mapping[str, str] | None = None
) -> Table:
    """A table from a path or a table in memory."""
    if isinstance(source, str | PathLike):
        table = read_table(read_bytes(Path(source), LOCAL_LIMITS.megabytes * 10**6), options)
    else:
        table = table_of(_with_nulls(cells_of_frame(as_frame(source))))
    return table.with_roles(roles or {})


def table_of(cells: Cells, judgements: dict[str, Judgement] | None = None) -> Table:
    if cells.frame.columns.empty:
        raise CatlabError("The table has no columns.")
    thousands = thousands_mark(cells.facts)
    certain = cells.facts.get("decimal", "").endswith("as chosen")
    exact, nulls = set(cells.exact), cells.facts.get("missing", "").split()
    columns = {
        name: Column(values, *((",", True) if name in exact else (thousands, certain)), nulls=nulls)
        for name, values in cells.frame.items()
    }
    judgements = judgements or judge_columns(list(columns.values()))
    notes, sheets = tuple(cells.notes), tuple(cells.sheets)
    return Table(columns, judgements, cells.facts, notes, sheets, tuple(cells.exact))


def thousands_mark(facts: Mapping[str, str]) -> str:
    """The one that goes with the file's decimal mark."""
    habit = facts.get("decimal", "point").partition(",")[0]
    return {"point": ",", "comma": ".", "point or comma": ""}[habit]


def _with_nulls(cells: Cells) -> Cells:
    """A file that has NA among its numbers also means no value by it among its words."""
    shown: set[str] = set()
    for name, values in cells.frame.items():
        texts = values.array.categories
        if name not in cells.exact and (own := set(texts[texts.isin(NULLS)]) - shown):
            some = texts[:300][~means_no_value(texts[:300])]
            if len(some) and shaped(some, f"{FIGURE.pattern}|(?i:true|false)").mean() > 0.9:
                shown |= own
    if shown:
        cells.facts["missing"] = " ".join(sorted(shown))
    return cells


def _decimal_habit(cells: Cells) -> str:
    """The decimal mark that the file as a whole prefers, for columns that do not show theirs."""
    shown: set[str] = set()
    for _, values in cells.frame.items():
        texts = values.array.categories[:300]
        joined = "\n".join(texts.tolist())
        hinted = {mark for mark, hint in DECIMAL_HINTS.items() if hint.search(joined)}
        if hinted - shown and not are_ticked_boxes(texts[~means_no_value(texts)]):
            numbers = parse_numbers(texts, thousands=".")
            if np.isnan(numbers.values).mean() < 0.5:
                shown |= set(numbers.decimal_marks)
    point, comma = "." in shown, "," in shown
    if point == comma and (comma or cells.facts["separator"] == "semicolon"):
        return "point or comma"
    return "comma" if comma else "point"


def in_memory(table: TableLike) -> pd.DataFrame | None:
    return None if isinstance(table, str | PathLike) else as_frame(table)

"""A table with some cells changed, and everything else as it came, down to its types.

The changes are a DataFrame with a `row` (from 0), a `column` and the new `value`: a text, or NaN
for a blank.
"""

import datetime
import io
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from catlab.tables.cells import UNNAMED_INDEX
from catlab.tables.frames import frame_of_arrow
from catlab.tables.limits import LOCAL_LIMITS
from catlab.tables.sources import unpack
from catlab.tables.table import Table


def changed_table(table: Table, changes: pd.DataFrame) -> Table:
    columns = dict(table.columns)
    for name, own in changes.groupby("column"):
        cells = pd.Series(table[name].cells, table[name].lines, name=name).astype("str")
        cells.iloc[own["row"].to_numpy()] = own["value"].to_numpy()
        columns[name] = table[name].holding(cells.astype("category"))
    return replace(table, columns=columns)


def changed_texts(table: Table, changes: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text, but columns that came as numbers stay numbers."""
    columns = changed_table(table, changes).columns.items()
    frame = pd.DataFrame(
        {name: each.texts.array.take(each.cells.codes, allow_fill=True) for name, each in columns},
        dtype="str",
    )
    return frame.assign(**{name: _as_numbers(frame[name]) for name in table.exact})


def changed_frame(frame: pd.DataFrame, table: Table, changes: pd.DataFrame) -> pd.DataFrame:
    """A copy of the `frame` that `table` was read from, with its index, names and types."""
    changed, names = frame.copy(), list(table.columns)
    for name, own in changes.groupby("column"):
        position = names.index(name)
        changed.isetitem(position, _changed_values(frame.iloc[:, position], table, own))
    return changed


def changed_parquet(data: bytes, table: Table, changes: pd.DataFrame) -> bytes:
    """The Parquet file that `table` was read from, with its schema and its index."""
    saved, buffer = pq.ParquetFile(io.BytesIO(unpack(data, LOCAL_LIMITS))).read(), io.BytesIO()
    read = [at for at, name in enumerate(saved.column_names) if name != UNNAMED_INDEX]
    positions = dict(zip(table.columns, read, strict=True))
    for name, own in changes.groupby("column"):
        at = positions[name]
        before = frame_of_arrow(saved.select([at])).iloc[:, 0]
        after, field = _changed_values(before, table, own), saved.field(at)
        values = pa.array(after, from_pandas=True)
        if after.dtype.name == before.dtype.name and not pa.types.is_null(field.type):
            values = values.cast(field.type)
        field = field.with_type(values.type).with_nullable(field.nullable or after.hasnans)
        saved = saved.set_column(at, field, values)
    pq.write_table(saved, buffer)
    return buffer.getvalue()


def _changed_values(values: pd.Series, table: Table, changes: pd.DataFrame) -> pd.Series:
    """One column. It changes its type only for a value that this type cannot hold."""
    column, rows = table[changes["column"].iloc[0]], changes["row"].to_numpy()
    codes, first_rows = np.unique(column.cells.codes, return_index=True)
    held = dict(zip(column.texts, values.iloc[first_rows[codes >= 0]], strict=True))
    example = next(iter(held.values()), "")
    try:
        new = {text: _read_like(example, text) for text in set(changes["value"].dropna()) - {*held}}
    except (ValueError, ArithmeticError, KeyError):
        texts = changed_table(table, changes).cells[column.name].astype("str")
        return _as_numbers(texts).set_axis(values.index)
    typed = held | new
    cells = [typed.get(text) for text in changes["value"]]
    if isinstance(values.dtype, pd.CategoricalDtype):
        kind = values.cat.categories.dtype if held else "str"
        more = pd.Index([*new.values()], dtype=kind).difference(values.cat.categories)
        values = values.cat.add_categories(more)
    elif not held:
        values = values.astype("str")
    elif None in cells and values.dtype.kind in "iub":
        values = values.convert_dtypes()  # NumPy's whole numbers and flags have no blank
    values = values.copy()
    values.iloc[rows] = pd.Series(cells, dtype=values.dtype).array
    return values if held else _as_numbers(values)


def _read_like(example: object, text: str) -> object:
    """The inverse of `cell_text`, for a value of the same type as the example."""
    match example:
        case bool() | np.bool_():
            return {"true": True, "false": False}[text.lower()]
        case int() | np.integer():
            return int(text)
        case float() | np.floating():
            return float(text)
        case Decimal():
            return Decimal(text)
        case datetime.datetime():
            moment = pd.Timestamp(text)
            return (
                moment.tz_convert(example.tzinfo)
                if moment.tz
                else moment.tz_localize(example.tzinfo)
            )
        case datetime.date():
            return pd.Timestamp(text).date()
        case datetime.time():
            return datetime.time.fromisoformat(text)
        case datetime.timedelta():
            return pd.Timedelta(text)
    return text


def _as_numbers(texts: pd.Series) -> pd.Series:
    """Unless a cell is no plain number, as when a model from another table filled it."""
    for kind in (pa.int64(), pa.float64()):
        with suppress(pa.ArrowInvalid):
            return pd.Series(pa.array(texts).cast(kind), texts.index, pd.ArrowDtype(kind))
    return texts

"""A table with some cells changed, and everything else as it came, down to its types and bytes.

The changes are a DataFrame with a `row` (from 0), a `column` and the new `value`: a text, or NaN
for a blank.
"""

import codecs
import datetime
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from catlab.arrays import sample_rows
from catlab.errors import CatlabError
from catlab.table.export import neutralise
from catlab.table.formats.cells import UNNAMED_INDEX, read_cells
from catlab.table.formats.frames import frame_of_arrow
from catlab.table.formats.limits import LOCAL_LIMITS
from catlab.table.formats.text import SEPARATORS, ReadOptions, unpack
from catlab.table.table import Table
from catlab.wording import quote

# The longer marks first, as that of UTF-32 starts like that of UTF-16.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
EXAMPLES = 15  # cells that settle how a value is written
AROUND = re.compile(r'(\s*)("?).*?\2(\s*)', re.DOTALL)  # the spaces and quotes round a text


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


def rewritten(data: bytes, options: ReadOptions, changes: pd.DataFrame) -> bytes:
    """The file with `changes` as in `tables.changes`. A packed file comes back unpacked.

    A value that its column already has is copied as it is written there. Any other gets the
    column's usual spaces and quotes, and a formula gets the apostrophe that keeps it text.
    """
    cells = read_cells(data, options, LOCAL_LIMITS)
    separator, starts = SEPARATORS[cells.facts["separator"]], cells.frame.index.to_numpy() - 1
    file = _TextFile(unpack(data, LOCAL_LIMITS), cells.facts["encoding"], separator)
    ends = np.append(starts[1:], len(file.lines))

    @cache
    def fields(row: int) -> list[str]:
        return file.fields(starts[row], ends[row])

    edits: dict[int, dict[int, str]] = {}
    for name, own in changes.groupby("column"):
        position, column = cells.positions[name], cells.frame[name].array
        filled = np.flatnonzero(column.codes >= 0)
        usual = [fields(row)[position] for row in filled[sample_rows(len(filled), EXAMPLES)]]
        rows_with = pd.Series(filled).groupby(column[filled], observed=True).indices
        written = {}
        texts = pd.Series(own["value"].dropna().unique(), dtype="str")
        for text, safe in zip(texts, neutralise(texts), strict=True):
            held = [fields(filled[at])[position] for at in rows_with.get(text, [])[:EXAMPLES]]
            is_copied = held and safe == text
            written[text] = (
                Counter(held).most_common(1)[0][0] if is_copied else _field(safe, usual, separator)
            )
        for row, text in zip(own["row"].tolist(), own["value"].tolist(), strict=True):
            edits.setdefault(row, {})[position] = written.get(text, "")
    for row, own in edits.items():
        file.edit(starts[row], ends[row], own)
    return file.to_bytes()


def _field(text: str, examples: list[str], separator: str) -> str:
    """The text with the spaces and quotes of most examples, and with quotes if it needs them."""
    needs_quotes = re.compile(f'["\r\n{separator}]').search
    plain = [each for each in examples if not needs_quotes(each.strip().strip('"'))]
    styles = Counter(found.groups() for each in plain if (found := AROUND.fullmatch(each)))
    before, mark, after = styles.most_common(1)[0][0] if styles else ("", "", "")
    if mark or needs_quotes(text):
        text = '"' + text.replace('"', '""') + '"'
    return f"{before}{text}{after}"


class _TextFile:
    """A file's lines as bytes. Only the records that are asked for are decoded."""

    def __init__(self, data: bytes, encoding: str, separator: str) -> None:
        self._mark = next(filter(data.startswith, BYTE_ORDER_MARKS), b"")
        self._encoding = BYTE_ORDER_MARKS.get(self._mark, codecs.lookup(encoding).name)
        if self._encoding in ("ascii", "utf-8-sig"):
            self._encoding = "utf-8"
        # UTF-16 and UTF-32 cannot be split at a byte, so their lines are held as UTF-8.
        self._is_wide = len("\n".encode(self._encoding)) > 1
        self._held_as = "utf-8" if self._is_wide else self._encoding
        data = data.removeprefix(self._mark)
        self.lines = (data.decode(self._encoding).encode() if self._is_wide else data).splitlines(
            True
        )
        self._separator = separator
        self._field = re.compile(f'(?: *"(?:[^"]|"")*+")?[^\r\n{separator}]*')  # as `csv` reads one

    def fields(self, start: int, end: int) -> list[str]:
        """Those of the record that starts on the first of these lines, with spaces and quotes."""
        text, position, fields = self._text(start, end), 0, []
        while found := self._field.match(text, position):
            fields.append(found[0])
            if not text.startswith(self._separator, found.end()):
                break
            position = found.end() + 1
        return fields

    def edit(self, start: int, end: int, new: dict[int, str]) -> None:
        """Replace fields by position. A short record grows as far as it must."""
        fields = self.fields(start, end)
        rest = self._text(start, end)[len(self._separator.join(fields)) :]
        fields += [""] * (max(new) + 1 - len(fields))
        text = self._separator.join(new.get(at, field) for at, field in enumerate(fields)) + rest
        try:
            self.lines[start:end] = [text.encode(self._held_as), *[b""] * (end - start - 1)]
        except UnicodeEncodeError as error:
            raise CatlabError(
                f"Line {start + 1} would get a {quote(text[error.start])}, which the file's "
                f"encoding, {self._encoding}, cannot hold. Save the file as UTF-8 first."
            ) from error

    def to_bytes(self) -> bytes:
        data = b"".join(self.lines)
        return self._mark + (data.decode().encode(self._encoding) if self._is_wide else data)

    def _text(self, start: int, end: int) -> str:
        return b"".join(self.lines[start:end]).decode(self._held_as)

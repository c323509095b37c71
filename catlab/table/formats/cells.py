"""A file's cells as text: one pandas Categorical per column, indexed by line number.

Nothing is converted here, so 007 stays 007 and a column cannot change type halfway down. Each
distinct text is held once, and everything later works on the distinct texts alone.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError

from catlab.errors import CatlabError
from catlab.table.columns.column import relabel
from catlab.table.export import METADATA_KEY
from catlab.table.formats.frames import frame_of_arrow
from catlab.table.formats.layout import find_header, unique_names
from catlab.table.formats.limits import Limits
from catlab.table.formats.margins import without_margins
from catlab.table.formats.parquet import read_parquet
from catlab.table.formats.text import ReadOptions, Row, Source, open_text, unpack
from catlab.table.formats.workbooks import open_workbook
from catlab.table.parsing.cell_text import cell_text, cell_texts
from catlab.wording import count, listing, on_lines, quote

HEAD_ROWS = 200
CHUNK_CELLS, CHUNK_ROWS = 100_000, 250
TEXT = pd.StringDtype("pyarrow", np.nan)
FORMULA_GUARD = r"^'('*[-=+@])"  # what `export.neutralise` puts before a formula
UNNAMED_INDEX = "__index_level_0__"  # as pandas stores one in Parquet
NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "decimal")  # as pandas names them
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, UnicodeError),
    *(CalamineError, pa.ArrowException),
)


@dataclass
class Cells:
    frame: pd.DataFrame
    facts: dict[str, str] = field(default_factory=dict)  # how the file was read
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    exact: list[str] = field(default_factory=list)  # the columns that came as numbers, not as text
    positions: dict[str, int] = field(default_factory=dict)  # of each column in a file's rows


def read_cells(data: bytes, options: ReadOptions, limits: Limits) -> Cells:
    limits.check_file(len(data))
    with reporting_damage():
        data = unpack(data, limits)
        if data.startswith(b"PAR1"):
            return _from_parquet(data, limits)
        opener = open_workbook if data.startswith(b"PK\x03\x04") else open_text
        return _from_rows(opener(data, options, limits), options, limits)


@contextmanager
def reporting_damage() -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, RuntimeError) as error:  # zipfile's word for a password or a rare method
        raise CatlabError(
            f"The file is damaged, cut short or locked ({error}). Save or download it again."
        ) from error


def cells_of_frame(frame: pd.DataFrame) -> Cells:
    """The cells of a DataFrame. Its index is ignored; None, NaN and NA are all blank."""
    columns = [_as_text(frame.iloc[:, position]) for position in range(frame.shape[1])]
    names = unique_names(str(name).strip() for name in frame.columns)
    lines = pd.RangeIndex(1, len(frame) + 1)
    exact = [
        name for name, (_, values) in zip(names, frame.items(), strict=True) if _are_numbers(values)
    ]
    return Cells(pd.DataFrame(dict(zip(names, columns, strict=True)), index=lines), exact=exact)


def categorical(values: pa.Array) -> pd.Categorical:
    """pandas checks the texts in a hash table of several times their size, which a copy lacks."""
    encoded = values.cast(pa.dictionary(pa.int32(), pa.large_string()))
    texts = pd.Index(pd.arrays.ArrowStringArray(encoded.dictionary, dtype=TEXT), copy=False)
    codes, lean = encoded.indices.fill_null(-1).to_numpy(), deepcopy(pd.CategoricalDtype(texts))
    return pd.Categorical.from_codes(codes, dtype=lean, validate=False)


def own_metadata(table: pa.Table) -> dict[str, Any]:
    return dict(json.loads((table.schema.metadata or {}).get(METADATA_KEY, "{}")))


def _from_parquet(data: bytes, limits: Limits) -> Cells:
    table = read_parquet(data, limits)
    frame = frame_of_arrow(table)
    cells = cells_of_frame(frame.drop(columns=UNNAMED_INDEX, errors="ignore"))
    _check_cell_lengths(cells.frame, limits)
    cells.facts["format"] = "Parquet"
    if decimal := own_metadata(table).get("decimal"):  # catlab's copy of a text file's cells
        cells.facts["decimal"] = decimal
    return cells


def _are_numbers(values: pd.Series) -> bool:
    held = values.cat.categories if values.dtype == "category" else values
    return held.dtype.kind in "fiu" or pd.api.types.infer_dtype(held) in NUMBER_TYPES


def _as_text(values: pd.Series) -> pd.Categorical:
    if values.dtype == object:  # may hold lists, which cannot be counted as they are
        values = values.map(cell_text, na_action="ignore")
    codes, distinct = pd.factorize(values)
    texts = cell_texts(distinct)
    return _tidy(pd.Categorical.from_codes(codes, pd.RangeIndex(len(texts))), texts)


def _tidy(column: pd.Categorical, texts: pd.Index) -> pd.Categorical:
    """Surrounding spaces and the two ways to write an accent do not split a level."""
    texts = texts.str.strip()
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFC")
    return relabel(column, texts.where(texts != ""))


def _from_rows(source: Source, options: ReadOptions, limits: Limits) -> Cells:
    filled = (row for row in source.rows if any(map(str.strip, row[1])))
    head = list(islice(filled, HEAD_ROWS + min(options.header_row or 0, 100_000)))
    stripped = [(line, [cell.strip() for cell in cells]) for line, cells in head]
    header = find_header(stripped, options.header_row, source.spans)
    limits.check_shape(0, len(header.names))
    body = chain((row for row in head if row[0] >= header.first_data_line), filled)
    frame, short, long = _gather(body, header.names, limits)
    frame, left_out = without_margins(frame, header.names)

    # A column with no name and no values is only a trailing separator or a margin.
    names = list(pd.Index(header.names, dtype="str").str.replace(FORMULA_GUARD, r"\1", regex=True))
    kept = [at for at, name in enumerate(names) if name or frame[at].notna().any()]
    frame = frame[kept].set_axis(unique_names(names[at] for at in kept), axis="columns")

    notes = header.notes + left_out + _ragged_notes(frame.index, short, long)
    if source.facts["format"] == "text" and not source.facts["encoding"].lower().startswith("utf"):
        notes += _encoding_notes(frame, source.facts["encoding"]) if not options.encoding else []
    if renamed := [new for at, new in zip(kept, frame, strict=True) if names[at] not in ("", new)]:
        notes.append(f"Repeated column names were numbered: {listing(map(quote, renamed))}.")
    if len(source.sheets) > 1 and options.sheet is None:
        notes.append(
            f"The workbook has {len(source.sheets)} sheets; the largest visible one, "
            f"{quote(source.facts['sheet'])}, was read. Choose a sheet to read another."
        )
    facts = source.facts | {"header": f"line {header.line}" if header.line else "none"}
    exact = [name for at, name in zip(kept, frame, strict=True) if at in source.exact]
    return Cells(frame, facts, notes, source.sheets, exact, dict(zip(frame, kept, strict=True)))


def _gather(
    rows: Iterator[Row], names: list[str], limits: Limits
) -> tuple[pd.DataFrame, list[int], list[int]]:
    """Turn rows into columns, a chunk at a time, and find the lines that are too short or long."""
    width = len(names)
    named = max((at for at, name in enumerate(names, start=1) if name), default=width)
    lines: list[int] = []
    short, long = [], []
    parts: list[list[pa.Array]] = [[] for _ in names]
    while chunk := list(islice(rows, max(CHUNK_CELLS // width, CHUNK_ROWS))):
        limits.check_shape(len(lines) + len(chunk), width)
        flat: list[str] = []
        for line, cells in chunk:
            if len(cells) != width:
                if len(cells) < named:
                    short.append(line)
                elif any(map(str.strip, cells[width:])):
                    long.append(line)
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            flat += cells
        texts = _cleaned(pa.array(flat, pa.large_string()))
        if (
            too_long := pc.index(
                pc.greater(pc.utf8_length(texts), limits.cell_length), True
            ).as_py()
        ) >= 0:
            raise limits.long_cell(chunk[too_long // width][0])
        by_column = texts.take(np.arange(len(flat)).reshape(-1, width).T.ravel())
        for position, part in enumerate(parts):
            part.append(by_column.slice(position * len(chunk), len(chunk)))
    columns = dict(enumerate(map(_encoded, parts)))
    return pd.DataFrame(columns, index=np.array(lines)), short, long


def _ragged_notes(kept: pd.Index, short: list[int], long: list[int]) -> list[str]:
    notes = []
    short, long = ([line for line in lines if line in kept] for lines in (short, long))
    if short:
        notes.append(
            f"Too few cells in {count(len(short), 'row')}, on {on_lines(short)}. "
            "The last columns count as missing there."
        )
    if long:
        notes.append(
            f"Too many cells in {count(len(long), 'row')}, on {on_lines(long)}. The extra cells "
            "are left out and the others may have shifted: look for a separator without quotes."
        )
    return notes


def _encoding_notes(frame: pd.DataFrame, encoding: str) -> list[str]:
    """An older encoding is a guess, which a reader can check on one cell."""
    texts = chain((column.cat.categories for _, column in frame.items()), [frame.columns])
    accented = (text for each in texts for text in each[~each.str.isascii()])
    return [
        f"The file is not in UTF-8. It was read as {encoding}, which gives {quote(text)}. "
        "If that looks wrong, choose its encoding."
        for text in islice(accented, 1)
    ]


def _cleaned(texts: pa.Array) -> pa.Array:
    """Without the guard before a formula or surrounding spaces, and null where blank."""
    if pc.any(pc.starts_with(texts, "'")).as_py():
        texts = pc.replace_substring_regex(texts, FORMULA_GUARD, r"\1")
    texts = pc.utf8_trim_whitespace(texts)
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _encoded(parts: list[pa.Array]) -> pd.Categorical:
    encoded = pa.chunked_array(parts, pa.large_string()).combine_chunks().dictionary_encode()
    column = categorical(encoded)
    is_ascii = pc.all(pc.string_is_ascii(encoded.dictionary), min_count=0).as_py()
    return column if is_ascii else relabel(column, column.categories.str.normalize("NFC"))


def _check_cell_lengths(frame: pd.DataFrame, limits: Limits) -> None:
    for _, column in frame.items():
        too_long = column.cat.categories[column.cat.categories.str.len() > limits.cell_length]
        if len(too_long):
            raise limits.long_cell(column.isin(too_long).idxmax())

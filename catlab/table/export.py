"""Writing tables: CSV that a spreadsheet will not run, and Parquet that is exact."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from catlab.errors import CatlabError
from catlab.files import check_writable, replacing
from catlab.table.formats.layout import unique_names
from catlab.table.parsing.patterns import shaped

FORMULA = r"'*[-=+@]"
SIGNED_NUMBER = r"[-+][\d.,]+(?:[eE][-+]?\d+)?%?"
METADATA_KEY = b"catlab"
CSV_ROWS = 5_000  # that one thread writes at a time
PANDAS_ATTRS, ATTRS_KEY = b"PANDAS_ATTRS", "catlab"  # `read_parquet` puts these in `attrs`


def neutralise(texts: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would run. The reader takes it off again."""
    risky = texts.str.match(FORMULA, na=False) & ~shaped(texts, SIGNED_NUMBER)
    return texts.where(~risky, "'" + texts)


def side_by_side(*parts: pd.DataFrame | pd.Series, keep: int = -1) -> pd.DataFrame:
    """Join columns by position. Where names clash, the part at `keep` keeps its own."""
    frames = [pd.DataFrame(part).reset_index(drop=True) for part in parts]
    joined = pd.concat(frames, axis="columns")
    owners = np.repeat(range(len(frames)), [frame.shape[1] for frame in frames])
    turns = np.lexsort((-np.arange(len(owners)), owners != keep % len(frames)))
    names = np.array(unique_names(map(str, joined.columns[turns])), dtype=object)
    return joined.set_axis(list(names[np.argsort(turns)]), axis="columns")


def to_bytes(
    frame: pd.DataFrame, suffix: str, metadata: Mapping[str, Any] | None = None, start: bytes = b""
) -> bytes:
    buffer = io.BytesIO()
    buffer.write(start)
    _write(frame, buffer, suffix, metadata)
    return buffer.getvalue()


def write_table(frame: pd.DataFrame, path: Path, metadata: Mapping[str, Any] | None = None) -> None:
    """Write CSV or Parquet, by the path's suffix. Only Parquet has room for `metadata`."""
    check_output(path)
    with replacing(path) as draft, draft.open("wb") as file:
        _write(frame, file, path.suffix.lower(), metadata)


def check_output(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise CatlabError(f"Cannot write {path.name}: the name must end in .csv or .parquet.")
    check_writable(path)


def file_stem(text: str) -> str:
    """A user's text made safe as part of a file name."""
    return re.sub(r"[^\w-]+", "_", text).strip("_-")[:60] or "table"


def _write(
    frame: pd.DataFrame, file: BinaryIO, suffix: str, metadata: Mapping[str, Any] | None
) -> None:
    text = [name for name, kind in frame.dtypes.items() if kind.kind == "O"]
    frame = frame.astype(dict.fromkeys(text, "str"))
    if suffix == ".parquet":
        table = pa.Table.from_pandas(frame, preserve_index=False)
        attrs = {PANDAS_ATTRS: json.dumps({ATTRS_KEY: metadata})} if metadata else {}
        table = table.replace_schema_metadata({METADATA_KEY: json.dumps(metadata or {})} | attrs)
        # Dictionaries and compression gain nothing on vectors, and would take most of the time.
        packing = {name: "snappy" if name in text else "none" for name in frame}
        pq.write_table(table, file, use_dictionary=text, compression=packing)
        return
    for name in text:
        frame[name] = neutralise(frame[name])
    header = pd.DataFrame(columns=neutralise(pd.Series(frame.columns, dtype="str")))
    file.write(header.to_csv(index=False, lineterminator="\n").encode())
    rows = pa.Table.from_pandas(frame, preserve_index=False)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow spells numbers on one core
        for text_of_rows in pool.map(_csv_lines, rows.to_batches(CSV_ROWS)):
            file.write(text_of_rows)


def _csv_lines(rows: pa.RecordBatch) -> pa.Buffer:
    lines = pa.BufferOutputStream()
    pyarrow.csv.write_csv(rows, lines, pyarrow.csv.WriteOptions(include_header=False))
    return lines.getvalue()


def write_batches(batches: Iterable[pd.DataFrame], path: Path) -> None:
    """Write CSV or Parquet, by the path's suffix. There is at least one batch."""
    check_output(path)
    write = _write_parquet if path.suffix.lower() == ".parquet" else write_csv
    with replacing(path) as draft, draft.open("wb") as file:
        write(batches, file)


def write_csv(batches: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    header = b""
    for batch in batches:
        file.write(to_bytes(batch, ".csv").removeprefix(header))
        header = header or to_bytes(batch.iloc[:0], ".csv")


def read_batches(parquet: Path, cells: int) -> Iterator[pd.DataFrame]:
    """A Parquet file's rows, about this many cells at a time."""
    with pq.ParquetFile(parquet) as file:
        for batch in file.iter_batches(max(1, cells // file.metadata.num_columns)):
            yield batch.to_pandas()


def _write_parquet(batches: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    """Every column gets a dictionary, in which a run of zeros takes next to no room."""
    tables = map(_to_arrow, batches)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema, write_statistics=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    text = {
        name: frame[name].astype("str") for name, kind in frame.dtypes.items() if kind.kind == "O"
    }
    columns = {name: pa.array(text.get(name, values)) for name, values in frame.items()}
    return pa.table(columns, metadata={METADATA_KEY: "{}"})

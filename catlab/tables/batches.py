"""Writing a table that comes a few rows at a time, so that it is never whole in memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from catlab.files import replacing
from catlab.tables.export import METADATA_KEY, check_output, to_bytes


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

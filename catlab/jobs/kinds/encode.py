"""Encoding a compared table with one of the encodings."""

import codecs
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from catlab.cache import bounded_cache
from catlab.comparison.export import encoded_rows
from catlab.encoders.fitted_encoder import class_key
from catlab.jobs.kinds.compare import CompareJob, reporting_names
from catlab.jobs.progress import report
from catlab.jobs.spec import Job
from catlab.jobs.store import Store
from catlab.stored import stored
from catlab.tables.batches import read_batches, write_batches, write_csv
from catlab.tables.export import side_by_side, to_bytes
from catlab.tables.table import Table

ENCODED = "encoded.parquet"
CSV_BATCH_CELLS = 4_000_000


@stored("encode", encoding="arm")
@dataclass(frozen=True, kw_only=True)
class EncodeJob(Job):
    doing = "Encoding every row"

    comparison: str
    encoding: str

    def work(self, store: Store, folder: Path) -> None:
        problem = CompareJob.load(store, self.comparison).problem(store)
        with reporting_names(folder):
            encoded = encoded_rows(problem, self.encoding)
        write_batches(encoded.batches_beside(problem.table.typed), folder / ENCODED)
        key = class_key(encoded.encoder, problem.target.classes)
        report(folder, {"notes": problem.data.note_on_blanks(encoded) + key})


@bounded_cache(32)
def csv_size(parquet: Path) -> int:
    """About how many bytes an encoded table has as CSV, to judge by its first rows."""
    first = next(read_batches(parquet, cells=200_000))
    header = len(to_bytes(first.iloc[:0], ".csv"))
    per_row = (len(to_bytes(first, ".csv")) - header) / len(first)
    return int(header + per_row * pq.read_metadata(parquet).num_rows)


def encoded_csv(parquet: Path, table: Table) -> bytes:
    """An encoded table as CSV, where the table's own cells are as they were written."""
    buffer = io.BytesIO()
    write_csv(_with_own_cells(parquet, table), buffer)
    return buffer.getvalue()


def zipped_csv(parquet: Path, table: Table, name: str) -> bytes:
    """The same, in a zip. The CSV is never whole in memory."""
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w", force_zip64=True) as file,
    ):
        file.write(codecs.BOM_UTF8)  # or Excel would misread accents
        write_csv(_with_own_cells(parquet, table), file)
    return buffer.getvalue()


def _with_own_cells(parquet: Path, table: Table) -> Iterator[pd.DataFrame]:
    start = 0
    for batch in read_batches(parquet, CSV_BATCH_CELLS):
        own = table.cells.iloc[start : start + len(batch)]
        yield side_by_side(own, batch.iloc[:, len(table.columns) :], keep=0)
        start += len(batch)

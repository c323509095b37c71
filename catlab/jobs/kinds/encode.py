"""Encoding a compared table with one of the arms."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from catlab.comparison.take_away import encoded_table
from catlab.files import write_bytes
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.spec import Job
from catlab.jobs.store import Store
from catlab.stored import stored
from catlab.tables.export import side_by_side, to_bytes
from catlab.tables.table import Table

ENCODED = "encoded.parquet"


@stored("encode")
@dataclass(frozen=True, kw_only=True)
class Encoding(Job):
    comparison: str
    arm: str

    def work(self, store: Store, folder: Path) -> None:
        problem = Comparing.load(store, self.comparison).problem(store)
        frame = encoded_table(problem, self.arm, problem.table.typed)
        write_bytes(folder / ENCODED, to_bytes(frame, ".parquet"))


def encoded_csv(parquet: Path, table: Table) -> bytes:
    """An encoded table as CSV, where the table's own cells are as they were written."""
    added = pd.read_parquet(parquet).iloc[:, len(table.columns) :]
    return to_bytes(side_by_side(table.cells, added, keep=0), ".csv")

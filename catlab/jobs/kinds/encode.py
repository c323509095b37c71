"""Encoding a compared table with one of the arms."""

from dataclasses import dataclass
from pathlib import Path

from catlab.comparison.take_away import encoded_table
from catlab.files import write_bytes
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.spec import Job
from catlab.jobs.store import Store
from catlab.tables.export import to_bytes

ENCODED = "encoded.parquet"


@dataclass(frozen=True, kw_only=True)
class Encoding(Job):
    comparison: str
    arm: str

    def work(self, store: Store, folder: Path) -> None:
        problem = Comparing.load(store, self.comparison).problem(store)
        frame = encoded_table(problem, self.arm, problem.table.typed)
        write_bytes(folder / ENCODED, to_bytes(frame, ".parquet"))

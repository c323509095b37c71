"""Applying a fitted encoder to new rows."""

from dataclasses import dataclass
from pathlib import Path

from catlab.encoders.saving import load_encoder
from catlab.files import write_bytes
from catlab.jobs.kinds.encode import ENCODED
from catlab.jobs.kinds.fit import ENCODER
from catlab.jobs.progress import report
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store
from catlab.stored import stored
from catlab.tables.export import side_by_side, to_bytes


@stored("apply")
@dataclass(frozen=True, kw_only=True)
class Applying(TableSpec, Job):
    encoder: str  # the job that fitted it

    def work(self, store: Store, folder: Path) -> None:
        table = self.open(store)
        encoded, notes = load_encoder(store.job_folder(self.encoder) / ENCODER).apply(table)
        frame = side_by_side(table.typed, encoded, keep=0)
        write_bytes(folder / ENCODED, to_bytes(frame, ".parquet"))
        report(folder, {"notes": [*table.notes, *notes], "width": encoded.shape[1]})

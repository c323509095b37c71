"""Applying a fitted encoder to new rows."""

from dataclasses import dataclass
from pathlib import Path

from catlab.encoders.saving import load_encoder
from catlab.jobs.kinds.encode import ENCODED
from catlab.jobs.kinds.fit import ENCODER
from catlab.jobs.progress import report
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store
from catlab.stored import stored
from catlab.tables.batches import write_batches


@stored("apply")
@dataclass(frozen=True, kw_only=True)
class ApplyJob(TableSpec, Job):
    doing = "Encoding the new rows"

    encoder: str  # the job that fitted it

    def work(self, store: Store, folder: Path) -> None:
        table = self.open(store)
        encoded, notes = load_encoder(store.job_folder(self.encoder) / ENCODER).apply(table)
        write_batches(encoded.batches_beside(table.typed), folder / ENCODED)
        report(folder, {"notes": [*table.notes, *notes], "width": encoded.width})

"""Applying a fitted encoder to new rows."""

from dataclasses import dataclass, field
from pathlib import Path

from catlab.embedding.vectors import Embedding, load_embedding
from catlab.encoders.saving import load_encoder
from catlab.jobs.kinds.compare import reporting_names
from catlab.jobs.kinds.encode import ENCODED
from catlab.jobs.kinds.fit import ENCODER
from catlab.jobs.progress import report
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store
from catlab.stored import stored
from catlab.tables.batches import write_batches
from catlab.tables.table import Table


@dataclass(frozen=True)
class NewEntities:
    """What is known of entities that came after the encoder was fitted."""

    attributes: TableSpec | None = None
    embedding: str | None = None  # an upload

    def open(self, store: Store, key: str) -> tuple[Table | None, Embedding | None]:
        path = store.upload_path(self.embedding) if self.embedding else None
        return (
            self.attributes.open(store) if self.attributes else None,
            load_embedding(path, id_name=key) if path else None,
        )


@stored("apply")
@dataclass(frozen=True, kw_only=True)
class ApplyJob(TableSpec, Job):
    doing = "Encoding the new rows"

    encoder: str  # the job that fitted it
    entities: NewEntities = field(default_factory=NewEntities)

    def work(self, store: Store, folder: Path) -> None:
        table, fitted = self.open(store), load_encoder(store.job_folder(self.encoder) / ENCODER)
        encoded, notes = fitted.apply(
            table, *self.entities.open(store, fitted.encoder.entities.key)
        )
        with reporting_names(folder):
            write_batches(encoded.batches_beside(table.typed), folder / ENCODED)
        report(folder, {"notes": [*table.notes, *notes], "width": encoded.width})

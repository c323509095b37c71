"""A training run as the pages read it. What is slow to work out is cached, within bounds."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from catlab.cache import MB, bounded_cache, bytes_in
from catlab.columns.facets import Facet
from catlab.columns.inputs import Novelty
from catlab.embedding.history import History
from catlab.embedding.model import Model
from catlab.embedding.quality import Quality, judge_quality
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding
from catlab.files import version
from catlab.jobs.examples import example_of
from catlab.jobs.kinds.train import MODEL, TrainJob
from catlab.jobs.progress import PROGRESS
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.store import Store, read_record
from catlab.jobs.workspace import Workspace
from catlab.maps.key_columns import key_columns
from catlab.stored import unpack
from catlab.tables.table import Table


@dataclass(frozen=True)
class Run:
    """Equal for every visitor who shares the job, so that they share the caches too."""

    store: Store
    job: str

    @property
    def folder(self) -> Path:
        return self.store.job_folder(self.job)

    @property
    def spec(self) -> TrainJob:
        return TrainJob.load(self.store, self.job)

    @property
    def settings(self) -> VAESettings:
        return self.spec.settings

    @property
    def has_model(self) -> bool:
        return (self.folder / MODEL).exists()

    @property
    def has_plane(self) -> bool:
        return self.settings.latent_size == 2

    def history(self) -> History:
        return self._history(version(self.folder / PROGRESS))

    @bounded_cache(64)
    def _history(self, file_version: object) -> History:
        saved = read_record(self.folder / PROGRESS, partial(unpack, History))
        return saved or History(self.settings.epochs)

    def table(self) -> Table:
        return self.spec.open(self.store)

    @bounded_cache(48)
    def facet(self, name: str) -> Facet:
        return self.table().facet(name)

    @property
    def usual_colour(self) -> str:
        """A built-in table names its own."""
        example = example_of(self.spec.table)
        return example.colour if example else key_columns(self.table())[0]

    def table_ref(self, entry: Entry) -> TableRef:
        changed = self.spec.changed_roles(self.store)
        return TableRef(
            self.spec.table, entry.table_name, changed, entry.synthetic, self.spec.merges
        )

    # The rest is for a run that has ended.

    def model_file(self) -> bytes:
        return (self.folder / MODEL).read_bytes()

    @bounded_cache(400 * MB, bytes_in)
    def model(self) -> Model:
        return load_model(self.folder / MODEL)

    @bounded_cache(600 * MB, lambda embedding: embedding.vectors.nbytes + MB)
    def embedding(self) -> Embedding:
        return Embedding.of(self.model(), self.table())

    @bounded_cache(256)
    def respellings(self) -> list[Novelty]:
        return self.model().inputs.respellings(self.table())

    def novelties(self) -> list[Novelty]:
        return self.model().inputs.novelties(self.table())

    @bounded_cache(256)
    def quality(self) -> Quality:
        return judge_quality(self.model(), self.table(), self.embedding().vectors)


def usable_runs(workspace: Workspace) -> list[Entry]:
    """The visitor's runs that have ended with a model, the most recently used first."""
    return [
        entry
        for entry in workspace.entries("train")
        if workspace.status(entry).state in ("done", "stopped")
        and Run(workspace.store, entry.job).has_model
    ]


@bounded_cache(200 * MB, bytes_in)
def kept_model(store: Store, upload: str) -> Model:
    return load_model(store.upload_path(upload))

"""What the Decode page reads of a run and of its jobs. What is slow is cached, within bounds."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.cache import MB, bounded_cache, bytes_in
from catlab.decoding import trips
from catlab.decoding.decoder import Decoder, Rows
from catlab.decoding.dreams import DreamSettings, Likeness, dream, likeness
from catlab.decoding.filling import check_guessable
from catlab.embedding.inputs import fit_inputs
from catlab.embedding.saving import load_model
from catlab.jobs.kinds.contrast import Contrast
from catlab.jobs.kinds.repair import Repairing
from catlab.jobs.kinds.train import MODEL
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.runs import Run, usable_runs
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace
from catlab.maps.projection import Map


@dataclass(frozen=True)
class Decoding:
    """A model on a run's table: the run's own, or the `file` of a job that was made from it."""

    run: Run
    job: str
    file: str = MODEL

    @bounded_cache(400 * MB, lambda decoder: bytes_in(decoder.model))
    def decoder(self) -> Decoder:
        return Decoder(load_model(self.run.store.job_folder(self.job) / self.file))

    @bounded_cache(256)
    def there_and_back(self, row: int) -> list[trips.Cell]:
        return trips.there_and_back(self.decoder(), self.run.table(), row)

    @bounded_cache(64)
    def bits(self) -> FloatArray:
        return trips.information(self.decoder().model, self.run.table())

    @bounded_cache(100 * MB, lambda rows: sum(each.nbytes for each in rows.cells.values()) + MB)
    def dreams(self, settings: DreamSettings) -> Rows:
        return dream(self.decoder(), settings)

    @bounded_cache(16)
    def likeness(self, settings: DreamSettings) -> Likeness:
        return likeness(self.decoder(), self.dreams(settings), self.run.table())

    @bounded_cache(256)
    def walk(self, start: int, end: int) -> trips.Walk:
        vectors = self.run.embedding().vectors
        return trips.walk(self.decoder(), vectors[start], vectors[end])

    @bounded_cache(256, key=lambda self, start, end, found: (self, start, end, found.key))
    def path(self, start: int, end: int, found: Map) -> FloatArray:
        """Where each step of the walk lies on a map."""
        vectors = self.run.embedding().vectors
        between = [found.locate(each, vectors) for each in self.walk(start, end).vectors[1:-1]]
        return np.array([found.places[start], *between, found.places[end]])


def contrast_job(workspace: Workspace, run: Run) -> Entry | None:
    """The latest of the visitor's jobs that train this run under two KL weights."""
    entries = workspace.entries(Contrast.kind())
    return next((each for each in entries if workspace.spec(each, Contrast).run == run.job), None)


def start_contrast(workspace: Workspace, entry: Entry, spec: Contrast) -> None:
    if earlier := contrast_job(workspace, Run(workspace.store, entry.job)):
        workspace.delete(earlier)
    workspace.start(spec, entry.table_name, entry.synthetic)


def repairing(workspace: Workspace, ref: TableRef) -> Repairing:
    """The job for a table. It takes the visitor's current run if that is masked, and of it."""
    source, run = asdict(workspace.table_spec(ref)), ""
    for entry in usable_runs(workspace)[:1]:
        spec = Run(workspace.store, entry.job).spec
        if spec.settings.recipe.can_impute and source.items() <= asdict(spec).items():
            run = entry.job
    return Repairing(**source, run=run)


def start_repair(workspace: Workspace, ref: TableRef) -> None:
    spec = repairing(workspace, ref)
    if not spec.run:
        check_guessable(workspace.table(ref))
        fit_inputs(workspace.table(ref), "masked", sketch=True)  # refuses a model that is too wide
    if stopped := workspace.find(spec):
        workspace.delete(stopped)
    workspace.keep(ref)
    workspace.start(spec, ref.name, ref.synthetic)


@bounded_cache(200 * MB, lambda frame: int(frame.memory_usage().sum()) + MB)
def repair_result(store: Store, job: str, name: str) -> pd.DataFrame:
    return pd.read_parquet(store.job_folder(job) / name)

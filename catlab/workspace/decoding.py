"""What the pages read of a run's decoder and jobs. What is slow is cached, within bounds."""

import json
from dataclasses import dataclass

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.cache import MB, bounded_cache, bytes_in
from catlab.maps.projections import Map, latent_plane, pca_map
from catlab.vae.decoding import reconstruction
from catlab.vae.decoding.decoder import DecodedRows, Decoder, decoder_steps
from catlab.vae.decoding.latent_use import LatentUse, Posteriors, latent_use
from catlab.vae.decoding.realism import Likeness, likeness
from catlab.vae.decoding.sampler import SampleSettings, sample
from catlab.vae.jobs import MODEL, KLWeightsJob
from catlab.vae.saving import load_model
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run
from catlab.workspace.workspace import Workspace


@dataclass(frozen=True)
class Decoding:
    """A model on a run's table: the run's own, or the `file` of a job that was made from it."""

    run: Run
    job: str
    file: str = MODEL

    @bounded_cache(400 * MB, lambda decoder: bytes_in(decoder.model))
    def decoder(self) -> Decoder:
        return Decoder(load_model(self.run.store.job_folder(self.job) / self.file))

    @bounded_cache(100 * MB, len)
    def steps(self) -> str:
        """The decoder as JSON, for the browser."""
        return json.dumps(decoder_steps(self.decoder()), separators=(",", ":"))

    @bounded_cache(256)
    def reconstruct(self, row: int) -> list[reconstruction.ReconstructedCell]:
        return reconstruction.reconstruct(self.decoder(), self.run.table(), row)

    @bounded_cache(256)
    def posterior(self, row: int) -> tuple[FloatArray, FloatArray]:
        """The row's μ and σ."""
        decoder, one = self.decoder(), self.run.table().edited(row, {})
        mu = decoder.latent(decoder.model.embed(one))  # as embedded, which heeds spellings too
        return mu[0], Posteriors.of(decoder.model, one).sigma[0]

    @bounded_cache(100 * MB, lambda found: bytes_in(found) + MB)
    def posteriors(self) -> Posteriors:
        return Posteriors.of(self.decoder().model, self.run.table())

    def bits(self) -> FloatArray:
        return np.asarray(self.posteriors().kl / np.log(2))

    @bounded_cache(64)
    def latent_use(self) -> LatentUse:
        return latent_use(self.decoder(), self.run.table(), self.posteriors())

    @bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
    def map(self) -> Map:
        """The model's latent plane, or with more dimensions its PCA."""
        model = self.decoder().model
        vectors = model.embed(self.run.table())
        if vectors.shape[1] > 2:
            return pca_map(vectors)
        return latent_plane(vectors, model.arrays["axis_scale"])

    @bounded_cache(256)
    def examples(self, name: str) -> IntArray | None:
        """For each cell that a column can decode to, a row that has it or -1. None if no cell."""
        decoder = self.decoder()
        column = next((each for each in decoder.columns if each.name == name), None)
        if column is None:
            return None
        cells = column.cells_of(decoder.model.inputs.read(self.run.table())[name])
        rows = np.full(len(column.texts), -1)
        rows[cells[cells >= 0]] = np.flatnonzero(cells >= 0)
        return rows

    @bounded_cache(100 * MB, lambda rows: sum(each.nbytes for each in rows.cells.values()) + MB)
    def samples(self, settings: SampleSettings) -> DecodedRows:
        return sample(self.decoder(), settings)

    @bounded_cache(16)
    def likeness(self, settings: SampleSettings) -> Likeness:
        return likeness(self.decoder(), self.samples(settings), self.run.table())

    @bounded_cache(256)
    def interpolate(self, start: int, end: int) -> reconstruction.Interpolation:
        vectors = self.run.embedding().vectors
        return reconstruction.interpolate(self.decoder(), vectors[start], vectors[end])

    @bounded_cache(256, key=lambda self, start, end, found: (self, start, end, found.key))
    def path(self, start: int, end: int, found: Map) -> FloatArray:
        """Where each step of the interpolation lies on a map."""
        vectors = self.run.embedding().vectors
        between = [
            found.locate(each, vectors) for each in self.interpolate(start, end).vectors[1:-1]
        ]
        return np.array([found.places[start], *between, found.places[end]])


def kl_weights_job(workspace: Workspace, run: Run) -> Entry | None:
    """The latest of the visitor's jobs that train this run's table under several KL weights."""
    entries = workspace.entries(KLWeightsJob.kind())
    return next(
        (each for each in entries if workspace.spec(each, KLWeightsJob).run == run.job), None
    )


def kl_planes(workspace: Workspace, run: Run) -> list[tuple[float, Decoding]]:
    """The models of that job that have been trained so far, each after its KL weight."""
    if not (job := kl_weights_job(workspace, run)):
        return []
    folder, weights = workspace.store.job_folder(job.job), workspace.spec(job, KLWeightsJob).weights
    return [
        (weight, Decoding(run, job.job, file))
        for file, weight in weights.items()
        if (folder / file).exists()
    ]


def start_kl_weights(workspace: Workspace, entry: Entry, spec: KLWeightsJob) -> None:
    """It takes the place of the run's earlier job, unless that gives the same result."""
    if earlier := kl_weights_job(workspace, Run(workspace.store, entry.job)):
        status = workspace.status(earlier)
        if workspace.spec(earlier, KLWeightsJob) == spec and (
            status.is_live or status.state == "done"
        ):
            return
        workspace.delete(earlier)
    workspace.start(spec, entry.table_name, entry.synthetic)

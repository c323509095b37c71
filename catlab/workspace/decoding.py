"""What the pages read of a run's decoder. What is slow is cached, within bounds."""

import json
from dataclasses import dataclass

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.cache import MB, bounded_cache, bytes_in
from catlab.maps.projections import Map
from catlab.vae.decoding import reconstruction
from catlab.vae.decoding.decoder import DecodedRows, Decoder, decoder_steps
from catlab.vae.decoding.latent_use import Posteriors
from catlab.vae.decoding.realism import Likeness, likeness
from catlab.vae.decoding.sampler import SampleSettings, sample
from catlab.workspace.runs import Run


@dataclass(frozen=True)
class Decoding:
    """A run's model on its table."""

    run: Run

    @bounded_cache(400 * MB, lambda decoder: bytes_in(decoder.model))
    def decoder(self) -> Decoder:
        return Decoder(self.run.model())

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

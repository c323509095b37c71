"""How a model uses its latent space: as islands, as a filled prior, or not at all."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from catlab.arrays import FloatArray, sample_rows
from catlab.table.columns.levels import UNKNOWN
from catlab.table.table import Table
from catlab.vae.decoding.columns import DecodedNumber
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.model import Model

MEASURED_ROWS = 3_000
COVERING_ROWS, DRAWS = 300, 2_000  # a fixed number of rows, so that tables of any size compare
COLLAPSED = 0.1  # a KL below this, in nats
FILLED = 0.4  # at least this share of the prior is covered

Shape = Literal["islands", "filled", "collapse"]


class Posteriors(NamedTuple):
    """The encoder's Gaussian q(z | x) of some rows. Both are (rows, latent size)."""

    mu: FloatArray
    sigma: FloatArray

    @classmethod
    def of(cls, model: Model, table: Table, at_most: int = MEASURED_ROWS) -> "Posteriors":
        batch = model.inputs.encode(table).take(sample_rows(len(table), at_most))
        return cls(model.mean(batch), np.exp(model.log_variance(batch) / 2))

    def some(self, at_most: int) -> "Posteriors":
        rows = sample_rows(len(self.mu), at_most)
        return Posteriors(self.mu[rows], self.sigma[rows])

    @property
    def kl(self) -> FloatArray:
        """Each dimension's mean KL from the prior, in nats: a bound on what it says of a row."""
        nats = 0.5 * (self.mu**2 + self.sigma**2 - 1) - np.log(self.sigma)
        return np.asarray(nats.mean(axis=0))

    @property
    def covered(self) -> float:
        """The share of draws from the prior that fall within 2σ of at least one of the rows."""
        draws = np.random.default_rng(0).standard_normal((DRAWS, self.mu.shape[1]))
        is_covered = np.zeros(DRAWS, bool)
        for mu, sigma in zip(self.mu, self.sigma, strict=True):
            is_covered |= np.linalg.norm((draws - mu) / sigma, axis=1) <= 2
        return float(is_covered.mean())


@dataclass(frozen=True)
class LatentUse:
    kl: float  # per row, in nats
    sigma: float  # the median
    covered: float
    levels_right: float | None  # the share of levels that come back; None without such columns
    numbers_off: float | None  # the mean miss of a number, as a share of the rows

    @property
    def shape(self) -> Shape:
        if self.kl < COLLAPSED:
            return "collapse"
        return "filled" if self.covered >= FILLED else "islands"


def latent_use(decoder: Decoder, table: Table, posteriors: Posteriors) -> LatentUse:
    """Given `Posteriors.of` the same table."""
    table, rows = decoder.model.inputs.read(table), sample_rows(len(table), MEASURED_ROWS)
    right, off = [], []
    for column, cells in decoder.rows(posteriors.mu).cells.items():
        if column.name in table.columns:
            errors = column.errors(cells, table[column.name], rows)
            if isinstance(column, DecodedNumber):
                off += np.sqrt(errors[np.isfinite(errors) & (cells != UNKNOWN)]).tolist()
            else:
                right += (1 - errors).tolist()
    return LatentUse(
        kl=float(posteriors.kl.sum()),
        sigma=float(np.median(posteriors.sigma)),
        covered=posteriors.some(COVERING_ROWS).covered,
        levels_right=float(np.mean(right)) if right else None,
        numbers_off=float(np.mean(off)) if off else None,
    )

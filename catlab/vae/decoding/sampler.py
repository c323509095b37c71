"""Drawing new rows from a model: first a z, and then one cell after another.

A decoder gives each column's chances apart from the others', so by itself it may draw a city and
then another state. Each column's chances are therefore multiplied by factors that depend on the
cell already drawn in its parent column. The factors are those with which samples pair the two
columns as often as the training rows did.
"""

from dataclasses import dataclass, replace

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.settings import Settings, seed_setting, setting
from catlab.table.columns.levels import one_hot
from catlab.vae.decoding.columns import Decoded, DecodedNumber, choose
from catlab.vae.decoding.decoder import DecodedRows, Decoder, chunks
from catlab.vae.population import Crosstab, Population, hash_cells, new_pair_share

TRIAL_ROWS = 6_000  # samples on which the factors are fitted
ROUNDS = 15
FLOOR = 0.001  # of its share: no choice is so unlikely that a factor cannot bring it back
TINY = 1e-12
ONLY_THE_PRIOR = (
    "This model was stopped early, or saved by an earlier catlab, so it does not know where its "
    "rows lie. Its samples are drawn from the prior, N(0, I). Train it again for better ones."
)


@dataclass(frozen=True)
class SampleSettings(Settings):
    rows: int = setting(1_000, "Rows to sample", low=1, high=1_000_000, step=500)
    seed: int = seed_setting()
    source: str = setting(
        "rows",
        "Draw z from",
        choices=("rows", "prior"),
        help="Where the training rows lie in the latent space, or the prior, N(0, I).",
    )


def sample(decoder: Decoder, settings: SampleSettings) -> DecodedRows:
    """A model that kept no `population` draws from the prior, by the decoder's chances alone."""
    rng, model = np.random.default_rng(settings.seed), decoder.model

    def draw_z(rows: int) -> FloatArray:
        if model.population and settings.source == "rows":
            return model.population.mixture.draw(rows, rng)
        return rng.standard_normal((rows, model.settings.latent_size), np.float32)

    if not model.population:
        return decoder.rows(draw_z(settings.rows), rng)
    sampler, known = Sampler(decoder, model.population), model.population.row_hashes
    samples = sampler.rows(draw_z(settings.rows), rng)
    if len(excess := excess_copies(hash_cells(samples.as_read.values()), known, rng)):
        spare = sampler.rows(draw_z(min(10 * len(excess), 3 * settings.rows)), rng)
        new = np.flatnonzero(~np.isin(hash_cells(spare.as_read.values()), known))[: len(excess)]
        for column, cells in samples.cells.items():
            cells[excess[: len(new)]] = spare.cells[column][new]
    return samples


def excess_copies(hashes: IntArray, known: IntArray, rng: np.random.Generator) -> IntArray:
    """The samples to draw again, so that they copy training rows no more than real rows would.

    A small table is partly learnt by heart. A real new row would equal a training row about as
    often as one training row equals another. Only copies of rows that occurred once are named.
    """
    distinct, rows = np.unique_counts(known)
    allowed = round(len(hashes) * rows[rows > 1].sum() / max(len(known), 1))
    excess = max(np.isin(hashes, distinct).sum() - allowed, 0)
    return rng.permutation(np.flatnonzero(np.isin(hashes, distinct[rows == 1])))[:excess]


class Sampler:
    def __init__(self, decoder: Decoder, population: Population) -> None:
        self.model, self.population = decoder.model, population
        by_name = {each.name: each for each in decoder.columns}
        self.steps: list[tuple[Decoded, Crosstab, FloatArray]] = []
        rng = np.random.default_rng(0)
        z = population.mixture.draw(TRIAL_ROWS, rng)
        drawn: dict[str | None, IntArray] = {None: np.zeros(len(z), int)}
        for crosstab in population.crosstabs:
            column = replace(by_name[crosstab.column], ends_in_blank=crosstab.has_blanks)
            chances = self._chances(column, crosstab, self.model.decode(z, column.outputs))
            parents = drawn[crosstab.parent]
            factors = fit_factors(chances, parents, crosstab)
            drawn[column.name] = _choose(chances * factors[parents], rng)
            self.steps.append((column, crosstab, factors))

    def rows(self, z: FloatArray, rng: np.random.Generator) -> DecodedRows:
        cells = {column: np.empty(len(z), int) for column, _, _ in self.steps}
        for rows in chunks(len(z)):
            outputs = self.model.decode(z[rows])
            drawn: dict[str | None, IntArray] = {None: np.zeros(len(outputs), int)}
            for column, crosstab, factors in self.steps:
                chances = self._chances(column, crosstab, outputs[:, column.outputs])
                drawn[column.name] = _choose(chances * factors[drawn[crosstab.parent]], rng)
                cells[column][rows] = column.cells_in(drawn[column.name], rng)
        return DecodedRows(dict(sorted(cells.items(), key=lambda each: each[0].position)))

    def _chances(self, column: Decoded, crosstab: Crosstab, outputs: FloatArray) -> FloatArray:
        """Of each of the crosstab's choices, by the decoder."""
        has_sigmoid = column.preset.likelihood == "bernoulli"
        if isinstance(column, DecodedNumber) and not column.input.binned and not has_sigmoid:
            # The Gaussian of training is far wider than the decoder's real error.
            error = self.population.number_errors[column.outputs[-1] - self.model.inputs.width]
            known = column.gaussian_chances(outputs[:, -1], 1 / max(error, 1e-3))
        else:
            known = column.predict(outputs).chances
        shares = crosstab.shares.astype(np.float32)
        chances = np.tile(shares, (len(known), 1))  # a blank, if the decoder cannot give one
        chances[:, : known.shape[1]] = known * shares[: known.shape[1]].sum()
        return chances + FLOOR * shares


def fit_factors(chances: FloatArray, parents: IntArray, crosstab: Crosstab) -> FloatArray:
    """(parent's choices, column's choices), by iterative proportional fitting on trial rows."""
    size = crosstab.shape[0]
    # One more row for each parent, with the column's shares, stands in where no trial row has it.
    chances = np.vstack([chances, np.tile(crosstab.shares, (size, 1))], dtype=np.float32)
    parents = np.append(parents, np.arange(size))
    of_parent = one_hot(parents, size).T

    def given_parent(factors: FloatArray) -> FloatArray:
        return _shares(of_parent @ _shares(chances * factors[parents]))

    factors = np.ones(crosstab.shape, np.float32)
    wanted = _wanted(crosstab, given_parent(factors))
    for _ in range(ROUNDS):
        factors = _shares(factors * wanted / (given_parent(factors) + TINY))
    return factors


def _wanted(crosstab: Crosstab, decoded: FloatArray) -> FloatArray:
    """The column's shares for each parent. The decoder's make room for pairs not yet seen."""
    counts, new = crosstab.counts, new_pair_share(crosstab)
    parent_rows = counts.sum(axis=1) + TINY
    wanted = (1 - new) * _shares(counts) + new * decoded
    for _ in range(ROUNDS):  # that must not change how common each choice is
        wanted = _shares(wanted * counts.sum(axis=0) / (parent_rows @ wanted + TINY))
    return wanted.astype(np.float32)


def _shares(weights: FloatArray) -> FloatArray:
    totals = weights.sum(axis=1, keepdims=True)
    return np.asarray(weights / np.where(totals > 0, totals, 1))


def _choose(weights: FloatArray, rng: np.random.Generator) -> IntArray:
    """Rounding must not let a choice without weight be drawn, as the last one often is."""
    choices = choose(_shares(weights), rng)
    return np.where(weights[np.arange(len(weights)), choices] > 0, choices, weights.argmax(axis=1))

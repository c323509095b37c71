"""What a model keeps of its training rows as a whole, so that it can draw more like them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Batch, Input
from catlab.table.kinds.categorical import LevelInput
from catlab.table.kinds.numeric import NumberInput
from catlab.table.table import Table
from catlab.vae.inputs import Inputs

DRAWS = 6_000  # of z, to which the mixture is fitted
MAX_GAUSSIANS = 32
ROWS_PER_GAUSSIAN = 15  # at least, so that a Gaussian does not stand for one row
PAIRED_ROWS = 10_000  # on which pairs of columns are compared…
PAIRED_CELLS = 2 * 10**7  # …or fewer, if the table is wide
MAX_PAIRED = 100  # columns; the others have no parent
MAX_MEMORISED = 20_000  # rows; no network of ours can learn a larger table by heart


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture of Gaussians. Each has the covariance `root @ root.T`."""

    shares: FloatArray  # (Gaussians,)
    means: FloatArray  # (Gaussians, latent size)
    roots: FloatArray  # (Gaussians, latent size, latent size)

    def __post_init__(self) -> None:
        if not (self.shares.min() > 0 and abs(self.shares.sum() - 1) < 1e-9):
            raise ValueError("the shares do not add up")

    @classmethod
    def fit(cls, z: FloatArray, gaussians: int) -> Self:
        """A Gaussian for each cluster of k-means."""
        from sklearn.cluster import KMeans  # `catlab --help` does without

        labels = KMeans(gaussians, max_iter=20, random_state=0).fit_predict(z)
        clusters = [z[labels == each] for each in np.unique(labels)]
        variances, axes = np.linalg.eigh([np.cov(each.T, bias=True) for each in clusters])
        return cls(
            shares=np.array([len(each) / len(z) for each in clusters]),
            means=np.array([each.mean(axis=0) for each in clusters]),
            roots=(axes * np.sqrt(variances.clip(0))[:, None]).astype(np.float32),
        )

    def draw(self, rows: int, rng: np.random.Generator) -> FloatArray:
        chosen = rng.choice(len(self.shares), rows, p=self.shares)
        z = rng.standard_normal((rows, self.means.shape[1]), np.float32)
        for number, (mean, root) in enumerate(zip(self.means, self.roots, strict=True)):
            z[chosen == number] = mean + z[chosen == number] @ root.T
        return z


@dataclass(frozen=True, eq=False)
class Crosstab:
    """How often each choice of a column came with each choice of its parent column.

    A choice is a level or a number's bin; the last one is for blanks that are neither.
    """

    column: str
    parent: str | None  # None is as if a parent had one choice
    shape: list[int]  # the parent's choices, and the column's
    pairs: IntArray  # those that occurred, as positions in that shape
    rows: IntArray  # of each pair

    def __post_init__(self) -> None:
        np.unravel_index(self.pairs, self.shape)  # refuses a pair that is out of range
        if self.pairs.ndim != 1 or self.rows.shape != self.pairs.shape or self.rows.min() < 1:
            raise ValueError("each pair needs its rows")

    @property
    def counts(self) -> FloatArray:
        counts = np.zeros(self.shape)
        counts.flat[self.pairs] = self.rows
        return counts

    @cached_property
    def shares(self) -> FloatArray:
        """Of the column's own choices."""
        return np.asarray(self.counts.sum(axis=0) / self.rows.sum())

    @property
    def has_blanks(self) -> bool:
        return bool(self.shares[-1])


@dataclass(frozen=True, eq=False)
class Population:
    mixture: Mixture  # where the rows lie in the latent space
    crosstabs: list[Crosstab]  # a parent comes before its children
    number_errors: FloatArray  # the decoder's mean squared error on each scaled number
    row_hashes: IntArray  # of each row's decodable cells; none for a large table

    @classmethod
    def fit(
        cls, inputs: Inputs, table: Table, run: Callable[[Batch], tuple[FloatArray, FloatArray]]
    ) -> Self:
        """`run` takes rows through the model, and gives their z and their decoded numbers."""
        table = inputs.read(table)
        rows = inputs.encode(table).take(np.resize(sample_rows(len(table), DRAWS), DRAWS))
        z, numbers = run(rows)
        gaussians = int(np.clip(len(table) // ROWS_PER_GAUSSIAN, 1, MAX_GAUSSIANS))
        choices = {
            each.column: found
            for each in inputs.each
            if (found := _choices(each, table[each.column]))
        }
        cells = [
            _cells(each, table[each.column])
            for each in inputs.each
            if each.column in choices and len(table) <= MAX_MEMORISED
        ]
        return cls(
            Mixture.fit(z, gaussians),
            [_crosstab(choices, *pair) for pair in _family_tree(choices, len(table))],
            ((numbers - rows.numbers) ** 2).mean(axis=0),
            np.sort(hash_cells(cells)) if cells else np.zeros(0, np.uint64),
        )

    def suits(self, inputs: Inputs, latent: int) -> bool:
        """Whether its shapes are those of the model, as in a file that is not damaged."""
        sizes = {each.column: size for each in inputs.each if (size := count_choices(each))}
        earlier: dict[str | None, int] = {None: 1}
        for each in self.crosstabs:
            if each.shape != [earlier.get(each.parent), sizes.pop(each.column, None)]:
                return False
            earlier[each.column] = each.shape[1]
        gaussians = len(self.mixture.shares)
        return (
            not sizes
            and self.mixture.means.shape == (gaussians, latent)
            and self.mixture.roots.shape == (gaussians, latent, latent)
            and self.number_errors.shape == (inputs.n_numbers,)
        )


Choices = tuple[IntArray, int]  # that of each row, and how many there are


def count_choices(column: Input) -> int:
    """With one for blanks. 0 for a column that is never decoded."""
    if isinstance(column, LevelInput):
        return column.levels.size + 1
    if isinstance(column, NumberInput) and column.quantiles:
        return len(column.quantiles.bin_shares) + 1
    return 0


def _choices(each: Input, column: Column) -> Choices | None:
    if not (size := count_choices(each)):
        return None
    codes = each.bins(column) if isinstance(each, NumberInput) else each.codes(column)[0]
    return (codes % size).astype(np.int32), size  # UNKNOWN, which is -1, becomes the last


def _cells(each: Input, column: Column) -> IntArray:
    """As a decoder would give them."""
    return each.nearest_values(column) if isinstance(each, NumberInput) else each.codes(column)[0]


def hash_cells(columns: Iterable[IntArray]) -> IntArray:
    """A hash of each row."""
    frame = pd.DataFrame(dict(enumerate(columns)), dtype=np.int64)
    return np.asarray(pd.util.hash_pandas_object(frame, index=False))


def _crosstab(choices: dict[str, Choices], column: str, parent: str | None) -> Crosstab:
    own, size = choices[column]
    parents, parent_size = (0 * own, 1) if parent is None else choices[parent]
    pairs, rows = np.unique_counts(parents * size + own)
    return Crosstab(column, parent, [parent_size, size], pairs, rows.astype(np.int32))


def _family_tree(choices: dict[str, Choices], rows: int) -> Iterator[tuple[str, str | None]]:
    """Each column with its parent: a Chow-Liu tree, which joins the most dependent pairs."""
    paired = min(len(choices), MAX_PAIRED)
    some = sample_rows(rows, min(PAIRED_ROWS, 2 * PAIRED_CELLS // max(paired, 1) ** 2))
    few = {name: (codes[some], size) for name, (codes, size) in list(choices.items())[:paired]}
    best: dict[str, tuple[float, str | None]] = dict.fromkeys(few, (0.0, None))
    while best:
        joined = max(best, key=lambda name: best[name][0])
        yield joined, best.pop(joined)[1]
        for name in best:
            if (gain := information(_crosstab(few, name, joined))) > best[name][0]:
                best[name] = gain, joined
    yield from ((name, None) for name in list(choices)[paired:])


def information(crosstab: Crosstab) -> float:
    """The two columns' mutual information, with each row judged by the other rows alone.

    So it is about 0 or less for unrelated columns, however many choices they have.
    """
    rows, by_chance = _repeated_pairs(crosstab)
    new = new_pair_share(crosstab)
    return float(rows @ np.log((1 - new) * (rows - 1) / by_chance + new) / crosstab.rows.sum())


def new_pair_share(crosstab: Crosstab) -> float:
    """The chance that one more row pairs two known choices in a new way (Good-Turing)."""
    rows, _ = _repeated_pairs(crosstab)
    return float(((rows == 1).sum() + 0.5) / (rows.sum() + 0.5))


def _repeated_pairs(crosstab: Crosstab) -> tuple[IntArray, FloatArray]:
    """Of pairs whose choices both recur: their rows, and the other rows that chance would give."""
    first, second = (
        np.bincount(side, crosstab.rows)[side] - 1
        for side in np.unravel_index(crosstab.pairs, crosstab.shape)
    )
    recur = first * second > 0
    return crosstab.rows[recur], (first * second)[recur] / max(crosstab.rows.sum() - 1, 1)

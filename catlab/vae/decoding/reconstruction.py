"""One row beside its reconstruction, and the straight line between two rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, sample_rows
from catlab.table.table import Table
from catlab.vae.decoding.columns import DecodedLevel, DecodedNumber
from catlab.vae.decoding.decoder import Decoder
from catlab.wording import count

BLANK = "(blank)"
STEPS = 20
MEASURED_ROWS = 3_000


@dataclass(frozen=True)
class ReconstructedCell:
    column: str
    value: str
    decoded: str


@dataclass(frozen=True)
class ReconstructedLevel(ReconstructedCell):
    """The decoder gives every level a probability, and the likeliest is the reconstruction."""

    came_back: bool
    probability: float  # for a pooled level, that of all of them together


@dataclass(frozen=True)
class ReconstructedNumber(ReconstructedCell):
    """A number or a date is estimated, not chosen from a list."""

    miss: float  # the share of the training rows that lie between the two; NaN for a blank


def reconstruct(decoder: Decoder, table: Table, row: int) -> list[ReconstructedCell]:
    """Encode a row with every cell in view, and decode its posterior mean."""
    one = decoder.model.inputs.read(table.edited(row, {}))
    z = decoder.latent(decoder.model.embed(one))
    cells: list[ReconstructedCell] = []
    for column in decoder.columns:
        if column.name not in one.columns:
            continue
        own = one[column.name]
        (chances,), (best,) = decoder.predict(z, column)
        value = BLANK if pd.isna(own.cells[0]) else own.cells[0]
        texts = column.name, value, column.texts[best] or BLANK
        if isinstance(column, DecodedNumber):
            miss = abs(column.percentiles(own)[0] - _ranks(column)[best])
            cells.append(ReconstructedNumber(*texts, float(miss)))
        elif isinstance(column, DecodedLevel):
            came_back = not column.errors(np.array([best]), own, np.array([0]))[0]
            cells.append(ReconstructedLevel(*texts, came_back, float(chances[best])))
    return cells


def reconstruction_summary(cells: list[ReconstructedCell]) -> str:
    levels = [cell.came_back for cell in cells if isinstance(cell, ReconstructedLevel)]
    misses = np.array([cell.miss for cell in cells if isinstance(cell, ReconstructedNumber)])
    said = [f"{sum(levels)} of {count(len(levels), 'level')} came back."] if levels else []
    if len(misses := misses[np.isfinite(misses)]):
        said.append(f"Numbers came back {100 * misses.mean():.1f} percentiles off, on average.")
    return " ".join(said)


@dataclass(frozen=True, eq=False)
class Interpolation:
    vectors: FloatArray  # (STEPS + 1, latent size), on the straight line from start to end
    rows: pd.DataFrame  # what each decodes to, as text: the first and last are reconstructions
    progress: pd.DataFrame  # of each cell: 0 where it is as at the start, 1 as at the end

    def beside(
        self, start: list[ReconstructedCell], end: list[ReconstructedCell], step: int
    ) -> pd.DataFrame:
        """The two rows themselves on the outside, and what is decoded between them."""
        frame = {
            "From": pd.Series({cell.column: cell.value for cell in start}),
            "From, reconstructed": self.rows.iloc[0],
            "Here": self.rows.iloc[step],
            "To, reconstructed": self.rows.iloc[-1],
            "To": pd.Series({cell.column: cell.value for cell in end}),
        }
        return pd.DataFrame(frame, index=self.rows.columns)


def interpolate(decoder: Decoder, start: FloatArray, end: FloatArray) -> Interpolation:
    """Between two of an embedding's vectors. A level that is neither end's has a progress of ½."""
    vectors = np.linspace(start, end, STEPS + 1)
    rows, progress = decoder.rows(decoder.latent(vectors)), {}
    for column, cells in rows.cells.items():
        between = np.full(len(cells), 0.5)
        if isinstance(column, DecodedNumber) and cells[0] != cells[-1]:
            ranks = _ranks(column)[cells]
            between = np.clip((ranks - ranks[0]) / (ranks[-1] - ranks[0]), 0, 1)
            between = np.nan_to_num(between, nan=0.5)
        progress[column.name] = np.select([cells == cells[0], cells == cells[-1]], [0, 1], between)
    return Interpolation(vectors, rows.written.astype("str").fillna(BLANK), pd.DataFrame(progress))


def _ranks(column: DecodedNumber) -> FloatArray:
    """Of each of the column's values, and last NaN, which the position of a blank finds."""
    return np.append(column.quantiles.ranks, np.nan)


def far_row(vectors: FloatArray, row: int) -> int:
    """A row well away from this one, but no outlier: nine in ten are nearer."""
    some = sample_rows(len(vectors), MEASURED_ROWS)
    by_distance = np.argsort(np.linalg.norm(vectors[some] - vectors[row], axis=1))
    return int(some[by_distance[int(0.9 * len(some))]])

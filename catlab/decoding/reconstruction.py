"""One row reconstructed, the line between two rows, and what the latent space holds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, sample_rows
from catlab.columns.levels import UNKNOWN
from catlab.decoding.columns import DecodedNumber
from catlab.decoding.decoder import Decoder
from catlab.embedding.model import Model
from catlab.tables.table import Table
from catlab.wording import count

RUNNERS_UP = 3
STEPS = 20
IN_USE = 0.1  # bits
MEASURED_ROWS = 3_000


@dataclass(frozen=True)
class ReconstructedCell:
    """A cell beside its reconstruction."""

    column: str
    value: str
    decoded: str
    chance: float  # given to the value, or to a number's bin; NaN if it is none of the choices
    others: list[tuple[str, float]]  # the likeliest other choices, with their chances
    percentiles: tuple[float, float] | None  # of a number or a date, and of its reconstruction
    came_back: bool  # whether the value is the likeliest choice


def reconstruct(decoder: Decoder, table: Table, row: int) -> list[ReconstructedCell]:
    """Encode a row with every cell in view, and decode its posterior mean."""
    one = decoder.model.inputs.read(table.edited(row, {}))
    z, cells = decoder.latent(decoder.model.embed(one)), []
    for column in decoder.columns:
        if column.name not in one.columns:
            continue
        own = one[column.name]
        (chances,), (best,) = decoder.predict(z, column)
        choice = column.choices(own)[0]
        others = [each for each in np.argsort(-chances) if each != choice][:RUNNERS_UP]
        percentiles = None
        if isinstance(column, DecodedNumber):
            percentiles = (float(column.percentiles(own)[0]), float(column.quantiles.ranks[best]))
        cells.append(
            ReconstructedCell(
                column=column.name,
                value="(blank)" if pd.isna(own.cells[0]) else own.cells[0],
                decoded=column.texts[best] or "(blank)",
                chance=np.nan if choice == UNKNOWN else float(chances[choice]),
                others=[(column.labels[each], float(chances[each])) for each in others],
                percentiles=percentiles,
                came_back=bool(chances.argmax() == choice),
            )
        )
    return cells


def cells_frame(cells: list[ReconstructedCell]) -> pd.DataFrame:
    records = [
        (cell.column, cell.value, cell.decoded, cell.chance, _with_chances(cell.others))
        for cell in cells
    ]
    return pd.DataFrame(records, columns=["column", "value", "decoded", "chance", "runners-up"])


def reconstruction_summary(cells: list[ReconstructedCell]) -> str:
    levels = [cell.came_back for cell in cells if not cell.percentiles]
    misses = np.array([abs(np.subtract(*cell.percentiles)) for cell in cells if cell.percentiles])
    said = [f"{sum(levels)} of {count(len(levels), 'level')} came back."] if levels else []
    if len(misses := misses[np.isfinite(misses)]):
        said.append(f"Numbers came back {100 * misses.mean():.1f} percentiles off, on average.")
    return " ".join(said)


def _with_chances(others: list[tuple[str, float]]) -> str:
    return "; ".join(f"{label} ({chance:.0%})" for label, chance in others if chance >= 0.005)


@dataclass(frozen=True, eq=False)
class Interpolation:
    vectors: FloatArray  # (STEPS + 1, latent size), on the straight line from start to end
    rows: pd.DataFrame  # what each decodes to, as text
    progress: pd.DataFrame  # of each cell: 0 where it is as at the start, 1 as at the end


def interpolate(decoder: Decoder, start: FloatArray, end: FloatArray) -> Interpolation:
    """Between two of an embedding's vectors. A level that is neither end's has a progress of ½."""
    vectors = np.linspace(start, end, STEPS + 1)
    rows, progress = decoder.rows(decoder.latent(vectors)), {}
    for column, cells in rows.cells.items():
        between = np.full(len(cells), 0.5)
        if isinstance(column, DecodedNumber) and cells[0] != cells[-1]:
            ranks = column.quantiles.ranks[cells]
            between = np.clip((ranks - ranks[0]) / (ranks[-1] - ranks[0]), 0, 1)
        progress[column.name] = np.select([cells == cells[0], cells == cells[-1]], [0, 1], between)
    return Interpolation(
        vectors, rows.written.astype("str").fillna("(blank)"), pd.DataFrame(progress)
    )


def far_row(vectors: FloatArray, row: int) -> int:
    """A row well away from this one, but no outlier: nine in ten are nearer."""
    some = sample_rows(len(vectors), MEASURED_ROWS)
    by_distance = np.argsort(np.linalg.norm(vectors[some] - vectors[row], axis=1))
    return int(some[by_distance[int(0.9 * len(some))]])


def information(model: Model, table: Table) -> FloatArray:
    """The mean KL of each latent dimension, in bits: a bound on what it says about a row."""
    batch = model.inputs.encode(table).take(sample_rows(len(table), MEASURED_ROWS))
    mean, log_variance = model.mean(batch), model.log_variance(batch)
    nats = 0.5 * (mean**2 + np.exp(log_variance) - 1 - log_variance)
    return np.asarray(nats.mean(axis=0) / np.log(2))


def bits_summary(bits: FloatArray) -> str:
    return (
        f"A vector holds at most {bits.sum():.0f} bits about its row, and {(bits > IN_USE).sum()} "
        f"of its {len(bits)} dimensions hold more than {IN_USE} bits."
    )

"""A model's way back from vectors to cells: in NumPy, and as plain data for a browser."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.table.columns.kind import Batch
from catlab.table.kinds.categorical import LevelInput
from catlab.table.kinds.numeric import NumberInput
from catlab.table.table import Table
from catlab.vae.decoding.columns import (
    SURE,
    Decoded,
    DecodedLevel,
    DecodedNumber,
    PredictedDistribution,
)
from catlab.vae.model import ROWS_AT_ONCE, Model, network_of

NO_DECODER = (
    "This model was saved by an earlier catlab, which kept no decoder. It still embeds rows, but "
    "cannot turn vectors back into them. Train it again."
)
NO_COLUMNS = (
    "There is nothing to decode: ids, tags and free text are never made up, and there is no "
    "column of categories, numbers or dates."
)


Plain = dict[str, Any]


@dataclass(frozen=True, eq=False)
class DecodedRows:
    """Decoded rows: for each column, a position in its `texts` for each row."""

    cells: dict[Decoded, IntArray]

    @property
    def as_read(self) -> dict[Decoded, IntArray]:
        """To set beside a real table's cells, in which the model tells no pooled levels apart."""
        return {each: each.as_read(cells) for each, cells in self.cells.items()}

    @property
    def written(self) -> pd.DataFrame:
        """As text, spelt as in the training table."""
        return pd.DataFrame({each.name: each.written(cells) for each, cells in self.cells.items()})

    @property
    def typed(self) -> pd.DataFrame:
        return pd.DataFrame({each.name: each.typed(cells) for each, cells in self.cells.items()})


class Decoder:
    """Here z is a point of the latent space itself: an embedding's vector, less its stretch."""

    def __init__(self, model: Model) -> None:
        if not model.has_decoder:
            raise CatlabError(NO_DECODER)
        self.model, self.columns = model, list(_decoded_columns(model))
        if not self.columns:
            raise CatlabError(NO_COLUMNS)

    def latent(self, vectors: FloatArray) -> FloatArray:
        """The z of each of an embedding's vectors."""
        return (vectors / self.model.arrays["axis_scale"]).astype(np.float32)

    def predict(self, z: FloatArray, column: Decoded) -> PredictedDistribution:
        return column.predict(self.model.decode(z, column.outputs))

    def rows(self, z: FloatArray, rng: np.random.Generator | None = None) -> DecodedRows:
        """The likeliest row at each z, or with `rng` one drawn by its chances."""
        cells = {column: np.empty(len(z), int) for column in self.columns}
        for rows in chunks(len(z)):
            outputs = self.model.decode(z[rows])
            for column in self.columns:
                own = outputs[:, column.outputs]
                cells[column][rows] = column.draw(own, rng) if rng else column.predict(own).cells
        return DecodedRows(cells)


class Imputer:
    """Guesses cells of one table from the other cells of their rows. Blanks are always hidden."""

    def __init__(self, model: Model, table: Table) -> None:
        self.model, self.decoder = model, Decoder(model)
        model.inputs.check(table)
        self.table = model.inputs.read(model.adopt(table))
        self.held_out = model.held_out_rows(self.table)  # None if the model cannot tell
        self._headers = dict(zip(self.table.columns, table.columns, strict=True))
        self.columns = [each for each in self.decoder.columns if each.name in self.table.columns]
        self.blanks = np.zeros((len(table), len(model.inputs.each)), bool)
        for each in self.columns:
            self.blanks[:, each.position] = each.blanks(self.table[each.name])
        self.data: Batch = model.inputs.hide(model.inputs.encode(self.table), self.blanks)

    def header(self, column: Decoded) -> str:
        """The column's name as the table spells it."""
        return self._headers[column.name]

    def guess(
        self, column: Decoded, rows: IntArray, also: BoolArray | None = None
    ) -> PredictedDistribution:
        """With the column's own cell hidden, and the inputs marked in `also`: (rows, inputs)."""
        hidden = np.arange(self.blanks.shape[1]) == column.position
        hidden = hidden[None] if also is None else hidden | also
        mean = self.model.mean(self.model.inputs.hide(self.data.take(rows), hidden))
        return self.decoder.predict(mean, column)

    def commit(self, column: Decoded, rows: IntArray) -> tuple[pd.Series, FloatArray]:
        """A cell for each of these rows, spelt as this table would, and how sure that is."""
        cells, sure = np.empty(len(rows), int), np.empty(len(rows))
        for some in chunks(len(rows)):
            cells[some], sure[some] = column.commit(self.guess(column, rows[some]))
        texts = pd.Series(column.written(cells)).astype("str")
        if isinstance(column, DecodedLevel):
            texts = texts.map(self._spellings(column.name)).astype("str").fillna(texts)
        return texts, sure

    def interval(self, column: DecodedNumber, rows: IntArray) -> FloatArray:
        """The ends of the range in which each row's number probably lies: (rows, 2)."""
        parts = [column.interval(self.guess(column, rows[some])) for some in chunks(len(rows))]
        return np.asarray(np.array(column.quantiles.values)[np.concatenate(parts)])

    def _spellings(self, name: str) -> pd.Series:
        """The commonest way in which the table writes each level: 1 may be written 1.0."""
        column = self.table[name]
        pairs = pd.DataFrame({"level": column.levels, "text": column.cells})
        commonest = pairs.groupby(["level", "text"], observed=True).size().sort_values()
        return pd.Series(dict(commonest.index.tolist()), dtype="str")


def chunks(rows: int, size: int = ROWS_AT_ONCE) -> list[slice]:
    return [slice(start, start + size) for start in range(0, rows, size)]


def _decoded_columns(model: Model) -> Iterator[Decoded]:
    """Tags and text are read by the encoder, and never written."""
    inputs, preset = model.inputs, model.settings.recipe
    starts = np.cumsum([0, *inputs.sizes])
    for position, (each, codes, numbers) in enumerate(inputs.spans()):
        logits = np.arange(starts[codes.start], starts[min(codes.start + 1, codes.stop)])
        if isinstance(each, LevelInput):
            yield DecodedLevel(each, position, logits, preset)
        elif isinstance(each, NumberInput) and each.quantiles:
            outputs = np.append(logits if each.binned else logits[:0], starts[-1] + numbers.start)
            yield DecodedNumber(each, position, outputs, preset, each.blank_share > 0)


# `layers` turn z into the outputs. Each is `y = activation(x @ kernel + bias)`, and one with `adds`
# then adds the input of the layer that many places back (1 is its own). Each of `columns` says how
# some of the outputs become its chances and its value, as `DecodedLevel.predict` and
# `DecodedNumber.predict` do.


def decoder_steps(decoder: Decoder) -> Plain:
    """Lists, numbers and strings only."""
    model = decoder.model
    layers = [
        asdict(step)
        | {part: _floats(model.arrays[f"{step.layer}_{part}"]) for part in ("kernel", "bias")}
        for step in network_of(model.settings).decoder_steps(model)
    ]
    return {"layers": layers, "columns": [_column(each) for each in decoder.columns]}


def _column(column: Decoded) -> Plain:
    preset = column.preset
    has_sigmoids = preset.likelihood == "bernoulli"
    shared = {
        "name": column.name,
        "outputs": column.outputs.tolist(),
        "labels": column.labels,
        "shares": _floats(column.shares),
    }
    if not isinstance(column, DecodedNumber):
        return shared | {
            "kind": "level",
            "texts": column.texts[: len(column.shares)],
            "sigmoids": has_sigmoids,
            "softening": preset.softening,
        }
    return shared | {
        "kind": "number",
        "texts": column.texts,
        "reading": "sigmoid" if has_sigmoids else "bins" if column.input.binned else "gaussian",
        "precision": preset.number_precision,
        "centres": _floats(column.centres),
        "scaled": column.input.scaled_values.tolist(),
        "ranks": _floats(column.quantiles.ranks),
        "only_values": column.only_values.tolist(),
        "sure": SURE,
        "has_blank": column.input.blank_share > 0,
    }


def _floats(array: np.ndarray) -> Any:
    """With the digits of a float32 alone, which halves the JSON."""
    return array.astype(np.float32).astype(str).astype(float).tolist()

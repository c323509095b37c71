"""A decoder as plain data, for a browser to evaluate without asking the server.

`layers` turn z into the outputs. Each is `y = activation(x @ kernel + bias)`, and one with `adds`
then adds the input of the layer that many places back (1 is its own). Each of `columns` says how
some of the outputs become its chances and its value, as `DecodedLevel.predict` and
`DecodedNumber.predict` do.
"""

from dataclasses import asdict
from typing import Any

import numpy as np

from catlab.decoding.columns import SURE, Decoded, DecodedNumber
from catlab.decoding.decoder import Decoder

Plain = dict[str, Any]


def decoder_steps(decoder: Decoder) -> Plain:
    """Lists, numbers and strings only."""
    model = decoder.model
    layers = [
        asdict(step)
        | {part: _floats(model.arrays[f"{step.layer}_{part}"]) for part in ("kernel", "bias")}
        for step in model.settings.recipe.network.decoder_steps(model)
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

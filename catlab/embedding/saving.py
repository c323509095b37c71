"""Saved models: a zip of JSON and plain arrays, which runs no code when it is opened.

The format is described in docs/formats.md.
"""

import io
import json
import math
import zipfile
import zlib
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from catlab.embedding.format_1 import inputs_of_format_1
from catlab.embedding.inputs import KINDS, Inputs
from catlab.embedding.model import Model
from catlab.embedding.settings import VAESettings
from catlab.errors import CatlabError
from catlab.files import read_bytes

FORMAT = 2
SUFFIX = ".catlab"
MAX_BYTES = 100 * 10**6  # the widest model that catlab trains is under 90 MB
ENCODER = ("hidden_kernel", "hidden_bias", "mean_kernel", "mean_bias", "axis_scale")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, OSError)
NONSENSE = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


def dump_model(model: Model) -> bytes:
    description = {
        "format": FORMAT,
        "settings": asdict(model.settings),
        "inputs": [each.save() for each in model.inputs.each],
        "leak": model.leak,
        "id_name": model.id_name,
        "active_dimensions": model.active_dimensions,
        "headers": model.headers,
        "arrays": list(model.arrays),
    }
    arrays = dict(model.arrays)

    def set_aside(array: np.ndarray) -> dict[str, int]:
        arrays[f"input_{len(arrays)}"] = array
        return {"array": len(arrays) - 1}

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        text = json.dumps(description, default=set_aside, allow_nan=False)
        archive.writestr(zipfile.ZipInfo("model.json"), text)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)
    return buffer.getvalue()


def load_model(path: Path) -> Model:
    return parse_model(read_bytes(path, MAX_BYTES))


def parse_model(data: bytes) -> Model:
    try:
        return _parse(data)
    except CatlabError:
        raise
    except (*DAMAGE, *NONSENSE) as error:
        raise CatlabError(
            "This is not a catlab model, or it is damaged or cut short. Download or save it again."
        ) from error


def check_format(saved: dict[str, Any], newest: int, what: str) -> None:
    if saved["format"] > newest:
        raise CatlabError(
            f"This {what} has format {saved['format']}, from a newer catlab; this one reads up to "
            f"format {newest}. Upgrade catlab to open it."
        )


def _parse(data: bytes) -> Model:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise CatlabError(f"The model unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")

    @cache  # so that naming one array many times cannot fill the memory
    def array(name: str) -> np.ndarray:
        found = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
        if found.dtype.kind not in "fiu" or not np.isfinite(found).all():
            raise ValueError(f"{name} is not all numbers")
        return np.asarray(found)

    def fetch(record: dict[str, Any]) -> Any:
        is_array = len(record) == 1 and type(record.get("array")) is int
        return array(f"input_{record['array']}") if is_array else record

    text = archive.read("model.json")
    check_format(json.loads(text), FORMAT, "model")
    saved = json.loads(text, parse_float=_finite, parse_constant=_finite, object_hook=fetch)
    if saved["format"] == 1:
        inputs, names = inputs_of_format_1(saved["inputs"]), ENCODER
    else:
        inputs = Inputs([KINDS[each["role"]].load(each) for each in saved["inputs"]])
        names = saved["arrays"]
    model = Model(
        inputs=inputs,
        settings=VAESettings(**saved["settings"]),
        arrays={name: array(name) for name in names},
        leak=float(saved["leak"]),
        id_name=str(saved["id_name"]),
        active_dimensions=int(saved["active_dimensions"]),
        headers=tuple(map(str, saved.get("headers", ()))),
    )
    if not _fits_together(model):
        raise ValueError("the parts of the model do not fit together")
    return model


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


def _fits_together(model: Model) -> bool:
    width, latent = model.inputs.width, model.settings.latent_size
    hidden = len(model.arrays["hidden_bias"])
    layers = {"hidden": (width, hidden), "mean": (hidden, latent)}
    if model.has_decoder:
        layers |= {
            "log_variance": (hidden, latent),
            "decoder": (latent, hidden),
            "output": (hidden, width),
        }
    shapes: dict[str, tuple[int, ...]] = {"axis_scale": (latent,)}
    if model.settings.recipe.hides_cells:
        blocks = ("encoder_in", "encoder_out", "decoder_in", "decoder_out")
        layers |= dict.fromkeys(blocks, (hidden, hidden))
        shapes["unknown_kernel"] = (len(model.inputs.sizes), hidden)
    for name, shape in layers.items():
        shapes |= {f"{name}_kernel": shape, f"{name}_bias": shape[1:]}
    return (
        0 <= model.leak <= 1
        and all(model.arrays[name].shape == shape for name, shape in shapes.items())
        and all(isinstance(name, str) for name in model.inputs.columns)
    )

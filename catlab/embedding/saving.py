"""Saved models: a zip of JSON and plain arrays, which runs no code when it is opened.

The format is described in docs/formats.md.
"""

import io
import json
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from catlab.embedding.inputs import CategoryInput, Inputs, NumberInput
from catlab.embedding.model import Model
from catlab.embedding.settings import VAESettings
from catlab.errors import CatlabError
from catlab.files import read_bytes

FORMAT = 1
SUFFIX = ".catlab"
MAX_BYTES = 100 * 10**6  # the widest model that catlab trains is about a third of this
ARRAYS = ("hidden_kernel", "hidden_bias", "mean_kernel", "mean_bias", "axis_scale")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, OSError)


def dump_model(model: Model) -> bytes:
    description = {
        "format": FORMAT,
        "settings": asdict(model.settings),
        "inputs": asdict(model.inputs),
        "leak": model.leak,
        "id_name": model.id_name,
        "active_dimensions": model.active_dimensions,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(description))
        for name in ARRAYS:
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, model.arrays[name], allow_pickle=False)
    return buffer.getvalue()


def load_model(path: Path) -> Model:
    return parse_model(read_bytes(path, MAX_BYTES))


def parse_model(data: bytes) -> Model:
    try:
        return _parse(data)
    except CatlabError:
        raise
    except (*DAMAGE, ValueError, TypeError, LookupError) as error:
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
    saved = json.loads(archive.read("model.json"))
    check_format(saved, FORMAT, "model")
    inputs = Inputs(
        [CategoryInput(**each) for each in saved["inputs"]["categories"]],
        [NumberInput(**each) for each in saved["inputs"]["numbers"]],
    )
    arrays = {
        name: np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
        for name in ARRAYS
    }
    settings = VAESettings(**saved["settings"])
    leak, active = float(saved["leak"]), int(saved["active_dimensions"])
    model = Model(inputs, settings, arrays, leak, str(saved["id_name"]), active)
    if not _fits_together(model):
        raise ValueError("the parts of the model do not fit together")
    return model


def _fits_together(model: Model) -> bool:
    hidden, latent = len(model.arrays["hidden_bias"]), model.settings.latent_size
    shapes = [(model.inputs.width, hidden), (hidden,), (hidden, latent), (latent,), (latent,)]
    return (
        [model.arrays[name].shape for name in ARRAYS] == shapes
        and all(np.isfinite(array).all() for array in model.arrays.values())
        and all(each.size - len(set(each.levels)) in (0, 1) for each in model.inputs.categories)
        and all(len(each.knots) == len(each.scaled) > 0 for each in model.inputs.numbers)
    )

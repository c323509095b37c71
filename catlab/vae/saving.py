"""Saved models. The format is described in docs/formats.md."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from catlab.archive import MODEL_FILE, Arrays
from catlab.stored import pack, unpack
from catlab.vae.model import Model, network_of


def dump_model(model: Model) -> bytes:
    """The network's arrays keep their names in the file, and the inputs' are numbered."""
    numbered: list[np.ndarray] = []
    description = pack(replace(model, arrays={}), numbered)
    description |= {"inputs": description["inputs"]["each"], "arrays": list(model.arrays)}
    arrays = model.arrays | {f"input_{at}": each for at, each in enumerate(numbered)}
    return MODEL_FILE.dump(description, arrays)


def load_model(source: Path | bytes) -> Model:
    return MODEL_FILE.open(source, _build)


def _build(saved: dict[str, Any], arrays: Arrays) -> Model:
    parts = {"inputs": {"each": saved["inputs"]}, "arrays": {}}
    model = unpack(Model, saved | parts, lambda number: arrays[f"input_{number}"])
    model = replace(model, arrays={name: arrays[name] for name in saved["arrays"]})
    if not _fits_together(model):
        raise ValueError("the parts of the model do not fit together")
    return model


def _fits_together(model: Model) -> bool:
    shapes = network_of(model.settings).shapes(model)
    return (
        0 <= model.leak <= 1
        and all(model.arrays[name].shape == shape for name, shape in shapes.items())
        and all(np.isfinite(each).all() for each in model.arrays.values())
        and (
            model.population is None
            or model.population.suits(model.inputs, model.settings.latent_size)
        )
    )

"""Saved models. The format is described in docs/formats.md."""

from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from catlab.archive import MODEL_FILE, Arrays
from catlab.stored import TYPE, pack, unpack
from catlab.table.columns.column import Conventions
from catlab.vae.model import Model, network_of

Saved = dict[str, Any]

FORMAT_1_ARRAYS = ["hidden_kernel", "hidden_bias", "mean_kernel", "mean_bias", "axis_scale"]


def inputs_from_format_1(saved: dict[str, list[Saved]]) -> list[Saved]:
    """The same inputs as format 2 lists them."""
    found: dict[str, Saved] = {}
    parts: dict[str, Saved] = {}
    for each in saved["categories"]:
        name, levels = each["column"], {"names": each["levels"], "shares": each["shares"]}
        if each["date_part"]:
            parts.setdefault(name, {})[each["date_part"]] = levels
        else:
            conventions = pack(Conventions.of_format_1(each["levels"]))
            found[name] = {"role": "categorical", "conventions": conventions, "levels": levels}
    for each in saved["numbers"]:
        found[each["column"]] = {
            "role": "date" if each["is_date"] else "numeric",
            "conventions": pack(Conventions.of_format_1([], each["thousands"], each["day_first"])),
            "scale": {key: each[key] for key in ("knots", "scaled", "fill", "inf_is_zero")},
            "parts": parts.get(each["column"], {}),
        }

    # The kernel's rows follow both lists, and a date stands in both: find an order that keeps each.
    order = TopologicalSorter[str]({name: [] for name in found})
    for listed in (saved["categories"], saved["numbers"]):
        for earlier, later in pairwise(dict.fromkeys(each["column"] for each in listed)):
            order.add(later, earlier)
    return [found[name] | {"column": name} for name in order.static_order()]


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
    if saved["format"] == 1:
        saved |= {"inputs": inputs_from_format_1(saved["inputs"]), "arrays": FORMAT_1_ARRAYS}
    if saved["format"] <= 2:
        saved["inputs"] = [each | {TYPE: each["role"]} for each in saved["inputs"]]
    saved.setdefault("bounds_variance", saved["settings"]["preset"] == "deep")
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

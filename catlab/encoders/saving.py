"""Saved encoders: a zip of JSON and plain arrays, which runs no code when it is opened.

The format is described in docs/formats.md. A record is stored under the names of its fields, so
renaming a field, or a key of KINDS, changes the format.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from catlab.embedding.saving import check_format
from catlab.encoders import counting, informed, pairs, parts, priors, traits
from catlab.encoders.arms import ARMS
from catlab.encoders.entities import Entities
from catlab.encoders.fingerprints import Fingerprints
from catlab.encoders.fitted import Encoder
from catlab.encoders.portable import Portable
from catlab.encoders.training import Categories
from catlab.errors import CatlabError
from catlab.files import read_bytes
from catlab.ngrams import Ngrams
from catlab.tables.conventions import Conventions

FORMAT = 2
SUFFIX = ".catenc"
MAX_BYTES = 1_000 * 10**6
KINDS: dict[str, type] = {
    "portable": Portable,
    "encoder": Encoder,
    "entities": Entities,
    "conventions": Conventions,
    "fingerprints": Fingerprints,
    "lookup": parts.Lookup,
    "vectors": parts.Vectors,
    "number": parts.Number,
    "through": parts.Through,
    "one_hot": counting.OneHot,
    "hashing": counting.Hashing,
    "components": traits.Components,
    "informed": informed.Informed,
    "pair": pairs.Pair,
    "prior": priors.Prior,
    "spelling": traits.Spelling,
    "prefixes": traits.Prefixes,
    "ngrams": Ngrams,
    "level": traits.Level,
    "tagged": traits.Tagged,
    "rank": traits.Rank,
    "position": traits.Position,
}
KIND_NAMES = {kind: name for name, kind in KINDS.items()}
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, OSError),
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError),
)


def dump_encoder(portable: Portable) -> bytes:
    arrays: list[np.ndarray] = []
    description = {"format": FORMAT, "encoder": _pack(portable, arrays)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("encoder.json", "w") as file:
            file.write(json.dumps(description, allow_nan=False).encode())
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)
        _check_size(archive, MAX_BYTES)
    return buffer.getvalue()


def load_encoder(path: Path) -> Portable:
    return parse_encoder(read_bytes(path, MAX_BYTES))


def parse_encoder(data: bytes, limit: int = MAX_BYTES) -> Portable:
    """`limit` is on the bytes once unpacked."""
    try:
        return _parse(zipfile.ZipFile(io.BytesIO(data)), limit)
    except CatlabError:
        raise
    except DAMAGE as error:
        raise CatlabError(
            "This is not a catlab encoder, or it is damaged or cut short. "
            "Download or save it again."
        ) from error


def _parse(archive: zipfile.ZipFile, limit: int) -> Portable:
    _check_size(archive, limit)
    if "model.json" in archive.namelist():
        raise CatlabError("This is a saved VAE, not an encoder. Apply it with embed --model.")

    @cache
    def array(number: int) -> np.ndarray:
        found = np.load(io.BytesIO(archive.read(f"{number}.npy")), allow_pickle=False)
        if found.dtype.kind not in "fiu":
            raise ValueError("an array does not hold numbers")
        return np.asarray(found)

    saved = json.loads(archive.read("encoder.json"))
    check_format(saved, FORMAT, "encoder")
    portable = _unpack(saved["encoder"], array)
    if not isinstance(portable, Portable) or not _works(portable):
        raise ValueError("the parts of the encoder do not fit together")
    return portable


def _check_size(archive: zipfile.ZipFile, limit: int) -> None:
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise CatlabError(
            f"The encoder holds more than the limit of {limit // 10**6:,} MB. "
            "Fit it on fewer columns or entities."
        )


def _works(portable: Portable) -> bool:
    """Whether it encodes a level from training and a new one, to the columns that it names."""
    columns = {
        name: Categories(np.arange(2), pd.Index([labels[-1], labels[-1] + " new"]))
        for name, labels in portable.levels.items()
    }
    shape = portable.encoder.transform(columns).shape
    return portable.encoder.arm in ARMS and shape == (2, len(portable.names))


def _pack(value: Any, arrays: list[np.ndarray]) -> Any:
    """Plain JSON, in which every object has one key: the kind of thing that it holds."""
    match value:
        case np.ndarray():
            arrays.append(value)
            return {"array": len(arrays) - 1}
        case pd.Index():
            return {"labels": value.tolist()}
        case pd.Categorical():
            return {"levels": _pack([value.categories, value.codes], arrays)}
        case pd.DataFrame():
            cells = [
                each.array if each.dtype == "category" else each.to_numpy()
                for _, each in value.items()
            ]
            return {"frame": _pack([value.index, list(value.columns), cells], arrays)}
        case list():
            return [_pack(each, arrays) for each in value]
        case dict():
            return {"mapping": [[name, _pack(each, arrays)] for name, each in value.items()]}
        case str() | int() | float() | None:
            return value
    record = {each.name: _pack(getattr(value, each.name), arrays) for each in fields(value)}
    return {KIND_NAMES[type(value)]: record}


def _unpack(saved: Any, array: Callable[[int], np.ndarray]) -> Any:
    match saved:
        case {"array": int(number)}:
            return array(number)
        case {"labels": list(labels)}:
            if not (index := pd.Index(labels, dtype="str")).is_unique:
                raise ValueError("a label is repeated")
            return index
        case {"levels": [labels, codes]}:
            return pd.Categorical.from_codes(_unpack(codes, array), _unpack(labels, array))
        case {"frame": [index, list(names), list(cells)]}:
            columns = dict(zip(names, _unpack(cells, array), strict=True))
            return pd.DataFrame(columns, index=_unpack(index, array))
        case {"mapping": list(items)}:
            return {name: _unpack(each, array) for name, each in items}
        case list():
            return [_unpack(each, array) for each in saved]
        case dict():
            [(kind, record)] = saved.items()
            return KINDS[kind](
                **{name: _finite(_unpack(each, array)) for name, each in record.items()}
            )
    return saved


def _finite(value: Any) -> Any:
    if isinstance(value, float | np.ndarray) and not np.isfinite(value).all():
        raise ValueError("a number is not finite")
    return value

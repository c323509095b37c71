"""The one mapping between records in code and their stored JSON, which docs/formats.md describes.

A record is a dataclass. `pack` writes its fields, and `unpack` reads them back and checks them
against their annotations. A field that a stored record lacks takes its default.

Stored names never change. When a class or a field is renamed in code, `stored` keeps its old name.

pydantic gives another answer: it writes a subclass as the base class that is annotated, and has no
schema for the arrays and frames that half of the records hold. Those two are most of this module.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

T = TypeVar("T")
TYPE = "type"  # the key that says which subclass a record is
PLAIN: dict[Any, tuple[type, ...]] = {str: (str,), bool: (bool,), int: (int,), float: (float, int)}
# What reading a record that is not as catlab wrote it can raise.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)

_classes: dict[str, type] = {}
_names: dict[type, str] = {}
_keys: dict[type, dict[str, str]] = {}


def stored(name: str = "", /, **keys: str) -> Callable[[type[T]], type[T]]:
    """Declare a record's stored names.

    A subclass that stands where its base is annotated needs a `name`. `keys` gives the stored key
    of each field that is called something else in code, as in `@stored(encodings="arms")`.
    """

    def declare(cls: type[T]) -> type[T]:
        if name:
            if _classes.setdefault(name, cls) is not cls:
                raise TypeError(f"two records are stored as {name!r}")
            _names[cls] = name
        _keys[cls] = keys
        return cls

    return declare


def stored_name(cls: type) -> str:
    return _names[cls]


def stored_keys(cls: Any) -> dict[str, str]:
    """Each field's stored key. A setting has the same one as a flag and in a link."""
    return {name: key for name, key, _ in _fields(cls)}


def pack(value: Any, arrays: list[np.ndarray] | None = None) -> Any:
    """`value` as plain JSON. Its arrays are appended to `arrays`, and named by their position."""
    match value:
        case str() | int() | float() | None:
            return value
        case list() | tuple():
            return [pack(each, arrays) for each in value]
        case Mapping():
            return {key: pack(each, arrays) for key, each in value.items()}
        case np.ndarray() if arrays is not None:
            arrays.append(value)
            return {"array": len(arrays) - 1}
        case pd.Index():
            return {"labels": value.tolist()}
        case pd.Categorical():
            return {"levels": pack([value.categories, value.codes], arrays)}
        case pd.DataFrame():
            cells = [
                each.array if each.dtype == "category" else each.to_numpy()
                for _, each in value.items()
            ]
            return {"frame": pack([value.index, list(value.columns), cells], arrays)}
    record = {key: pack(getattr(value, name), arrays) for name, key, _ in _fields(value.__class__)}
    return {TYPE: _names[type(value)], **record} if type(value) in _names else record


def unpack(kind: type[T], saved: Any, array: Callable[[int], np.ndarray] | None = None) -> T:
    """The inverse of `pack`, which fetches each `array` by its position. May raise `MALFORMED`."""
    return cast(T, _unpack(kind, saved, array))


def _unpack(kind: Any, saved: Any, array: Any) -> Any:
    if kind in PLAIN:
        if type(saved) not in PLAIN[kind] or (kind is float and not math.isfinite(saved)):
            raise TypeError(f"{saved!r} is not a {kind.__name__}")
        return saved
    if kind in (Any, object):
        return saved
    if isinstance(kind, type) and is_dataclass(kind):
        return _record(kind, saved, array)

    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        [present] = (part for part in parts if part is not NoneType)
        return None if saved is None else _unpack(present, saved, array)
    if origin in (list, tuple) and isinstance(saved, list):
        return origin(_unpack(parts[0], each, array) for each in saved)
    if origin in (dict, Mapping):
        return {key: _unpack(parts[1], each, array) for key, each in saved.items()}
    if origin is pd.Index:
        return _labels(saved)
    if origin is pd.DataFrame:
        index, names, cells = saved["frame"]
        columns = zip(names, (_cells(each, array) for each in cells), strict=True)
        return pd.DataFrame(dict(columns), index=_labels(index))
    if not np.isfinite(numbers := array(saved["array"])).all():
        raise ValueError("a number is not finite")
    return numbers


def _record(base: Any, saved: dict[str, Any], array: Any) -> Any:
    cls: Any = _classes.get(saved.get(TYPE, ""), base)
    if not issubclass(cls, base) or (TYPE in saved and cls not in _names and cls.__subclasses__()):
        raise TypeError(f"{saved[TYPE]!r} is not a {base.__name__}")
    present = ((name, kind, saved[key]) for name, key, kind in _fields(cls) if key in saved)
    return cls(**{name: _unpack(kind, value, array) for name, kind, value in present})


@cache
def _fields(cls: Any) -> list[tuple[str, str, Any]]:
    """Each field's name in code, its stored key and its annotation."""
    keys = {name: key for base in cls.__mro__[::-1] for name, key in _keys.get(base, {}).items()}
    hints = get_type_hints(cls)
    return [
        (
            each.name,
            keys.get(each.name, each.name),
            hints[each.name] | None if each.default is None else hints[each.name],
        )
        for each in fields(cls)
    ]


def _labels(saved: dict[str, Any]) -> pd.Index:
    if not (index := pd.Index(saved["labels"], dtype="str")).is_unique:
        raise ValueError("a label is repeated")
    return index


def _cells(saved: dict[str, Any], array: Any) -> np.ndarray | pd.Categorical:
    """A column of a frame. Unlike any other array, it may hold NaN, for a missing value."""
    if "levels" not in saved:
        return np.asarray(array(saved["array"]))
    labels, codes = saved["levels"]
    return pd.Categorical.from_codes(array(codes["array"]), _labels(labels))

"""Bounded caches that visitors share."""

import sys
import threading
from collections.abc import Callable, Collection
from dataclasses import is_dataclass
from typing import Any, TypeVar, cast

import cachetools.keys
import numpy as np
import pandas as pd

from catlab.memory import tidy_up

F = TypeVar("F", bound=Callable[..., Any])
KEEP_SECONDS = 3_600
MB = 10**6

_caches: list[tuple[cachetools.TTLCache[Any, Any], threading.Condition]] = []


def bounded_cache(
    budget: int,
    size: Callable[[Any], int] = lambda value: 1,
    key: Callable[..., Any] = cachetools.keys.hashkey,
) -> Callable[[F], F]:
    """Keep recent results up to a total `size` of `budget`, and for an hour at most.

    When several threads ask for one result at once, the first computes it and the others wait.
    """

    def decorate(function: F) -> F:
        cache: Any = cachetools.TTLCache(budget, KEEP_SECONDS, getsizeof=size)
        _caches.append((cache, condition := threading.Condition()))
        return cast(F, cachetools.cached(cache, key, condition=condition)(function))

    return decorate


def bytes_in(value: Any) -> int:
    """Roughly the memory that arrays, frames and records of them hold: a `size` for a cache."""
    if isinstance(value, np.ndarray | pd.Index):
        return int(value.nbytes)
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(bytes_in, value))
    if isinstance(value, dict):
        return bytes_in(list(value.values()))
    return bytes_in(vars(value)) if is_dataclass(value) else sys.getsizeof(value)


def forget(ids: Collection[str]) -> None:
    """Drop every result whose key names one of these deleted tables, uploads or jobs."""
    for cache, condition in _caches if ids else ():
        with condition:
            for key in [key for key in cache if any(map(repr(key).count, ids))]:
                cache.pop(key, None)


def expire_caches() -> None:
    """Give back the memory of visitors who have left. A cache alone does so only when used."""
    for cache, condition in _caches:
        with condition:
            cache.expire()
    tidy_up()

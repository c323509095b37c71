"""Bounded caches that visitors share."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import cachetools.keys

F = TypeVar("F", bound=Callable[..., Any])


def bounded_cache(
    budget: int,
    size: Callable[[Any], int] = lambda value: 1,
    key: Callable[..., Any] = cachetools.keys.hashkey,
) -> Callable[[F], F]:
    """Keep recent results up to a total `size` of `budget`.

    When several threads ask for one result at once, the first computes it and the others wait.
    """

    def decorate(function: F) -> F:
        cache: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(budget, size)
        return cast(F, cachetools.cached(cache, key, condition=threading.Condition())(function))

    return decorate

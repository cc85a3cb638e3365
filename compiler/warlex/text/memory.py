"""Caches of work on the inputs, which a compile empties when it has no more use for them."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_CLEARS: list[Callable[[], None]] = []


def remembered(most: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keeps a function's last `most` results, until `forget`."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        cached = lru_cache(maxsize=most)(function)
        _CLEARS.append(cached.cache_clear)
        return cast("Callable[Arguments, Result]", cached)

    return decorate


def forget() -> None:
    for clear in _CLEARS:
        clear()

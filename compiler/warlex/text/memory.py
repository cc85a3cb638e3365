"""Caches of work on the inputs, which a compile empties at its end, and pausing the cycle collector."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


class Memo(dict[str, Result]):
    """Results by text, as `remembered` keeps them, to which those of another process can be added."""

    def __init__(self, work: Callable[[str], Result], most: int) -> None:
        self._work, self._most = work, most
        _CLEARS.append(self.clear)

    def __missing__(self, text: str) -> Result:
        if len(self) >= self._most:
            self.clear()
        result = self[text] = self._work(text)
        return result


def forget() -> None:
    for clear in _CLEARS:
        clear()


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes millions of objects and no cycles, which Python would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

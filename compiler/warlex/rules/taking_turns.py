"""Runs work that pauses between its stages.

Many rules compile sooner if all go through one stage before any goes on to the next, since that stage's code
and tables then stay in the processor's cache.
"""

from collections.abc import Generator, Iterable
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Staged: TypeAlias = Generator[None, None, Result]


def alone(work: Staged[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result


def in_turns(works: Iterable[Staged[Result]]) -> dict[int, Result]:
    """Each result by its work's position. Work that raises an error has none."""
    under_way, results = dict(enumerate(works)), {}
    while under_way:
        for position, work in list(under_way.items()):
            try:
                next(work)
            except Exception as end:
                del under_way[position]
                if isinstance(end, StopIteration):
                    results[position] = end.value
    return results

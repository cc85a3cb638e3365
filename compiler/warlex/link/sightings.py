"""A raw record as one source shows it, and the grouping of those that show one thing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, Protocol, TypeVar, get_args

from warlex.model.base import Format, Place
from warlex.model.raw import Reading


class Placed(Protocol):
    @property
    def place(self) -> Place: ...


R = TypeVar("R", bound=Placed)
S = TypeVar("S", bound=Placed)
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, order=True, slots=True)
class Origin:
    """One reading. Origins sort in order of preference: by format, then by path."""

    rank: int
    path: str

    @classmethod
    def of(cls, reading: Reading) -> "Origin":
        first = min(reading.sources, key=lambda source: source.path)
        return cls(get_args(Format).index(first.format), first.path)

    @property
    def is_page_text(self) -> bool:
        return self.rank == get_args(Format).index("text")


@dataclass(frozen=True, eq=False, slots=True)
class Sighting(Generic[R]):
    raw: R
    origin: Origin


def parts(owners: Iterable[Sighting[R]], of: Callable[[R], Iterable[S] | None]) -> list[Sighting[S]] | None:
    """The weapons or the like that all sources give an owner; None if none of them says."""
    known = [(found, owner.origin) for owner in owners if (found := of(owner.raw)) is not None]
    return [Sighting(part, origin) for found, origin in known for part in found] if known else None


def first(values: Iterable[T | None]) -> T | None:
    """The first known value, for fields in which sources may differ without disagreeing."""
    return next((value for value in values if value is not None), None)


def places(sightings: list[Sighting[R]]) -> tuple[Place, ...]:
    found = [sighting.raw.place for sighting in sightings]
    return tuple(dict.fromkeys(found) if len(found) > 1 else found)


def external_ids(ids: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, ids)))


def grouped(values: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return dict(groups)


def cluster(
    sightings: list[Sighting[R]], content: Callable[[R], Hashable], likeness: Callable[[R, R], float | None]
) -> list[list[Sighting[R]]]:
    """Sort sightings that could be one thing into the things that they are, each in order of preference.

    Equal `content` makes one thing. Otherwise what one source tells apart stays apart, and what different
    sources show is paired, the most alike first. A `likeness` of None forbids a pair.
    """
    if len(sightings) == 1:
        return [sightings]
    things: list[list[Sighting[R]]] = []
    by_content: dict[Hashable, list[Sighting[R]]] = {}
    for origin, shown in groupby(sorted(sightings, key=lambda s: s.origin), lambda s: s.origin):
        new = grouped(shown, lambda sighting: content(sighting.raw))
        for key in [key for key in new if key in by_content]:
            by_content[key] += new.pop(key)
        pairs = [
            (score, key, thing)
            for key, same in new.items()
            for thing in things
            if thing[-1].origin != origin and (score := likeness(thing[0].raw, same[0].raw)) is not None
        ]
        for _, key, thing in sorted(pairs, key=lambda pair: -pair[0]):
            if key in new and thing[-1].origin != origin:
                thing += new.pop(key)
                by_content[key] = thing
        by_content |= new
        things += new.values()
    return things

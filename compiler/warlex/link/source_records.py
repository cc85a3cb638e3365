"""A raw record together with its source, and the grouping of records that show the same thing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, NamedTuple, Protocol, TypeVar, get_args

from warlex.model.base import Format, Place
from warlex.model.raw import Reading


class Placed(Protocol):
    @property
    def place(self) -> Place: ...


R = TypeVar("R", bound=Placed)
S = TypeVar("S", bound=Placed)
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Origin(NamedTuple):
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


@dataclass(eq=False, slots=True)
class SourceRecord(Generic[R]):
    raw: R
    origin: Origin


def parts(
    owners: Iterable[SourceRecord[R]], of: Callable[[R], Iterable[S] | None]
) -> list[SourceRecord[S]] | None:
    """The weapons or the like that all sources give an owner; None if none of them says."""
    known = [(found, owner.origin) for owner in owners if (found := of(owner.raw)) is not None]
    return [SourceRecord(part, origin) for found, origin in known for part in found] if known else None


def first(values: Iterable[T | None]) -> T | None:
    """The first known value, for fields in which sources may differ without disagreeing."""
    for value in values:
        if value is not None:
            return value
    return None


def places(source_records: list[SourceRecord[R]]) -> tuple[Place, ...]:
    found = [source_record.raw.place for source_record in source_records]
    return tuple(dict.fromkeys(found) if len(found) > 1 else found)


def external_ids(ids: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, ids)))


def grouped(values: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return dict(groups)


def cluster(
    source_records: list[SourceRecord[R]],
    content: Callable[[R], Hashable],
    similarity: Callable[[R, R], float | None],
) -> list[list[SourceRecord[R]]]:
    """Group the records that show the same thing, each group in order of preference.

    Records with equal `content` are one group. Other records of one source stay apart, and those of different
    sources are paired, the most similar first. A `similarity` of None forbids a pair.
    """
    if len(source_records) == 1:
        return [source_records]
    groups: list[list[SourceRecord[R]]] = []
    by_content: dict[Hashable, list[SourceRecord[R]]] = {}
    for origin, shown in groupby(sorted(source_records, key=lambda s: s.origin), lambda s: s.origin):
        new = grouped(shown, lambda source_record: content(source_record.raw))
        for key in [key for key in new if key in by_content]:
            by_content[key] += new.pop(key)
        pairs = [
            (score, key, group)
            for key, same in new.items()
            for group in groups
            if group[-1].origin != origin and (score := similarity(group[0].raw, same[0].raw)) is not None
        ]
        for _, key, group in sorted(pairs, key=lambda pair: -pair[0]):
            if key in new and group[-1].origin != origin:
                group += new.pop(key)
                by_content[key] = group
        by_content |= new
        groups += new.values()
    return groups

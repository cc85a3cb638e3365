"""Finds things by name: `Name`, `Faction/Name` or an id, in any case and with or without accents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from warlex.model.factions import faction_name
from warlex.store.errors import AmbiguousNameError, UnknownNameError
from warlex.text.normalise import fold

_LISTED = 30
_SUGGESTED = 5
_NEAR = 70
# A faction, a subfaction, an owner, a mode and a kind.
_MOST_QUALIFIERS = 5


@dataclass(frozen=True)
class Address:
    """The ways in which one thing can be named."""

    # Always finds it.
    id: str
    # Easier to read, and finds it unless another has the same label.
    label: str
    spellings: tuple[str | None, ...]
    # What can stand before a slash: the faction, the owner and the like.
    qualifiers: tuple[str | None, ...] = ()
    # A chapter's own version of something, which the bare faction does not mean.
    variant: bool = False
    # Gives way to anything else of its name: a rule of another mode, or a FAQ.
    minor: bool = False


class Addressed(Protocol):
    @property
    def address(self) -> Address: ...


T = TypeVar("T", bound=Addressed)


def find(name: str, pools: Iterable[Sequence[T]], what: str, where: str) -> T:
    """The one thing of that name in the first pool that has any. `what` and `where` are for the error."""
    seen: list[T] = []
    for pool in pools:
        found = _matches(name, pool)
        if len(found) == 1:
            return found[0]
        if found:
            labels = [_distinct_label(thing, found) for thing in found]
            raise AmbiguousNameError(
                f"{name!r} fits several in {where}; give one of: {_list(labels)}", labels
            )
        seen += pool
    raise _unknown(name, seen, f"no {what} {name!r} in {where}")


def _matches(name: str, pool: Sequence[T]) -> list[T]:
    if by_id := [thing for thing in pool if thing.address.id == name]:
        return by_id
    for qualifiers, last in _splits(name):
        named = [thing for thing in pool if _has(thing.address.spellings, last)]
        if found := _qualified(named, qualifiers):
            return _preferring(found, lambda address: not address.minor)
    return []


def _splits(name: str) -> Iterator[tuple[list[str], str]]:
    """Each way to split off qualifiers, since a name can contain a slash too."""
    parts = name.split("/", _MOST_QUALIFIERS)
    for cut in range(len(parts)):
        yield parts[:cut], "/".join(parts[cut:])


def _qualified(named: list[T], qualifiers: list[str]) -> list[T]:
    """A qualifier is taken as written, and failing that as another name for a faction."""
    for parts in (qualifiers, [faction_name(part) for part in qualifiers]):
        if found := [thing for thing in named if all(_has(thing.address.qualifiers, p) for p in parts)]:
            return _preferring(found, lambda address: not address.variant) if parts else found
    return []


def _has(spellings: tuple[str | None, ...], name: str) -> bool:
    wanted = fold(name)
    return any(spelling and fold(spelling) == wanted for spelling in spellings)


def _preferring(things: list[T], better: Callable[[Address], bool]) -> list[T]:
    return [thing for thing in things if better(thing.address)] or things


def _distinct_label(thing: T, others: list[T]) -> str:
    address = thing.address
    return address.label if _matches(address.label, others) == [thing] else address.id


def _unknown(name: str, things: Sequence[Addressed], problem: str) -> UnknownNameError:
    labels = list(dict.fromkeys(thing.address.label for thing in things))
    if len(labels) <= _LISTED:
        return UnknownNameError(f"{problem}; it has {_list(labels) or 'none'}", labels)
    near = _near(name, things)
    return UnknownNameError(f"{problem}; the nearest: {_list(near)}" if near else problem, near)


def _near(name: str, things: Sequence[Addressed]) -> list[str]:
    # Only a failed look-up pays for this import.
    from rapidfuzz import fuzz

    wanted = fold(name.rpartition("/")[2])
    scores: dict[str, float] = {}
    for thing in things:
        spelling = fold(thing.address.spellings[0] or "")
        score = max(fuzz.ratio(wanted, spelling), 0.8 * fuzz.token_set_ratio(wanted, spelling))
        if spelling and score >= _NEAR:
            scores[thing.address.label] = score
    return sorted(scores, key=lambda label: -scores[label])[:_SUGGESTED]


def _list(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _LISTED} more" if len(labels) > _LISTED else ""
    return ", ".join(labels[:_LISTED]) + more

"""Looks up a list's names in a snapshot."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

from warlex.army.findings import Findings
from warlex.army.names import NameIndex, stem
from warlex.model.factions import faction_name
from warlex.store import Datasheet, Detachment, Faction, Rule, Snapshot
from warlex.text.normalise import fold

T = TypeVar("T", Datasheet, Detachment, Rule)
# What lists add to a name, and the corpus keeps elsewhere.
_TAG = re.compile(r"(?i) ?[(\[](?:legends?|aura|upgrade|psychic)[)\]]")


def untagged(name: str) -> str:
    return _TAG.sub("", name)


class Catalogue:
    """The names of the standard game. Each index is built when it is first needed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def datasheets(self) -> NameIndex[Datasheet]:
        return _index(self.snapshot.datasheets)

    @cached_property
    def detachments(self) -> NameIndex[Detachment]:
        return _index(self.snapshot.detachments)

    @cached_property
    def enhancements(self) -> NameIndex[Rule]:
        return _index(self.snapshot.rules_of("enhancement"))

    @cached_property
    def dispositions(self) -> set[str]:
        return {fold(name) for each in self.snapshot.detachments for name in each.force_dispositions}

    def faction(self, name: str) -> Faction | None:
        wanted = fold(faction_name(name))
        return next((faction for faction in self.snapshot.factions if fold(faction.name) == wanted), None)

    def is_weapon(self, name: str) -> bool:
        return stem(name) in self._weapons

    @cached_property
    def _weapons(self) -> set[str]:
        return set(map(stem, self.snapshot.names.weapons))


def _index(things: Iterable[T]) -> NameIndex[T]:
    return NameIndex(
        (untagged(thing.name), thing) for thing in things if thing.name and thing.mode == "standard"
    )


def look_up(
    index: NameIndex[T],
    name: str,
    rank: Callable[[T], tuple[object, ...]],
    findings: Findings,
    line: int | None,
) -> T | None:
    """Of the things with this name or a near one, that of the highest rank."""
    if found := index.exact(untagged(name)):
        return max(found, key=rank)
    if found := index.near(untagged(name)):
        best = max(found, key=rank)
        findings.near_name(name, best.name or best.id, line)
        return best
    return None

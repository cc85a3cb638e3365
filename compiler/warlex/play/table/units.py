"""Units as they stand on the table: their datasheets, their models and the states that they are in."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from warlex.model.records import Keyword, ModelRecord
from warlex.model.values import CoreAbility
from warlex.play.table.setup import ModelSetup
from warlex.play.truth import Truth, some, unknown
from warlex.text.normalise import fold
from warlex.text.nouns import singular

Side = Literal["attacker", "target"]


@lru_cache(maxsize=1 << 12)
def name_key(name: str) -> str:
    """The same for the singular and plural of a keyword, model or weapon."""
    return singular(fold(name))


def situation_field(side: Side, name: str) -> str:
    return f"target_{name}" if side == "target" else name


@dataclass(frozen=True, eq=False)
class StatGroup:
    """The models that share a stat line."""

    line: ModelRecord
    count: int
    models: tuple[ModelSetup, ...] = ()


@dataclass(frozen=True, eq=False)
class Part:
    """What one datasheet brings to a unit. Its stat groups are in the order in which they take wounds."""

    id: str
    name: str
    keywords: tuple[Keyword, ...] | None
    stat_groups: tuple[StatGroup, ...] = ()
    core_abilities: tuple[CoreAbility, ...] = ()
    # The names of its abilities and army rules, as keys.
    abilities: frozenset[str] = frozenset()
    leader: bool = False
    # With their wargear. A datasheet that has no stat line has these, and no stat groups.
    models: tuple[ModelSetup, ...] = ()

    @cached_property
    def keyword_bearers(self) -> dict[str, list[str | None]]:
        """For the key of each keyword, the models that have it; None for all."""
        bearers: dict[str, list[str | None]] = {}
        for each in self.keywords or ():
            bearers.setdefault(name_key(each.keyword), []).append(each.model)
        return bearers

    @cached_property
    def names(self) -> dict[StatGroup | None, set[str]]:
        """Rules name models and datasheets as they do keywords. None is for any one of its models."""
        own = {name_key(self.name)}
        names: dict[StatGroup | None, set[str]] = {
            stat_group: own | {name_key(stat_group.line.name)} for stat_group in self.stat_groups
        }
        return names | {None: names[self.stat_groups[0]] if len(self.stat_groups) == 1 else own}

    def carries(self, item: str, *, on_every_model: bool) -> bool:
        having = (name_key(item) in map(name_key, each.wargear) for each in self.models)
        return bool(self.models) and (all if on_every_model else any)(having)


@dataclass(frozen=True, eq=False)
class Unit:
    """A unit with its leaders after it. Rules that are in force add to `states`."""

    side: Side
    parts: tuple[Part, ...]
    states: set[str] = field(default_factory=set)
    wounds_left: int | None = None
    # The keywords that some rule may have given it, as keys.
    possible_keywords: frozenset[str] = frozenset()

    @property
    def attached(self) -> bool:
        return len(self.parts) > 1

    @property
    def title(self) -> str:
        first, *leaders = [part.name for part in self.parts]
        return f"{first} led by {' and '.join(leaders)}" if leaders else first

    @property
    def size(self) -> int:
        return sum([stat_group.count for part in self.parts for stat_group in part.stat_groups])

    @cached_property
    def models(self) -> tuple[Model, ...]:
        """One for each stat group."""
        return tuple(
            Model(self, part, stat_group) for part in self.parts for stat_group in part.stat_groups or (None,)
        )

    def state(self, name: str) -> Truth:
        key = fold(name)
        if key in self.states or f"not {key}" in self.states:
            return key in self.states
        return unknown(situation_field(self.side, "states"), key)


class Model(NamedTuple):
    """A model of one stat group or, with no stat group, any one of a datasheet's models."""

    unit: Unit
    part: Part
    stat_group: StatGroup | None = None

    @property
    def side(self) -> Side:
        return self.unit.side

    def has_keyword(self, keyword: str) -> Truth:
        key = name_key(keyword)
        if fold(keyword) in self.unit.states or key in self.part.names[self.stat_group]:
            return True
        if self.part.keywords is None or key in self.unit.possible_keywords:
            return self.unit.state(keyword)
        bearers = self.part.keyword_bearers.get(key)
        if not bearers or None in bearers:
            return bool(bearers)
        lines = {name_key(stat_group.line.name) for stat_group in self.part.stat_groups}
        if self.stat_group and lines.issuperset(name_key(bearer) for bearer in bearers if bearer):
            return any(
                bearer and name_key(bearer) == name_key(self.stat_group.line.name) for bearer in bearers
            )
        return self.unit.state(keyword)


def unit_has_keyword(unit: Unit, keyword: str) -> Truth:
    """A unit has the keywords of all its models."""
    key = name_key(keyword)
    if any(key in part.keyword_bearers for part in unit.parts):
        return True
    return some(model.has_keyword(keyword) for model in unit.models)

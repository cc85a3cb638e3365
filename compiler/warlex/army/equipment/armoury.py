"""What one datasheet's compiled rules say of its models and wargear, with their names linked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from warlex.army.names import NameIndex, stem, word_stems
from warlex.link.spelling import closest_name
from warlex.model.ir import Node, walk
from warlex.model.ir.equipment.composition import Composition, Lineup, Loadout
from warlex.model.ir.equipment.wargear import Item, WargearOption
from warlex.store import Datasheet, Rule, Weapon
from warlex.text.nouns import singular

N = TypeVar("N", bound=Node)
_KINDS = ("composition", "loadout", "wargear_option")


@dataclass(frozen=True, eq=False)
class Gear:
    """A weapon with its profiles, or other wargear with the ability that it gives, if that is known."""

    name: str
    weapons: tuple[Weapon, ...] = ()
    ability: Rule | None = None

    def __lt__(self, other: "Gear") -> bool:
        return self.name < other.name


def _singular(name: str) -> str:
    """As the composition has it, irregular plurals included."""
    return " ".join(map(singular, name.lower().split()))


class Armoury:
    def __init__(self, sheet: Datasheet) -> None:
        self.sheet = sheet
        self._rules = [rule for rule in sheet.rules if rule.kind in _KINDS]
        profiles: dict[str, list[Weapon]] = {}
        for weapon in sheet.weapons or ():
            profiles.setdefault(weapon.name.casefold(), []).append(weapon)
        self.weapons = [Gear(same[0].name, tuple(same)) for same in profiles.values()]
        self._by_item: dict[str, Gear] = {}
        self._link_items()
        self.all_gear = list(dict.fromkeys([*self.weapons, *self._by_item.values()]))
        self.gear = NameIndex([*((gear.name, gear) for gear in self.all_gear), *self._by_item.items()])
        # The weapons of its table that no loadout or option names.
        self.unnamed = [gear for gear in self.weapons if gear not in self._by_item.values()]

    def of(self, item: Item) -> Gear:
        return self._by_item[item.name]

    def nodes(self, sort: type[N]) -> list[tuple[N, Rule]]:
        """Sources file these sentences under one another's headings, so all are searched."""
        found = ((node, rule) for rule in self._rules if rule.ir for node in rule.ir.equipment)
        return [(node, rule) for node, rule in found if isinstance(node, sort)]

    @cached_property
    def options(self) -> list[tuple[WargearOption, Rule]]:
        return self.nodes(WargearOption)

    @cached_property
    def loadouts(self) -> list[tuple[Loadout, Rule]]:
        """Those of the models that the unit starts with."""
        return [(loadout, rule) for loadout, rule in self.nodes(Loadout) if not loadout.holder.added_by]

    @cached_property
    def lineups(self) -> list[Lineup]:
        return [lineup for composition, _ in self.nodes(Composition) for lineup in composition.lineups]

    @cached_property
    def model_names(self) -> list[str]:
        return list(dict.fromkeys(count.name for lineup in self.lineups for count in lineup.models))

    def uncompiled(self, *kinds: str) -> list[Rule]:
        return [rule for rule in self._rules if rule.kind in kinds and rule.status != "compiled"]

    def model_named(self, name: str) -> str | None:
        """The model of the composition that has this name, but for its spelling."""
        found = self._models.exact(name) or self._models.exact(_singular(name)) or self._models.near(name)
        return found[0] if len(found) == 1 else None

    def models_like(self, name: str) -> list[str]:
        """The models that a longer or shorter name can mean, such as "Sergeant" for "Ember Sergeant"."""
        if model := self.model_named(name):
            return [model]
        words = word_stems(name)
        if longer := [model for model in self.model_names if words <= word_stems(model)]:
            return longer
        return [model for model in self.model_names if word_stems(model) <= words]

    @cached_property
    def _models(self) -> NameIndex[str]:
        return NameIndex((name, name) for name in self.model_names)

    def _link_items(self) -> None:
        """Follows the corpus's links, which also mend the names that a datasheet spells in two ways."""
        weapons = NameIndex((gear.name, gear) for gear in self.weapons)
        abilities = NameIndex((rule.name, rule) for rule in self.sheet.abilities if rule.name)
        others: dict[str, Gear] = {}
        for name, rule in self._item_names():
            linked = {link.name for link in rule.items if link.id}
            is_linked = all(link.id or link.name != name for link in rule.items)
            is_known = weapons.exact(name) or abilities.exact(name)
            meant = name if is_known or not is_linked else closest_name(name, linked) or name
            if found := weapons.exact(meant):
                self._by_item[name] = found[0]
                continue
            ability = next(iter(abilities.exact(meant)), None)
            title = (ability and ability.name) or name[:1].upper() + name[1:]
            self._by_item[name] = others.setdefault(stem(meant), Gear(title, ability=ability))

    def _item_names(self) -> Iterator[tuple[str, Rule]]:
        for rule in self._rules:
            for node in walk(rule.ir and rule.ir.equipment):
                if isinstance(node, Item):
                    yield node.name, rule

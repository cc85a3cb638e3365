"""From the items that options, loadouts and compositions name to the datasheet's own weapons."""

from collections.abc import Callable, Sequence
from functools import partial

from warlex.link.findings import Findings
from warlex.link.source_records import grouped
from warlex.link.spelling import closest_name, name_key, near_key, singular_key
from warlex.model.base import EQUIPMENT_KINDS, Place
from warlex.model.ir import Item, RuleIR, walk
from warlex.model.ir.as_json import noted
from warlex.model.records import DatasheetRecord, Link, RuleRecord


def item_names(ir: RuleIR | None) -> Sequence[str]:
    def names(rule: RuleIR) -> list[str]:
        return [*dict.fromkeys(node.name for node in walk(rule.equipment) if isinstance(node, Item))]

    return noted(ir, "items", partial(names, ir)) if ir else ()


class ItemIndex:
    """What one datasheet can be equipped with: its weapons, and the wargear that is an ability."""

    def __init__(self, sheet: DatasheetRecord, rules: Sequence[RuleRecord]) -> None:
        self._weapons_known = sheet.weapons is not None
        weapons = [Link(name=weapon.name, id=weapon.id) for weapon in sheet.weapons or ()]
        abilities = [Link(name=r.name, id=r.id) for r in rules if r.kind == "ability" and r.name]
        # An ability can share the name of the weapon that it explains.
        self._by_name = _index(abilities, name_key) | _index(weapons, name_key)
        self._by_singular = _index(abilities, singular_key) | _index(weapons, singular_key)
        self._weapons = weapons
        self._texts = [w.text for rule in rules if rule.kind in EQUIPMENT_KINDS for w in rule.wordings]

    def links(self, ir: RuleIR | None, findings: Findings, place: Place) -> tuple[Link, ...]:
        """A link to each profile of each item that the rule names."""
        if not (names := item_names(ir)):
            return ()
        return tuple(dict.fromkeys(link for name in names for link in self._find(name, findings, place)))

    def _find(self, name: str, findings: Findings, place: Place) -> list[Link]:
        # The exact name comes first, because a table can list both a talon and talons.
        if found := self._by_name.get(name_key(name)) or self._by_singular.get(singular_key(name)):
            return found
        if near := near_key(singular_key(name), self._by_singular) or self._renamed(name):
            found = self._by_singular[near]
            findings.warn("near_name", f"{name!r} is taken to mean {found[0].name}", place)
            return found
        if self._weapons_known:
            findings.inform("unlinked_item", f"{name!r} is no weapon or ability of the datasheet", place)
        return [Link(name=name, id=None)]

    def _renamed(self, name: str) -> str | None:
        """A weapon that no text names must be there under another name, if one is much like its own."""
        named = singular_key(" ".join(self._texts))
        left_over = {weapon.name for weapon in self._weapons if singular_key(weapon.name) not in named}
        closest = closest_name(name, left_over)
        return closest and singular_key(closest)


def _index(links: list[Link], key: Callable[[str], str]) -> dict[str, list[Link]]:
    return grouped(links, lambda link: key(link.name))

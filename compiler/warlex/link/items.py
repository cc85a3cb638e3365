"""From the items that options, loadouts and compositions name to the datasheet's own weapons."""

from collections.abc import Callable, Iterable

from warlex.link.findings import Findings
from warlex.link.source_records import grouped
from warlex.link.spelling import name_key, near_key, singular_key
from warlex.model.base import Place
from warlex.model.ir import Item, RuleIR, walk
from warlex.model.records import DatasheetRecord, Link, RuleRecord


class ItemIndex:
    """What one datasheet can be equipped with: its weapons, and the wargear that is an ability."""

    def __init__(self, sheet: DatasheetRecord, rules: Iterable[RuleRecord]) -> None:
        self._weapons_known = sheet.weapons is not None
        weapons = [Link(name=weapon.name, id=weapon.id) for weapon in sheet.weapons or ()]
        abilities = [Link(name=r.name, id=r.id) for r in rules if r.kind == "ability" and r.name]
        # An ability can share the name of the weapon that it explains.
        self._by_name = _index(abilities, name_key) | _index(weapons, name_key)
        self._by_singular = _index(abilities, singular_key) | _index(weapons, singular_key)

    def links(self, ir: RuleIR | None, findings: Findings, place: Place) -> tuple[Link, ...]:
        """A link to each profile of each item that the rule names."""
        names = dict.fromkeys(node.name for node in walk(ir and ir.equipment) if isinstance(node, Item))
        return tuple(dict.fromkeys(link for name in names for link in self._find(name, findings, place)))

    def _find(self, name: str, findings: Findings, place: Place) -> list[Link]:
        # The exact name comes first, because a table can list both a talon and talons.
        if found := self._by_name.get(name_key(name)) or self._by_singular.get(singular_key(name)):
            return found
        if near := near_key(singular_key(name), self._by_singular):
            found = self._by_singular[near]
            findings.warn("near_name", f"{name!r} is taken to mean {found[0].name}", place)
            return found
        if self._weapons_known:
            findings.inform("unlinked_item", f"{name!r} is no weapon or ability of the datasheet", place)
        return [Link(name=name, id=None)]


def _index(links: list[Link], key: Callable[[str], str]) -> dict[str, list[Link]]:
    return grouped(links, lambda link: key(link.name))

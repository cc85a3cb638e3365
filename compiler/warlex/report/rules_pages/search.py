"""What the search box looks in. It is a script, since a page opened from a file cannot fetch JSON."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic_core import to_json

from warlex.diff.describe import kind_title
from warlex.diff.profiles import weapon_title
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord, WeaponRecord
from warlex.report.rules_pages.addresses import anchor
from warlex.report.rules_pages.contents import Faction
from warlex.report.wording import snapshot_title, sort_title
from warlex.store import Snapshot
from warlex.text.normalise import without_controls

# Their text only repeats the names of a unit's models and weapons.
_NOT_SEARCHED = ("composition", "loadout", "wargear_option")


class _Entry(NamedTuple):
    """The first entry of a page is the page itself, and has no anchor."""

    name: str
    kind: str
    anchor: str
    text: str


def search_script(snapshot: Snapshot, factions: Iterable[str]) -> str:
    """`factions` are what `search_entries` gave."""
    about = _compact({"folder": snapshot.edition, "title": snapshot_title(snapshot).partition(",")[0]})
    return f'searchIndexes.push({about[:-1]},"pages":[{",".join(factions)}]}});\n'


def search_entries(faction: Faction) -> str:
    """Its pages, as items of a JSON list."""
    return _compact([(page, faction.name, entries) for page, entries in _pages(faction)])[1:-1]


def _compact(value: object) -> str:
    return without_controls(to_json(value).decode())


def _pages(faction: Faction) -> Iterator[tuple[str, list[_Entry]]]:
    yield faction.page, [_Entry(faction.name, "faction", "", ""), *_rules(faction.rules, faction)]
    if faction.faqs:
        yield faction.faq_page, [_Entry("FAQ and errata", "", "", ""), *_rules(faction.faqs, faction)]
    for sheet in faction.datasheets:
        terms = [*map(str, sheet.core_abilities or ()), *(k.keyword for k in sheet.keywords or ())]
        kind = "Legends datasheet" if sheet.legends else "datasheet"
        entries = [_Entry(_title(sheet), kind, "", ", ".join(dict.fromkeys(terms)))]
        entries += (*_weapons(sheet.weapons or (), sheet.id), *_rules(faction.rules_of(sheet), faction))
        yield faction.address(sheet.id), entries
    for detachment in faction.detachments:
        entries = [_Entry(_title(detachment), "detachment", "", "")]
        yield faction.address(detachment.id), [*entries, *_rules(faction.rules_of(detachment), faction)]


def _title(owner: DatasheetRecord | DetachmentRecord) -> str:
    """A chapter can have its own datasheet of a common name."""
    return f"{owner.name} ({owner.subfaction})" if owner.subfaction else owner.name


def _rules(rules: Iterable[RuleRecord], faction: Faction) -> Iterator[_Entry]:
    for rule in rules:
        if rule.kind not in _NOT_SEARCHED:
            kind, text = kind_title(rule.kind), rule.wordings[0].text
            yield _Entry(rule.name or rule.about or "", kind, anchor(rule.id, rule.owner_id), text)
        yield from _terms(rule, faction)
        yield from _weapons(rule.weapons, rule.owner_id)


def _terms(rule: RuleRecord, faction: Faction) -> Iterator[_Entry]:
    """A term that has its rule's name is found as that rule. One with no users has no place but its rule."""
    for term in rule.terms:
        if (title := term.title_in(rule.name, rule.wordings[0].text)) != rule.name:
            place = anchor(term.id if faction.users(term) else rule.id, rule.owner_id)
            yield _Entry(title, f"{sort_title(term.sort)} in {rule.name or kind_title(rule.kind)}", place, "")


def _weapons(profiles: Iterable[WeaponRecord], owner_id: str | None) -> Iterator[_Entry]:
    for weapon in profiles:
        abilities = ", ".join(map(str, weapon.abilities))
        yield _Entry(weapon_title(weapon), f"{weapon.kind} weapon", anchor(weapon.id, owner_id), abilities)

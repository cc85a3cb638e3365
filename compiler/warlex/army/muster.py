"""A list with its names looked up: what pricing and the checks work on."""

import re
from collections import Counter
from dataclasses import dataclass, field

from warlex.army.catalogue import Catalogue, look_up, untagged
from warlex.army.contents import Contents, ContentsReader
from warlex.army.equipment.armoury import Armoury
from warlex.army.equipment.defaults import Models, Wargear
from warlex.army.findings import Findings
from warlex.army.formats.written import Entry, Line, WrittenList, WrittenUnit
from warlex.army.header import Header, read_header
from warlex.army.names import stem
from warlex.model.factions import FACTIONS, chapter_name, faction_name
from warlex.store import Datasheet, Rule, Snapshot

# "Char2: Forge Marshal" in a header, and "Ember Guard[2]" for the second unit of a name.
_REFERENCE = re.compile(
    r"(?i)(?:[a-z]{2,12}\d{1,2}: ?)?(?:\d{1,3}x )?(?P<name>.+?)(?: ?\[(?P<copy>\d{1,2})\])?"
)
_HEADER_ENHANCEMENT = re.compile(r"(?i)(?P<name>.+?) ?\(on (?P<unit>.+)\)")


@dataclass(eq=False)
class Unit:
    written: WrittenUnit
    sheet: Datasheet | None
    armoury: Armoury | None
    contents: Contents
    findings: Findings
    # These are filled in by the later steps.
    models: list[Models] = field(default_factory=list)
    size: int | None = None
    wargear_checked: bool = False
    points: int | None = None
    bodyguard: "Unit | None" = None

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else self.written.name

    @property
    def chapter(self) -> str | None:
        return self.sheet.subfaction or chapter_name(_faction_keywords(self.sheet)) if self.sheet else None

    @property
    def wargear(self) -> Wargear:
        total: Wargear = Counter()
        for models in self.models:
            total.update({gear: count * models.count for gear, count in models.wargear.items()})
        return total

    @property
    def enhancements(self) -> list[Rule]:
        return [each.rule for each in self.contents.enhancements if each.rule]


@dataclass
class Muster:
    written: WrittenList
    catalogue: Catalogue
    header: Header
    units: list[Unit]
    findings: Findings
    battle_size: str | None = None

    @property
    def snapshot(self) -> Snapshot:
        return self.catalogue.snapshot

    @property
    def warlords(self) -> list[Unit]:
        return [unit for unit in self.units if unit.contents.warlord]

    def is_allied(self, unit: Unit) -> bool:
        return unit.sheet is not None and self.header.faction not in (None, unit.sheet.faction)

    def is_native(self, unit: Unit) -> bool:
        """Whether it has the army's faction keyword. Sources add that to their copies of allies, too."""
        if unit.sheet is None or self.header.faction is None or self.is_allied(unit):
            return False
        keywords = _faction_keywords(unit.sheet)
        factions = {found for keyword in keywords if (found := self.catalogue.faction(keyword))}
        # A faction that is not in the table of names can have any keyword.
        is_unlisted = self.header.faction.name not in FACTIONS
        return factions == {self.header.faction} or not keywords or is_unlisted

    def attached_to(self, bodyguard: Unit) -> list[Unit]:
        return [unit for unit in self.units if unit.bodyguard is bodyguard]


def muster(written: WrittenList, snapshot: Snapshot) -> Muster:
    catalogue, findings = Catalogue(snapshot), Findings()
    for line in written.unread:
        findings.doubt("line", f"‘{line.text}’ is not understood", line=line.number)
    header = read_header(written, catalogue, findings)
    armouries: dict[str, Armoury] = {}
    units = []
    for each in written.units:
        sheet = _datasheet(each, header, catalogue, findings.about(each.name, each.line))
        about = findings.about(sheet.name if sheet else each.name, each.line)
        if sheet and sheet.id not in armouries:
            armouries[sheet.id] = Armoury(sheet)
        armoury = armouries[sheet.id] if sheet else None
        contents = ContentsReader(armoury, header, catalogue, about).read(each.entries)
        units.append(Unit(each, sheet, armoury, contents, about))
    army = Muster(written, catalogue, header, units, findings)
    _follow_header(army)
    _attach(army)
    return army


def _faction_keywords(sheet: Datasheet) -> list[str]:
    return [each.keyword for each in sheet.keywords or () if each.is_faction and not each.only_in]


def _datasheet(
    unit: WrittenUnit, header: Header, catalogue: Catalogue, findings: Findings
) -> Datasheet | None:
    def rank(sheet: Datasheet) -> tuple[bool, ...]:
        keywords = _faction_keywords(sheet)
        chapter = sheet.subfaction or chapter_name(keywords)
        return (
            sheet.faction is header.faction,
            chapter == header.chapter,
            chapter is None,
            bool(sheet.legends) == ("legend" in unit.name.lower()),
            # Not another faction's copy of it.
            all(faction_name(keyword) == sheet.faction.name for keyword in keywords),
            any(price.points == unit.points for price in sheet.prices or ()),
        )

    sheet = look_up(catalogue.datasheets, unit.name, rank, findings, unit.line)
    if sheet is None:
        findings.doubt("name", "the snapshot has no datasheet of this name")
    return sheet


def _named(army: Muster, reference: Line) -> list[Unit]:
    """The units that a reference can mean. Its label can be wrong, so only the name counts."""
    found = _REFERENCE.fullmatch(reference.text)
    name = stem(untagged(found["name"] if found else reference.text))
    units = [u for u in army.units if name in (stem(untagged(u.written.name)), stem(u.name))]
    units = units or [u for u in army.units if u.armoury and u.armoury.model_named(name)]
    if not units:
        army.findings.doubt("line", f"the list has no unit ‘{reference.text}’", line=reference.number)
    copy = int(found["copy"] or 0) if found else 0
    return units[copy - 1 : copy] if 0 < copy <= len(units) else units


def _follow_header(army: Muster) -> None:
    """The body is trusted, and the header only fills in what it leaves out."""
    if army.written.warlord and not army.warlords:
        for unit in _named(army, army.written.warlord)[:1]:
            unit.contents.warlord = True
    if any(unit.contents.enhancements for unit in army.units):
        return
    for line in army.written.enhancements:
        if not (found := _HEADER_ENHANCEMENT.fullmatch(line.text)):
            army.findings.doubt("line", f"no unit is given ‘{line.text}’", line=line.number)
            continue
        bearers = _named(army, Line(found["unit"], line.number))
        # Of several units with one name, the dearest is likely to have it.
        for unit in sorted(bearers, key=lambda u: (len(u.contents.enhancements), -(u.written.points or 0)))[
            :1
        ]:
            reader = ContentsReader(unit.armoury, army.header, army.catalogue, unit.findings)
            reader.add_enhancement(Entry(found["name"], line=line.number))
            unit.contents.enhancements += reader.contents.enhancements


def _attach(army: Muster) -> None:
    for group in dict.fromkeys(unit.written.group for unit in army.units if unit.written.group):
        members = [unit for unit in army.units if unit.written.group == group]
        # Where a heading is lost, the units after an attached one have no role.
        members = [unit for unit in members if unit.written.role] or members
        guards = [unit for unit in members if unit.written.role == "bodyguard"]
        if len(guards) == 1:
            for unit in members:
                unit.bodyguard = None if unit is guards[0] else guards[0]
        else:
            members[0].findings.doubt("leader", "its attached unit does not show one bodyguard")
    _attach_by_name(army)


def _attach_by_name(army: Muster) -> None:
    """Each attachment can be stated at both ends, and several units can have one name."""
    for guard in army.units:
        for reference in guard.written.led_by:
            free = [unit for unit in _named(army, reference) if unit.bodyguard is None and unit is not guard]
            agreeing = [u for u in free if u.written.leading and guard in _named(army, u.written.leading)]
            for leader in (agreeing or free)[:1]:
                leader.bodyguard = guard
    for leader in army.units:
        if leader.written.leading and leader.bodyguard is None:
            guards = [unit for unit in _named(army, leader.written.leading) if unit is not leader]
            leader.bodyguard = min(guards, key=lambda guard: len(army.attached_to(guard)), default=None)

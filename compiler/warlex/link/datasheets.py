"""Groups the source records that show one datasheet, gives it an id and merges them."""

from dataclasses import dataclass, field

from warlex.link.findings import Findings
from warlex.link.ids import Ids, id_root, id_under
from warlex.link.keywords import merge_core_abilities, merge_keywords, other_core_abilities
from warlex.link.models import merge_models
from warlex.link.prices import merge_prices
from warlex.link.source_records import (
    Origin,
    SourceRecord,
    cluster,
    external_ids,
    first,
    grouped,
    parts,
    places,
)
from warlex.link.spelling import name_key, singular_key
from warlex.link.wargear import find_unknown_weapons
from warlex.link.weapons import merge_weapons
from warlex.model.base import RuleKind
from warlex.model.factions import CHAPTERS, faction_name
from warlex.model.raw import RawDatasheet, RawModel, RawRule
from warlex.model.records import DatasheetRecord
from warlex.text.diagnostics import Diagnostic
from warlex.text.normalise import normalise

_CHAPTERS = {name_key(chapter): chapter for chapter in CHAPTERS}
_FOOTNOTE = "Invulnerable Save Footnote"


@dataclass(frozen=True)
class Datasheet:
    """A merged datasheet whose lists of other records are still to be linked."""

    record: DatasheetRecord
    source_records: list[SourceRecord[RawDatasheet]]
    rules: list[SourceRecord[RawRule]]
    findings: Findings


def merge_datasheets(
    source_records: list[SourceRecord[RawDatasheet]], ids: Ids, diagnostics: list[Diagnostic]
) -> list[Datasheet]:
    named = grouped(source_records, lambda s: (s.raw.mode, name_key(s.raw.faction), name_key(s.raw.name)))
    all_weapons = {singular_key(weapon.name) for s in source_records for weapon in s.raw.weapons or ()}
    datasheets = []
    for same_name in named.values():
        # No two records of one source are one datasheet, however alike.
        versions = sorted(cluster(same_name, id, _similarity), key=_stable_order)
        for version in versions:
            raw, subfaction = version[0].raw, _subfaction(version)
            # Only a clash puts Legends in the id, so that a unit keeps its id when it retires.
            clashes = any(_subfaction(other) == subfaction and not _legends(other) for other in versions)
            name = f"{raw.name} legends" if _legends(version) and clashes else raw.name
            record_id = ids.take(id_under(id_root(raw.mode, raw.faction), subfaction, name))
            datasheets.append(_merge(version, ids, all_weapons, Findings(diagnostics, record_id, raw.name)))
    return sorted(datasheets, key=lambda datasheet: datasheet.record.id)


def _own_subfaction(raw: RawDatasheet) -> str | None:
    """Every format gives a chapter's datasheet its keyword, whether or not it names the chapter."""
    keywords = (name_key(k.keyword) for k in raw.keywords or () if k.is_faction and not k.only_in)
    chapters = {_CHAPTERS[key] for key in keywords if key in _CHAPTERS}
    if len(chapters) == 1 and faction_name(chapter := chapters.pop()) == raw.faction:
        return chapter
    return raw.subfaction


def _subfaction(version: list[SourceRecord[RawDatasheet]]) -> str | None:
    return first(_own_subfaction(source_record.raw) for source_record in version)


def _legends(version: list[SourceRecord[RawDatasheet]]) -> bool | None:
    return first(source_record.raw.legends for source_record in version)


def _weapon_names(raw: RawDatasheet) -> set[str]:
    return {name_key(weapon.name) for weapon in raw.weapons or ()}


def _stable_order(version: list[SourceRecord[RawDatasheet]]) -> tuple[str, list[str], str]:
    raw = version[0].raw
    return raw.book or "", sorted(_weapon_names(raw)), raw.external_id or ""


def _similarity(one: RawDatasheet, other: RawDatasheet) -> float | None:
    if None not in (one.legends, other.legends) and one.legends != other.legends:
        return None
    same_subfaction = _own_subfaction(one) == _own_subfaction(other)
    if not same_subfaction and all(_says_subfaction(raw) for raw in (one, other)):
        return None
    weapons_apart = len(_weapon_names(one) ^ _weapon_names(other))
    return same_subfaction + (not one.legends) / 2 - weapons_apart


def _says_subfaction(raw: RawDatasheet) -> bool:
    return raw.subfaction is not None or any(keyword.is_faction for keyword in raw.keywords or ())


@dataclass
class _Footnotes:
    """Adds the footnotes of a datasheet's invulnerable saves to its rules."""

    datasheet_id: str
    rules: list[SourceRecord[RawRule]]
    _names: dict[Origin, dict[str, str]] = field(default_factory=dict)

    def keep(self, note: str, model: SourceRecord[RawModel]) -> str:
        names = self._names.setdefault(model.origin, {})
        name = names.setdefault(note, f"{_FOOTNOTE} {len(names) + 1}" if names else _FOOTNOTE)
        footnote = RawRule(kind="ability", name=name, text=normalise(note), place=model.raw.place)
        self.rules.append(SourceRecord(footnote, model.origin))
        return id_under(self.datasheet_id, "ability", name)


def _merge(
    version: list[SourceRecord[RawDatasheet]], ids: Ids, all_weapons: set[str], findings: Findings
) -> Datasheet:
    raws = [source_record.raw for source_record in version]
    rules = parts(version, lambda raw: (*raw.rules, *other_core_abilities(raw, findings))) or []
    for raw in raws:
        findings.attach(raw.diagnostics, raw.place)

    keep_footnote = _Footnotes(findings.record_id, rules).keep
    models = parts(version, lambda raw: raw.models)
    rows = parts(version, lambda raw: raw.weapons)
    weapons = None if rows is None else merge_weapons(rows, ids, findings)
    prices = parts(version, lambda raw: raw.prices)
    keywords = parts(version, lambda raw: raw.keywords)
    record = DatasheetRecord(
        id=findings.record_id,
        faction=raws[0].faction,
        subfaction=_subfaction(version),
        name=raws[0].name,
        mode=raws[0].mode,
        legends=_legends(version),
        role=first(raw.role for raw in raws),
        book=first(raw.book for raw in raws),
        flavour=first(raw.flavour for raw in raws),
        models=None if models is None else merge_models(models, raws[0].name, findings, keep_footnote),
        weapons=weapons,
        unknown_weapons=find_unknown_weapons(raws, weapons or (), all_weapons, findings),
        prices=None if prices is None else merge_prices(prices, findings),
        keywords=None if keywords is None else merge_keywords(keywords, findings),
        core_abilities=merge_core_abilities(raws, findings),
        army_rules=None,
        unknown_rules=_unknown_rules(raws),
        external_ids=external_ids(raw.external_id for raw in raws),
        provenance=places(version),
    )
    return Datasheet(record, version, rules, findings)


def _unknown_rules(raws: list[RawDatasheet]) -> tuple[RuleKind, ...]:
    return tuple(sorted(set(raws[0].unknown_rules).intersection(*(raw.unknown_rules for raw in raws))))

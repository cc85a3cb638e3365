"""Detachments: those that sources describe, and those that only their rules name."""

from warlex.link.findings import Findings, listed
from warlex.link.ids import Ids, id_root, id_under
from warlex.link.prices import read_cost
from warlex.link.source_records import SourceRecord, external_ids, first, grouped, places
from warlex.link.spelling import name_key
from warlex.model.base import Mode
from warlex.model.raw import RawDetachment, RawRule
from warlex.model.records import DetachmentRecord
from warlex.text.diagnostics import Diagnostic

DetachmentKey = tuple[Mode, str, str]


def detachment_key(mode: Mode, faction: str | None, name: str | None) -> DetachmentKey:
    return mode, name_key(faction or ""), name_key(name or "")


def merge_detachments(
    described: list[SourceRecord[RawDetachment]],
    rules: list[SourceRecord[RawRule]],
    ids: Ids,
    diagnostics: list[Diagnostic],
) -> dict[DetachmentKey, DetachmentRecord]:
    named = grouped(described, lambda s: detachment_key(s.raw.mode, s.raw.faction, s.raw.name))
    for source_record in rules:
        rule = source_record.raw
        key = detachment_key(rule.mode, rule.faction, rule.detachment)
        if rule.faction and rule.detachment and key not in named:
            raw = RawDetachment(name=rule.detachment, faction=rule.faction, mode=rule.mode, place=rule.place)
            named[key] = [SourceRecord(raw, source_record.origin)]
    detachments = {}
    for key, source_records in sorted(named.items(), key=lambda pair: pair[0]):
        raw = source_records[0].raw
        record_id = ids.take(id_under(id_root(raw.mode, raw.faction), "detachment", raw.name))
        detachments[key] = _merge(source_records, Findings(diagnostics, record_id, raw.name))
    return detachments


def _merge(source_records: list[SourceRecord[RawDetachment]], findings: Findings) -> DetachmentRecord:
    raws = [source_record.raw for source_record in source_records]
    points = [(read_cost("its cost", raw.detachment_points, findings, raw.place), raw.place) for raw in raws]
    dispositions = findings.pick(
        "force dispositions",
        [(raw.force_dispositions or None, raw.place) for raw in raws],
        key=lambda names: frozenset(map(name_key, names)),
        show=listed,
    )
    return DetachmentRecord(
        id=findings.record_id,
        faction=raws[0].faction,
        subfaction=first(raw.subfaction for raw in raws),
        name=raws[0].name,
        mode=raws[0].mode,
        detachment_points=findings.pick("detachment points", points),
        chapter_points=_chapter_points(raws, findings),
        force_dispositions=dispositions or (),
        flavour=first(raw.flavour for raw in raws),
        external_ids=external_ids(raw.external_id for raw in raws),
        provenance=places(source_records),
    )


def _chapter_points(raws: list[RawDetachment], findings: Findings) -> dict[str, int]:
    rows = [(chapter, cell, raw.place) for raw in raws for chapter, cell in raw.chapter_points]
    costs = {}
    for chapter, stated in sorted(grouped(rows, lambda row: row[0]).items(), key=lambda pair: pair[0]):
        field = f"its cost for {chapter}"
        values = [(read_cost(field, cell, findings, place), place) for _, cell, place in stated]
        if (cost := findings.pick(field, values)) is not None:
            costs[chapter] = cost
    return costs

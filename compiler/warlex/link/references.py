"""From the names in a datasheet's lists to the records that they mean."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from warlex.link.datasheets import Datasheet
from warlex.link.findings import listed
from warlex.link.rules import Rule
from warlex.link.source_records import Origin
from warlex.link.spelling import name_key, near_key, singular_key
from warlex.model.base import Holding, Mode
from warlex.model.raw import RawReference
from warlex.model.records import DatasheetRecord, Link
from warlex.rules import split_name

# Each list of a datasheet, and the kind of record that it names.
_LISTS = {
    "army_rules": "army_rule",
    "leads": "datasheet",
    "supports": "datasheet",
    "led_by": "datasheet",
    "stratagems": "stratagem",
    "enhancements": "enhancement",
    "detachment_rules": "detachment_rule",
}
# Any army can field these beside its own; its other rules are all of its faction, or core.
_SHARED_KINDS = ("datasheet", "army_rule")
# Leaders' lists sometimes leave this last word off a unit's name.
_UNIT_WORDS = ("squad", "team", "mob", "pack")

# A link after the keys that order it: its name's and its id.
_Ranked = tuple[str, str, Link]


@dataclass(frozen=True)
class _Target:
    id: str
    name: str
    mode: Mode
    faction: str | None
    detachment: str | None = None
    subfaction: str | None = None
    legends: bool = False


class References:
    """Links the lists of one snapshot's datasheets."""

    def __init__(self, datasheets: list[Datasheet], rules: list[Rule], holdings: Iterable[Holding]) -> None:
        self._whole = {(held.mode, held.faction) for held in holdings if held.what == "datasheet"}
        self._by_name: dict[str, dict[str, list[_Target]]] = defaultdict(lambda: defaultdict(list))
        # A source's own ids mean something only within that source.
        self._by_external_id: dict[tuple[Origin, str, str | None], list[_Target]] = defaultdict(list)
        # A whole game repeats a few thousand links a hundred thousand times.
        self._links: dict[Hashable, Link] = {}
        # By identity, the references that mean the same on any datasheet.
        self._sure: dict[tuple[Origin, str], dict[int, _Ranked]] = defaultdict(dict)
        for datasheet in datasheets:
            s = datasheet.record
            target = _Target(s.id, s.name, s.mode, s.faction, None, s.subfaction, bool(s.legends))
            self._add(
                "datasheet",
                target,
                {(seen.origin, seen.raw.external_id) for seen in datasheet.source_records},
            )
        for rule in rules:
            r = rule.record
            if r.name and r.kind in _LISTS.values():
                ids = {(seen.origin, seen.raw.external_id) for version in rule.versions for seen in version}
                self._add(r.kind, _Target(r.id, r.name, r.mode, r.faction, r.owner), ids)

    def _add(self, kind: str, target: _Target, external_ids: set[tuple[Origin, str | None]]) -> None:
        self._by_name[kind][singular_key(target.name)].append(target)
        for origin, external_id in external_ids:
            if external_id:
                self._by_external_id[origin, kind, external_id].append(target)

    def link(self, datasheet: Datasheet) -> DatasheetRecord:
        """The datasheet with its lists: all that any source lists, in order of name."""
        return datasheet.record.model_copy(update={field: self._list(datasheet, field) for field in _LISTS})

    def _list(self, datasheet: Datasheet, field: str) -> tuple[Link, ...] | None:
        stated = [
            (s.origin, refs) for s in datasheet.source_records if (refs := getattr(s.raw, field)) is not None
        ]
        if not stated:
            return None
        found: dict[str, _Ranked] = {}
        kind = _LISTS[field]
        for origin, references in stated:
            sure = self._sure[origin, kind]
            for reference in references:
                ranked = sure.get(id(reference)) or self._link(reference, kind, origin, datasheet)
                found.setdefault(ranked[1] or ranked[0], ranked)
        links = tuple([link for _, _, link in sorted(found.values())])
        if missing := [link.name for link in links if link.id is None]:
            message = (
                f"the snapshot has no record, or several, for {listed(missing)} ({field.replace('_', ' ')})"
            )
            datasheet.findings.inform("unlinked_name", message, datasheet.record.provenance[0])
        return links

    def _link(self, reference: RawReference, kind: str, origin: Origin, datasheet: Datasheet) -> _Ranked:
        candidates = self._by_external_id.get((origin, kind, reference.external_id))
        is_sure = candidates is not None and len(candidates) == 1
        if not candidates or not is_sure:
            candidates = _narrow(
                candidates or self._named(reference, kind, datasheet), reference, datasheet.record
            )
        name, target = (
            (candidates[0].name, candidates[0].id) if len(candidates) == 1 else (reference.name, None)
        )
        key = name, target, reference.only_in, reference.not_in, reference.with_keyword
        if key not in self._links:
            self._links[key] = Link(
                name=name,
                id=target,
                only_in=reference.only_in,
                not_in=reference.not_in,
                with_keyword=reference.with_keyword,
            )
        ranked = name_key(name), target or "", self._links[key]
        if is_sure:
            self._sure[origin, kind][id(reference)] = ranked
        return ranked

    def _named(self, reference: RawReference, kind: str, datasheet: Datasheet) -> list[_Target]:
        sheet, known = datasheet.record, self._by_name[kind]
        key = singular_key(reference.name if kind == "datasheet" else split_name(reference.name)[0])
        if kind == "datasheet" and key not in known and (found := self._with_unit_word(reference, sheet)):
            message = f"{reference.name!r} is taken to mean {found[0].name}"
            datasheet.findings.inform("shortened_name", message, reference.place)
            return found
        # Where the snapshot holds a faction in part, a near name may well be another unit that it lacks.
        if key not in known and (sheet.mode, sheet.faction) in self._whole and (near := near_key(key, known)):
            found = [target for target in known[near] if target.faction == sheet.faction]
            if found:
                message = f"{reference.name!r} is taken to mean {found[0].name}"
                datasheet.findings.warn("near_name", message, reference.place)
            return found
        return [
            target
            for target in known.get(key, ())
            if (kind in _SHARED_KINDS or target.faction in (sheet.faction, None))
            and target.mode == (reference.mode or (sheet.mode if kind == "datasheet" else target.mode))
            and _may_be_in(target, reference.detachment)
        ]

    def _with_unit_word(self, reference: RawReference, sheet: DatasheetRecord) -> list[_Target]:
        """The faction's datasheets whose name is the reference and a word such as "Squad"."""
        keys = (singular_key(f"{reference.name} {word}") for word in _UNIT_WORDS)
        return [
            target
            for key in keys
            for target in self._by_name["datasheet"].get(key, ())
            if (target.faction, target.mode) == (sheet.faction, reference.mode or sheet.mode)
        ]


def _may_be_in(target: _Target, detachment: str | None) -> bool:
    return not (detachment and target.detachment) or name_key(detachment) == name_key(target.detachment)


def _narrow(candidates: list[_Target], reference: RawReference, sheet: DatasheetRecord) -> list[_Target]:
    """Keep the candidates that are nearest to the datasheet, by one measure after another."""
    measures: tuple[Callable[[_Target], bool], ...] = (
        lambda target: bool(target.detachment) == bool(reference.detachment),
        lambda target: target.faction == sheet.faction,
        lambda target: target.faction is None,
        lambda target: target.mode == sheet.mode,
        lambda target: name_key(target.name) == name_key(reference.name),
        lambda target: target.subfaction == sheet.subfaction,
        lambda target: target.subfaction is None,
        lambda target: target.legends == bool(sheet.legends),
    )
    for measure in measures:
        if len(candidates) > 1:
            candidates = list(filter(measure, candidates)) or candidates
    return candidates

"""Every pair of a leader and a unit that it can join, whichever datasheet or rule states it."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache
from typing import Literal

from warlex.model import ir
from warlex.model.base import Record
from warlex.model.ir.as_json import ir_to_json
from warlex.model.records import DatasheetRecord, Link, SnapshotRecord
from warlex.store.eligibility.fit import Candidate, fits
from warlex.text.normalise import fold

Relation = Literal["leads", "supports"]


class LeaderPair(Record):
    """An id is None where the snapshot lacks that datasheet. `rule_id` is the rule that adds the pair."""

    leader: str
    leader_id: str | None
    relation: Relation | None
    unit: str
    unit_id: str | None
    only_in: tuple[str, ...] = ()
    not_in: tuple[str, ...] = ()
    with_keyword: str | None = None
    rule_id: str | None = None


def attachments(snapshot: SnapshotRecord) -> list[LeaderPair]:
    sheets = {sheet.id: sheet for sheet in snapshot.datasheets}
    stated = [*_of_leaders(snapshot), *_of_units(snapshot, sheets)]
    found: dict[tuple[str, str], LeaderPair] = {}
    for each in (*stated, *_of_abilities(snapshot, sheets, stated)):
        found.setdefault((each.leader_id or fold(each.leader), each.unit_id or fold(each.unit)), each)
    return list(found.values())


def _of_leaders(snapshot: SnapshotRecord) -> Iterator[LeaderPair]:
    keywords = {sheet.id: {fold(k.keyword) for k in sheet.keywords or ()} for sheet in snapshot.datasheets}
    known = set[str]().union(*keywords.values())
    for leader in snapshot.datasheets:
        lists: dict[Relation, tuple[Link, ...] | None] = {"leads": leader.leads, "supports": leader.supports}
        for relation, links in lists.items():
            for link in links or ():
                # An entry can be several keywords in place of a datasheet's name.
                wanted = set() if link.id else set(_keywords_in(fold(link.name).split(), known))
                units: list[tuple[str, str | None]] = [
                    (unit.name, unit.id)
                    for unit in (snapshot.datasheets if len(wanted) > 1 else ())
                    if unit.mode == leader.mode and wanted <= keywords[unit.id]
                ]
                for unit in units or [(link.name, link.id)]:
                    yield _pair((leader.name, leader.id), relation, unit, link)


def _keywords_in(words: list[str], known: Set[str]) -> list[str]:
    """The keywords that the words are made of, or none if any word is left over."""
    for end in range(len(words), 0, -1):
        if (first := " ".join(words[:end])) in known:
            if end == len(words):
                return [first]
            if rest := _keywords_in(words[end:], known):
                return [first, *rest]
    return []


def _of_units(snapshot: SnapshotRecord, sheets: dict[str, DatasheetRecord]) -> Iterator[LeaderPair]:
    """A unit's own list does not tell leading from supporting, which only 11th edition has."""
    for unit in snapshot.datasheets:
        for link in unit.led_by or ():
            abilities = {each.name for each in (sheets[link.id].core_abilities or () if link.id else ())}
            relation: Relation | None = "supports" if "support" in abilities else None
            if snapshot.edition == "10e" or "leader" in abilities:
                relation = "leads"
            yield _pair((link.name, link.id), relation, (unit.name, unit.id), link)


def _pair(
    leader: tuple[str, str | None], relation: Relation | None, unit: tuple[str, str | None], limits: Link
) -> LeaderPair:
    return LeaderPair(
        leader=leader[0],
        leader_id=leader[1],
        relation=relation,
        unit=unit[0],
        unit_id=unit[1],
        only_in=limits.only_in,
        not_in=limits.not_in,
        with_keyword=limits.with_keyword,
    )


def _of_abilities(
    snapshot: SnapshotRecord, sheets: dict[str, DatasheetRecord], stated: list[LeaderPair]
) -> Iterator[LeaderPair]:
    """A unit's ability can let in whoever can be attached to some other unit."""
    candidate = cache(lambda id: Candidate.unit(sheets[id]))
    by_faction = defaultdict(list)
    for each in stated:
        if each.leader_id:
            by_faction[sheets[each.leader_id].faction].append((sheets[each.leader_id], each))
    for rule in snapshot.rules:
        whole, unit = rule.wordings[0].ir, sheets.get(rule.owner_id or "")
        # Looking at the JSON first saves making the nodes of every ability.
        if rule.kind != "ability" or whole is None or unit is None or b"be_attached" not in ir_to_json(whole):
            continue
        for who, usual in _stand_ins(whole):
            pairs = [each for leader, each in by_faction[unit.faction] if _same_army(leader, unit)]
            # Many leaders share a unit, which is judged once.
            units = {
                (id, name): candidate(id) if id else Candidate(unit, frozenset()).gaining([name], True)
                for id, name in {(each.unit_id, each.unit) for each in pairs}
            }
            usual_ones = {key for key, other in units.items() if fits(usual, other, whole)}
            for each in pairs:
                if (each.unit_id, each.unit) in usual_ones and fits(who, candidate(each.leader_id), whole):
                    yield each.model_copy(update={"unit": unit.name, "unit_id": unit.id, "rule_id": rule.id})


def _same_army(leader: DatasheetRecord, unit: DatasheetRecord) -> bool:
    chapters = {leader.subfaction, unit.subfaction} - {None}
    return (leader.faction, leader.mode) == (unit.faction, unit.mode) and len(chapters) < 2


def _stand_ins(rule: ir.RuleIR) -> Iterator[tuple[ir.Selector, object]]:
    """Who can be attached to this unit, and the unit to which they must be able to attach."""
    for effect in rule.effects:
        match effect:
            case ir.While(
                condition=ir.Holds(subject=ir.Selector() as who, predicate=ir.Able(action=able)),
                effects=(ir.Instead(effects=(ir.Act(modality="can", action=allowed),)),),
            ) if _attached_to(allowed) == ir.Role(role="this_unit"):
                yield who, _attached_to(able)


def _attached_to(action: object) -> object:
    match action:
        case ir.Action(verb="be_attached", details=(ir.Involving(preposition="to", thing=unit),)):
            return unit
    return None

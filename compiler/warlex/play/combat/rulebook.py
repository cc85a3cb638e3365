"""Finds the rules that each side brings to an attack: its datasheets' own, and those that the player uses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from warlex.model.base import RuleKind
from warlex.model.records import WeaponRecord
from warlex.modifiers import modifiers_of
from warlex.play.applying.clauses import Clause, Script
from warlex.play.table.situation import HasCompiledText, SettlesConditions
from warlex.play.table.units import Part, Unit
from warlex.store import AmbiguousNameError, Datasheet, Detachment, Rule, UnknownNameError
from warlex.store.lookup import find
from warlex.text.diagnostics import UsageError
from warlex.text.normalise import fold

_OWN_KINDS: tuple[RuleKind, ...] = ("ability", "damaged")
_SHARED_KINDS: tuple[RuleKind, ...] = ("stratagem", "army_rule", "detachment_rule", "enhancement")

_scripts: WeakKeyDictionary[Rule, Script | None] = WeakKeyDictionary()
_weapon_abilities: WeakKeyDictionary[Datasheet, set[str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class HandRule:
    """A rule that the player has written, which goes by its text."""

    name: str


class RuleInPlay(NamedTuple):
    """A rule on one side. It has no clause if none of it can be run."""

    rule: Rule | HandRule
    unit: Unit
    clause: Clause | None


def find_rule(
    name: Rule | str, sheets: Sequence[Datasheet], detachments: Sequence[Detachment] = ()
) -> tuple[Rule, str | None]:
    """The rule, and the option that follows its name. It is sought nearest to the unit first."""
    if isinstance(name, Rule):
        return name, None
    rule, equals, option = name.rpartition("=")
    if equals:
        return _named(rule.strip(), sheets, detachments), fold(option)
    return _named(name, sheets, detachments), None


def _named(name: str, sheets: Sequence[Datasheet], detachments: Sequence[Detachment]) -> Rule:
    snapshot, faction = sheets[0].snapshot, sheets[0].faction

    # An id needs no search.
    with suppress(UnknownNameError):
        if isinstance(entry := snapshot.get(name), Rule):
            return entry

    def pools() -> Iterator[Sequence[Rule]]:
        printed: dict[Rule, None] = {}
        for rule in (rule for sheet in sheets for rule in _printed_on(sheet)):
            printed[_same_army_rule(rule, printed)] = None
        yield list(printed)
        yield [rule for each in detachments for rule in each.rules]
        core = (rule for rule in snapshot.rules_of("stratagem") if rule.faction is None)
        yield [*core, *faction.rules_of(*_SHARED_KINDS)]
        yield faction.rules_of(*_OWN_KINDS)
        yield snapshot.rules_of(*_OWN_KINDS, *_SHARED_KINDS)

    try:
        return find(name, pools(), "rule", snapshot.id)
    except AmbiguousNameError as error:
        # Many detachments print the same stratagem.
        rivals = [find(candidate, pools(), "rule", snapshot.id) for candidate in error.candidates]
        if len({(rule.kind, rule.meaning or rule.text or rule.id) for rule in rivals}) > 1:
            raise
        return rivals[0]


def _printed_on(sheet: Datasheet) -> list[Rule]:
    army_rules = [link.target for link in sheet.army_rules or ()]
    return [*[rule for rule in sheet.rules if rule.kind in _OWN_KINDS], *filter(None, army_rules)]


def rules_in_play(
    unit: Unit,
    sheets: Sequence[Datasheet],
    weapon: WeaponRecord | None,
    used: Sequence[tuple[Rule, str | None]],
    assumed: Sequence[Rule],
    enhancements: Sequence[Rule | None] = (),
    detachments: Sequence[Detachment] = (),
    army: SettlesConditions | None = None,
) -> list[RuleInPlay]:
    """`weapon` is the one that the unit attacks with, if it does. Each part can have an enhancement.

    Naming the army's detachments puts their rules in force, and the army rules that the datasheets list.
    """
    options: dict[Rule, list[str]] = defaultdict(list)
    for rule, option in used:
        options[rule] += [option] if option else []
    places: dict[Rule, list[Part]] = defaultdict(list)
    for sheet, part in zip(sheets, unit.parts, strict=True):
        for rule in _printed_on(sheet):
            if rule in options or _concerns(rule, sheet, weapon):
                same = _same_army_rule(rule, (*options, *places)) if rule.kind == "army_rule" else rule
                places[same].append(part)
    places |= {rule: [part] for rule, part in zip(enhancements, unit.parts, strict=False) if rule}
    of_the_army = [rule for each in detachments for rule in each.detachment_rules]
    held = []
    for rule in dict.fromkeys([*places, *of_the_army, *options]):
        clause, script = None, (army and _script_in(army, rule)) or _script(rule)
        if script and not (script.lines[unit.side] or rule in options):
            # Most rules have nothing to do with an attack.
            clause = Clause(script, rule.kind, unit.side)
        elif script:
            parts = tuple(places[rule]) if rule in places else _bearers(rule, unit, sheets)
            clause = Clause(
                script,
                rule.kind,
                unit.side,
                parts,
                gate=_gate(rule, script, parts or (), in_army=bool(detachments)),
                used=rule in options,
                assumed=rule in assumed,
                options=tuple(options.get(rule, ())),
                of_weapon=_defines(rule, weapon),
            )
        held.append(RuleInPlay(rule, unit, clause))
    return held


def by_hand(unit: Unit, rules: Iterable[HasCompiledText]) -> list[RuleInPlay]:
    """Rules that the player has written, which every model of the unit has and uses."""
    held = []
    for text in (each.compiled for each in rules):
        if text.status != "compiled":
            reason = next((each.reason for each in text.sentences if each.reason), "it is no rule")
            raise UsageError(f"‘{text.text}’ does not compile: {reason}")
        clause = Clause(Script(modifiers_of(text), text.text), "ability", unit.side, unit.parts, used=True)
        held.append(RuleInPlay(HandRule(text.text), unit, clause))
    return held


def _script(rule: Rule) -> Script | None:
    try:
        return _scripts[rule]
    except KeyError:
        flat = rule.flattened
        usable = rule.status == "compiled" or flat.modifiers or any(each.row for each in flat.omissions)
        _scripts[rule] = Script(flat, rule.text) if usable else None
        return _scripts[rule]


def _script_in(army: SettlesConditions | None, rule: Rule) -> Script | None:
    if army is None or not _script(rule) or (text := army.settled(rule)) is None:
        return None
    return Script(modifiers_of(text, rule.kind, rule_id=rule.id, name=rule.name, label=rule.label), rule.text)


def _same_army_rule(rule: Rule, known: Iterable[Rule]) -> Rule:
    """A unit and its leader may list two records of one army rule, which applies once."""
    if rule.kind != "army_rule":
        return rule
    return next((each for each in known if each.kind == rule.kind and each.name == rule.name), rule)


def _bearers(rule: Rule, unit: Unit, sheets: Sequence[Datasheet]) -> tuple[Part, ...] | None:
    """The parts that have a rule that none of their datasheets lists."""
    if rule.kind == "detachment_rule":
        return unit.parts
    if rule.kind == "army_rule":
        return tuple(part for sheet, part in zip(sheets, unit.parts, strict=True) if sheet.army_rules is None)
    return () if rule.kind in _OWN_KINDS else None


def _concerns(rule: Rule, sheet: Datasheet, weapon: WeaponRecord | None) -> bool:
    """The rule of a weapon ability concerns only the weapons that have it."""
    if (names := _weapon_abilities.get(sheet)) is None:
        names = _weapon_abilities[sheet] = {
            fold(a.name) for each in sheet.weapons or () for a in each.abilities
        }
    return fold(rule.name or "") not in names or _defines(rule, weapon)


def _defines(rule: Rule, weapon: WeaponRecord | None) -> bool:
    if not (weapon and weapon.abilities):
        return False
    return fold(rule.name or "") in [fold(each.name) for each in weapon.abilities]


def _gate(rule: Rule, script: Script, parts: tuple[Part, ...], *, in_army: bool) -> str | None:
    """Why a rule that is printed on a datasheet need not be in force."""
    if rule.kind == "army_rule" and not in_army:
        return "it is an army rule, and no --detachment is given"
    if not script.flat.wargear:
        return None
    # Wargear that works only for its bearer has to be on every model.
    carried = (part.carries(rule.name or "", on_every_model=script.is_personal) for part in parts)
    return "not every such model has that wargear" if not any(carried) else None

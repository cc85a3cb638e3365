"""Finds the rules that each side brings to an attack: its datasheets' own, and those that the player uses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from warlex.model import ir
from warlex.model.base import RuleKind
from warlex.model.records import WeaponRecord
from warlex.play.interpreter.clauses import Clause, Script
from warlex.play.table.units import Part, Unit
from warlex.store import AmbiguousNameError, Datasheet, Rule, UnknownNameError
from warlex.store.lookup import find
from warlex.text.normalise import fold

_OWN_KINDS: tuple[RuleKind, ...] = ("ability", "damaged")
_SHARED_KINDS: tuple[RuleKind, ...] = ("stratagem", "army_rule", "detachment_rule", "enhancement")
# The first words of the headings over a datasheet's standing abilities. Any other heads a set to pick from.
_STANDING = ("datasheet", "abilities", "special", "fortification", "faction", "invulnerable")

_scripts: WeakKeyDictionary[Rule, Script] = WeakKeyDictionary()


@dataclass(frozen=True)
class Held:
    """A rule on one side. It has no clause unless it is compiled."""

    rule: Rule
    unit: Unit
    clause: Clause | None


def find_rule(name: Rule | str, sheets: Sequence[Datasheet]) -> tuple[Rule, str | None]:
    """The rule, and the option that follows its name. It is sought nearest to the unit first."""
    if isinstance(name, Rule):
        return name, None
    try:
        return _named(name, sheets), None
    except UnknownNameError:
        rule, equals, option = name.rpartition("=")
        if not equals:
            raise
        return _named(rule.strip(), sheets), fold(option)


def _named(name: str, sheets: Sequence[Datasheet]) -> Rule:
    snapshot, faction = sheets[0].snapshot, sheets[0].faction

    def pools() -> Iterator[Sequence[Rule]]:
        yield [rule for sheet in sheets for rule in _printed_on(sheet)]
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
    army_rules = (link.target for link in sheet.army_rules or ())
    return [*(rule for rule in sheet.rules if rule.kind in _OWN_KINDS), *filter(None, army_rules)]


def held_by(
    unit: Unit,
    sheets: Sequence[Datasheet],
    weapon: WeaponRecord | None,
    used: Sequence[tuple[Rule, str | None]],
    assumed: Sequence[Rule],
    enhancements: Sequence[Rule | None] = (),
) -> list[Held]:
    """`weapon` is the one that the unit attacks with, if it does. Each part can have an enhancement."""
    options: dict[Rule, list[str]] = defaultdict(list)
    for rule, option in used:
        options[rule] += [option] if option else []
    places: dict[Rule, tuple[Part | None, str | None]] = {}
    for sheet, part in zip(sheets, unit.parts, strict=True):
        for rule in _printed_on(sheet):
            if rule in options or _concerns(rule, sheet, weapon):
                places.setdefault(rule, (part, _gate(rule, part)))
    places |= {rule: (part, None) for rule, part in zip(enhancements, unit.parts, strict=False) if rule}
    held = []
    for rule in dict.fromkeys([*places, *options]):
        owner, gate = places.get(rule, (None, None))
        in_use, picked, clause = rule in options, tuple(options.get(rule, ())), None
        if script := _script(rule):
            said = (in_use, rule in assumed, picked)
            clause = Clause(script, rule.kind, unit.side, owner, gate, *said, _defines(rule, weapon))
        held.append(Held(rule, unit, clause))
    return held


def _script(rule: Rule) -> Script | None:
    if rule not in _scripts and rule.status == "compiled" and rule.ir:
        _scripts[rule] = Script(rule.ir)
    return _scripts.get(rule)


def _concerns(rule: Rule, sheet: Datasheet, weapon: WeaponRecord | None) -> bool:
    """The rule of a weapon ability concerns only the weapons that have it."""
    return _defines(rule, weapon) or not any(_defines(rule, each.record) for each in sheet.weapons or ())


def _defines(rule: Rule, weapon: WeaponRecord | None) -> bool:
    return weapon is not None and fold(rule.name or "") in (fold(each.name) for each in weapon.abilities)


def _gate(rule: Rule, part: Part) -> str | None:
    """Why a rule that is printed on a datasheet need not be in force."""
    if rule.kind == "army_rule":
        return "it is an army rule"
    heading = fold(rule.label or "")
    if rule.kind != "ability" or heading in ("", "wargear profile", fold(rule.name or "")):
        return None
    if heading.startswith("wargear"):
        return None if _is_carried(rule, part) else "not every such model has that wargear"
    return None if heading.startswith(_STANDING) else "it is one of several abilities to pick from"


def _is_carried(rule: Rule, part: Part) -> bool:
    """Whether the unit has the wargear: on every model, if it works only for its bearer."""
    return part.carries(rule.name or "", on_every_model=ir.Role(role="this_model") in ir.walk(rule.ir))

"""One rule's IR, to its rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from warlex.model import ir
from warlex.modifiers.conditions import (
    Fact,
    Formula,
    Gap,
    as_condition,
    atoms,
    conjuncts,
    every,
    gaps,
    keeping,
    rewritten,
    simplified,
    some,
)
from warlex.modifiers.descriptions import labelled, view_from
from warlex.modifiers.effects import Change, option_names
from warlex.modifiers.facts import LASTING, Need, Who
from warlex.modifiers.relevance import OTHER_STATS, Relevance, relevant_effects
from warlex.modifiers.rows import Choice, Modifier, Omission, RuleModifiers, Side
from warlex.modifiers.scopes import reaches
from warlex.modifiers.view import SUBJECT, used

_OWN: dict[Side, Who] = {"attack": "attacker", "defence": "target", "friendly": "subject"}
_OF_A_MODEL = ("model_keyword", "at_least", "leader", "leading", "equipped", "bearer")
_ADDS_UP = "it adds up, once for each of several things"
_NEEDS: tuple[Need, ...] = get_args(Need)


def flatten(rule: ir.RuleIR, rule_id: str = "", need: Need | None = None) -> RuleModifiers:
    """A rule's effects on attacks and characteristics. `need` is why all of it has to be used, if it does."""
    effects = relevant_effects(rule)
    if not effects:
        return RuleModifiers(rule_id=rule_id)
    numbers = {id(effect): number for number, (effect, _) in enumerate(effects, 1)}
    states = {numbers[id(effect)] for effect, relevance in effects if relevance == "state"}
    definitions = labelled(rule)
    found: dict[tuple[int, Change | tuple[str, ir.Node]], dict[Side, list[Formula]]] = {}
    for side in get_args(Side):
        wanted = {id(effect) for effect, relevance in effects if _shows_from(side, effect, relevance)}
        for reach in reaches(rule, view_from(side, definitions), wanted) if wanted else ():
            ways = found.setdefault((numbers[id(reach.effect)], reach.change), defaultdict(list))
            ways[side].append(reach.when)
    rows, omissions, shown = [], [], set()
    for (number, change), ways in sorted(found.items(), key=lambda item: item[0][0]):
        whens = {
            side: _settled(every((not need or used(need), some(each))), side) for side, each in ways.items()
        }
        whens = {side: when for side, when in whens.items() if when is not False}
        shown |= {number} if whens else set()
        if isinstance(change, tuple):
            if whens and number not in states:
                only = {side: as_condition(when) for side, when in whens.items()}
                omissions.append(
                    Omission(rule_id=rule_id, reason=change[0], span=change[1].span, only_when=only)
                )
            continue
        for side, when in whens.items():
            row = _row(rule_id, side, change, when, number, effects[number - 1][0])
            if not (holes := gaps(row.when)) and not change.every:
                rows.append(row)
            elif number not in states:
                reason, span = (holes[0].gap, holes[0].span) if holes else (_ADDS_UP, row.span)
                omissions.append(
                    Omission(rule_id=rule_id, reason=reason, span=span, row=row, every=change.every)
                )
    omissions += (
        Omission(rule_id=rule_id, reason="no attack or model was found that it reaches", span=effect.span)
        for effect, _ in effects
        if numbers[id(effect)] not in shown | states
    )
    return RuleModifiers(
        rule_id=rule_id,
        bearer=as_condition(_bearer(rule, definitions)),
        choices=tuple(_choices(rule, rows, omissions)),
        modifiers=tuple(rows),
        omissions=tuple(omissions),
    )


def _shows_from(side: Side, effect: ir.Node, relevance: Relevance) -> bool:
    if side in ("attack", "defence"):
        return relevance != "characteristic"
    named = effect.characteristics if isinstance(effect, ir.IgnoreModifiers) else ()
    return relevance == "characteristic" or any(
        each.characteristic in (*OTHER_STATS, "any") for each in named
    )


def _settled(formula: Formula, side: Side) -> Formula:
    """Where the bearer is known to take part, what is said of it is said of the attacker or the target."""
    formula = simplified(formula)
    own, known = _OWN.get(side), conjuncts(formula)
    is_bearer = Fact("bearer", own) in known
    if not (is_bearer or Fact("bearers_unit", own) in known):
        return formula

    def settle(atom: Fact | Gap, _: bool) -> Formula:
        match atom:
            case Fact(name, "bearer") if is_bearer or name not in _OF_A_MODEL:
                return replace(atom, of=own)
            case Fact("near_bearer", who, int(), wholly=False) if who == own:
                return True
            case Fact("near_bearer", "attacker" | "target" as who, reach, wholly=False) if (
                is_bearer and who != own
            ):
                return Fact("within", value=reach)
            case Fact("near", "attacker" | "target" as who, reach, None, Fact("bearers_unit"), False) if (
                who != own
            ):
                return Fact("within", value=reach)
        return atom

    return simplified(rewritten(formula, settle))


def _row(rule_id: str, side: Side, change: Change, when: Formula, number: int, effect: ir.Node) -> Modifier:
    def with_use(value: bool) -> Formula:
        return simplified(rewritten(when, lambda atom, _: value if _is(atom, "used") else atom))

    needs = {atom.value for atom in atoms(when) if isinstance(atom, Fact) and atom.fact == "used"}
    need = next(each for each in _NEEDS if each in needs) if needs and with_use(False) is False else None
    parts = list(conjuncts(with_use(True) if need else when))
    option = next(
        (part for part in reversed(parts) if isinstance(part, Fact) and part.fact == "option"), None
    )
    return Modifier(
        rule_id=rule_id,
        option=str(option.value) if option else None,
        activation="use" if need else "always",
        need=need,
        side=side,
        when=as_condition(every(part for part in parts if part is not option)),
        effect=number,
        span=effect.span,
        **{name: value for name, value in vars(change).items() if name != "every"},
    )


def _is(atom: Fact | Gap, name: str) -> bool:
    return isinstance(atom, Fact) and atom.fact == name


def _bearer(rule: ir.RuleIR, definitions: dict[int, ir.Selector | ir.Group]) -> Formula:
    thing = rule.bearer or next(iter(rule.targets), None)
    if thing is None:
        return True
    fitting = view_from("friendly", definitions).fits(thing, SUBJECT)
    return simplified(
        keeping(fitting, (name for name in LASTING if name not in ("picked", "bearer", "bearers_unit")))
    )


def _choices(rule: ir.RuleIR, rows: list[Modifier], omissions: list[Omission]) -> Iterator[Choice]:
    """The rule's sets of options, if any row depends on one."""
    every_row = [*rows, *(each.row for each in omissions if each.row)]
    asked = {row.option for row in every_row}
    asked |= {
        str(a.value)
        for row in every_row
        for a in atoms(row.when)
        if isinstance(a, Fact) and a.fact == "option"
    }
    found = []
    for node in ir.walk(rule):
        if isinstance(node, ir.Group) and node.conjunction == "or":
            if any(isinstance(member, ir.Ability | ir.Benefit | ir.Named) for member in node.members):
                found.append(Choice(options=option_names(node.members)))
        elif isinstance(node, ir.Scope) and (
            options := [e for e in node.effects if isinstance(e, ir.Option)]
        ):
            count = node.count if isinstance(node, ir.Choose) else 1
            most = len(options) if isinstance(node, ir.Choose) and node.quantifier == "at_least" else count
            found.append(Choice(options=option_names(tuple(options)), most=most))
    yield from (choice for choice in dict.fromkeys(found) if asked & {*choice.options})

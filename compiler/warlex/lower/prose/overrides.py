"""Lowers overrides.lark."""

from typing import NamedTuple

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import RULES, YOU, Determiner, Effects
from warlex.lower.prose.nouns import determined
from warlex.lower.prose.orders import change
from warlex.lower.prose.outcomes import limit_act, limit_per
from warlex.lower.prose.things import it
from warlex.lower.syntax import (
    Act,
    Action,
    Characteristic,
    Clause,
    Doing,
    Heal,
    Involving,
    Limit,
    LimitAct,
    ModifyCharacteristic,
    MortalWounds,
    Phrase,
    Role,
    State,
    Thing,
    Within,
    noun_in,
    walk,
)
from warlex.model.ir.base import SomeTree, Tree, map_children
from warlex.model.ir.vocabulary import LimitOwner, Period
from warlex.model.values import Dice
from warlex.parser.words import Word


class Usual(NamedTuple):
    """The number that another rule gives. A `reach` is a distance, and any other is a count."""

    number: int | Dice
    reach: bool = False


def usual_count(number: int | Dice) -> Usual:
    return Usual(number)


def usual_reach(distance: int) -> Usual:
    return Usual(distance, reach=True)


def overriding(clause: Clause, usual: Usual, *, words: list[Word]) -> Clause:
    """The usual number is that of the one count, or the one distance, that the clause has."""
    require(not clause.items, "a list ends its sentence")
    said = (clause.subject, *clause.effects[-1:])
    holders = [node for node in walk(said) if isinstance(node, Tree) and _can_replace(node, usual)]
    require(len(holders) == 1, "ambiguous: nothing shows which number ‘instead of’ replaces")
    (holder,) = holders
    start = holder.span[0] if holder.span else words[0].start
    changed = holder.but(instead_of=usual.number, span=(start, words[-1].end))
    return amend(_replaced(clause, holder, changed, words[-1].end))


def _can_replace(node: Tree, usual: Usual) -> bool:
    if usual.reach:
        return isinstance(node, Within) and node.distance is not None and node.instead_of is None
    if isinstance(node, Phrase):
        every_rule = node.quantifier == "all" and node.noun in RULES and not node.bare
        return (isinstance(node.count, int | Dice) or every_rule) and node.instead_of is None
    if isinstance(node, ModifyCharacteristic):
        return node.operation == "set" and node.instead_of is None
    return isinstance(node, Heal | MortalWounds) and node.instead_of is None


def _replaced(node: SomeTree, old: Tree, new: Tree, end: int) -> SomeTree:
    """Whatever holds the new node reaches as far as it does."""
    changed = map_children(node, lambda child: new if child is old else _replaced(child, old, new, end))
    return changed.but(span=(node.span[0], end)) if changed is not node and node.span else changed


def rather_than_setting(clause: Clause, usual: int) -> Clause:
    match clause.effects:
        case [ModifyCharacteristic(instead_of=None) as effect]:
            return amend(clause, effects=(effect.but(instead_of=usual, span=None),))
    raise MisfitError("‘instead of changing it’ must follow a change to one characteristic")


def more_often(action: Doing, limit: Limit, usual: Usual) -> Effects:
    require(isinstance(usual.number, int) and not usual.reach, "a limit can replace only a number of times")
    return limit_act(action, amend(limit, instead_of=usual.number))


def more_per_period(action: Doing, period: Period, usual: Usual) -> Effects:
    (limited,) = limit_per("up_to", action, period)
    assert isinstance(limited, LimitAct)
    return more_often(limited.action, limited.limit, usual)


def more_selections(number: int | Dice, things: Phrase, rule: Thing) -> Effects:
    require(things.bare and things.plural, "‘the number of’ must be followed by a plural")
    more = things.but(
        quantifier="up_to",
        count=number,
        filters=(State(state="additional"), *things.filters),
        bare=False,
        span=None,
    )
    select = Action(verb="select", object=more, details=(Involving(preposition="for", thing=rule),))
    return (Act(subject=YOU, modality="can", action=select),)


def more_healing(amount: int | Dice) -> Effects:
    return (Heal(subject=it(), amount=amount, additional=True),)


def cost_multiplied(factor: int, stratagem: Thing) -> Effects:
    require(noun_in(stratagem) == "stratagem", "only a Stratagem has a CP cost")
    require(factor > 1, "the cost is not multiplied")
    cost = (Characteristic(characteristic="cp_cost", subject=Role(role="that_use")),)
    return change("double", None, cost, None) if factor == 2 else change("multiply", factor, cost, None)


def determined_rather(
    determiner: Determiner, usual: int | Dice, nominal: Phrase, label: int | None
) -> Phrase:
    return determined(determiner, nominal, label).but(instead_of=usual)


def limit_rather(times: int, usual: int, period: Period, owner: LimitOwner | None) -> Limit:
    return Limit(times=times, period=period, per=owner, instead_of=usual)

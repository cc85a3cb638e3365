"""Lowers costs.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import GAP, YOU, Effects
from warlex.lower.prose.resources import COUNTERS, pool
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Called,
    Characteristic,
    Clause,
    Compare,
    Count,
    During,
    Event,
    ForEach,
    Involving,
    Passage,
    Phrase,
    Relation,
    Role,
    SetState,
    State,
    Thing,
    Timing,
    Trigger,
    When,
    While,
    noun_in,
    pointer_to,
)
from warlex.model.ir.rule import Remark

_THIS_ABILITY = Role(role="this_ability")


def _name_of(points: Phrase) -> str:
    match points.filters:
        case [Called(name=name)] if points.noun in COUNTERS:
            return name
    raise MisfitError("the words do not name a resource")


def _as_many(points: Phrase, amount: Amount) -> Phrase:
    _name_of(points)
    return amend(points, quantifier="exactly", count=amount, bare=False)


def _all(points: Phrase, *filters: Relation | State) -> Phrase:
    return amend(points, quantifier="all", bare=False, filters=(*filters, *points.filters))


def _apart(*clauses: Clause) -> Clause:
    """As items, so that no later sentence falls under their scopes."""
    return Clause(items=tuple(Passage(clauses=(clause,)) for clause in clauses))


def generated_by_each(holders: Phrase, points: Phrase) -> Clause:
    has_it = Relation(relation="having", object=_THIS_ABILITY) in holders.filters
    require(has_it and holders.quantifier == "all", "‘its ability’ must be this one, which each of them has")
    gained = _as_many(points, Characteristic(characteristic="value", subject=_THIS_ABILITY))
    gain = Act(subject=GAP, modality="must", action=Action(verb="gain", object=gained))
    return _apart(Clause(openers=(ForEach(things=holders, span=holders.span),), subject=YOU, effects=(gain,)))


def used_at_a_cost(options: Phrase, points: Phrase, source: Thing) -> Clause:
    require(options.noun == "instance", "only a rule’s own options have a cost")
    require(source == pool(_name_of(points)), "the cost is not taken from the pool of what it is in")
    one = options.but(quantifier="a", plural=False, bare=False)
    any_of_them = options.but(quantifier="any_number", plural=True, bare=False)
    leave = Act(subject=GAP, modality="can", action=Action(verb="use", object=any_of_them))
    used = When(triggers=(Trigger(events=(Event(subject=YOU, action=Action(verb="use", object=one)),)),))
    cost = _as_many(points, Characteristic(characteristic="value", subject=pointer_to("instance")))
    spend = Act(subject=GAP, modality="must", action=Action(verb="spend", object=cost))
    clauses = Clause(subject=YOU, effects=(leave,)), Clause(openers=(used,), subject=YOU, effects=(spend,))
    return _apart(*clauses)


def used_in_any_round(leave: Clause) -> Clause:
    return amend(leave, openers=(While(condition=During(timing=Timing(period="battle_round"))),))


def beyond_your_means(points: Phrase, option: Phrase) -> Clause:
    require(option.noun == "instance", "only a rule’s own options have a cost")
    held = Count(things=_all(points, Relation(relation="in", object=pool(_name_of(points)))))
    that_one = pointer_to("instance")
    cost = Characteristic(characteristic="value", subject=that_one)
    dearer = While(condition=Compare(left=cost, comparison="greater_than", right=held))
    each = ForEach(things=amend(option, quantifier="all"))
    ban = Act(subject=GAP, modality="cannot", action=Action(verb="use", object=that_one))
    return _apart(Clause(openers=(each, dearer), subject=YOU, effects=(ban,)))


def pool_emptied(points: Phrase) -> Clause:
    _name_of(points)
    left = amend(_all(points, State(state="unspent")), plural=True)
    return Clause(subject=left, effects=(SetState(subject=GAP, state=State(state="lost")),))


def applied_using(option: Thing, performer: Thing) -> Effects:
    require(noun_in(performer) in ("unit", "model", None), "only a unit or model can perform an option")
    require(noun_in(option) == "instance", "only a rule’s own options are applied in that way")
    return (Act(subject=performer, modality="must", action=Action(verb="perform", object=option)),)


def for_this_rule() -> Involving:
    return Involving(preposition="for", thing=_THIS_ABILITY)


def generating_example(_ability: str, shown: int, gained: int, _points: str) -> Remark:
    require(shown == gained, "the example does not give the number shown")
    return Remark(sort="example")

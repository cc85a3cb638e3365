"""Lowers rule_changes.lark."""

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import ENEMY, FRIENDLY, SAME, THIS_ABILITY, YOU, Changed, Effects
from warlex.lower.prose.clauses import grant_rule, may_choose, ordered
from warlex.lower.prose.lists import TitledItem, one_of
from warlex.lower.prose.orders import change
from warlex.lower.prose.relatives import gap
from warlex.lower.prose.scopes import if_so
from warlex.lower.prose.timing import Events, would
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Characteristic,
    Clause,
    Condition,
    Did,
    Doing,
    Heal,
    If,
    Involving,
    Limit,
    LimitAct,
    Limited,
    Modifier,
    Passage,
    Phrase,
    Resource,
    Role,
    ShiftRound,
    Spent,
    State,
    Thing,
)
from warlex.model.ir.vocabulary import Period, Verb
from warlex.parser.words import Word


def add_to_theirs(amount: Amount, others: Thing) -> Effects:
    if not isinstance(amount, Characteristic):
        raise MisfitError("‘that of’ must follow a characteristic")
    return change("add", amount, (amount.but(subject=others, span=None),), None)


def round_counts_as(number: int) -> Effects:
    return (ShiftRound(amount=0, counts_as=number),)


def add_or_subtract(more: Amount, less: Amount, changed: Changed) -> Clause:
    options = change("add", more, changed, None), change("subtract", less, changed, None)
    return may_choose(one_of(tuple(Passage(clauses=(ordered(effects),)) for effects in options)))


def bearer_gains_rule(name: str, item: TitledItem) -> Clause:
    require(name == item.name, "the ability that follows has another name")
    return grant_rule(Role(role="this_model"), item)


def at_most_so_often(clause: Clause, cap: Thing, source: Role | None, period: Period | None) -> Clause:
    """Where each step gives one, the most that it can give is how often it can happen."""
    match clause.effects, cap:
        case [Heal(subject=subject, amount=1, maximum=None)], Phrase(noun="wound", count=int(most)) if (
            period or clause.closers
        ):
            require(set(cap.filters) <= {State(state="lost")}, "only lost wounds are regained")
            gained = Action(verb="regain", object=Phrase(noun="wound", quantifier="a"))
        case [Act(subject=subject, action=Action(verb="gain") as gained)], Resource(amount=int(most)) if (
            gained.object == cap.but(amount=1)
        ):
            pass
        case _:
            raise MisfitError("the maximum is not of what the effect gives one at a time")
    limit = Limit(times=most, period=period or "use")
    if source:
        require(source == THIS_ABILITY and period, "the maximum is not of what this rule gives in a period")
        return amend(clause, inner=(*clause.inner, Limited(limit=limit.but(span=cap.span), span=cap.span)))
    caused = gained.but(details=(Involving(preposition="by", thing=THIS_ABILITY),))
    return amend(clause, effects=(*clause.effects, LimitAct(subject=subject, action=caused, limit=limit)))


def limit_per_use(times: int) -> Limit:
    return Limit(times=times, period="use")


def what_was_spent(resource: str) -> Resource:
    return Resource(resource=resource, amount=Spent(resource=resource))


def just_done(name: Verb) -> Modifier:
    done = gap(YOU, Did(action=Action(verb=name, object=SAME), just=True))
    return Modifier(condition=done, nouns=("dice", "token", "point"))


def declares_that(player: Role, unit: Phrase, action: Doing, *, words: list[Word]) -> Events:
    """A player declares only what their own units will do."""
    require(player.role in ("you", "your_opponent"), "only a player declares")
    side = FRIENDLY if player == YOU else ENEMY
    return would(unit.but(filters=(side, *unit.filters)), action, words=words)


def if_meanwhile(condition: Condition) -> If:
    """ "If you spend 1CP when doing so" is about the action that is the trigger."""
    return if_so(condition)

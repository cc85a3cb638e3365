"""Lowers sentences.lark."""

from warlex.lower.forest import require
from warlex.lower.parameters.claims import Claims
from warlex.lower.parameters.conditions import Condition, Conditions, together


def under(conditions: Conditions, claims: Claims) -> Claims:
    return tuple(claim.under(conditions) for claim in claims)


def all_under(conditions: Conditions, *parts: Claims | None) -> Claims:
    return under(conditions, both(*parts))


def under_both(first: Conditions, second: Conditions, claims: Claims) -> Claims:
    return under(first | second, claims)


def under_each(claims: Claims, *alternatives: Conditions) -> Claims:
    return both(*(under(conditions, claims) for conditions in alternatives))


def provided(claims: Claims, *conditions: Conditions) -> Claims:
    return under(together(*conditions), claims)


def both(*parts: Claims | None) -> Claims:
    return tuple(claim for claims in parts for claim in claims or ())


def but_if(usual: Claims, conditions: Conditions, instead: Claims) -> Claims:
    require([c.kind for c in usual] == [c.kind for c in instead], "the exception replaces nothing")
    return usual + under(conditions, instead)


def unless(conditions: Conditions) -> Conditions:
    if len(conditions) == 1:
        return frozenset(Condition(f"not_{kind}", values) for kind, values in conditions)
    return frozenset({Condition("unless", (conditions,))})

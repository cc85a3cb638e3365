"""Lowers bearers.lark."""

from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose.descriptions import excluding_their_units
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.things import group
from warlex.lower.syntax import Eligibility, Group, Modifier, Phrase, members_of


def bearer_only(bearer: Any, exception: Any) -> Eligibility:
    members = members_of(bearer)
    if exception is not None:
        members = tuple(_except(member, exception) for member in members)
    return Eligibility(bearer=bearer.but(members=members) if isinstance(bearer, Group) else members[0])


def _except(bearer: Any, exception: Modifier) -> Phrase:
    of_units = bearer.noun == "model" and exception.nouns == ("unit", None)
    return modified(bearer, excluding_their_units(exception) if of_units else exception)


def any_such(nominal: Phrase) -> Phrase:
    require(nominal.noun in ("model", "unit", None) and nominal.filters, "that is no model or unit")
    return amend(nominal, quantifier="a")


def either_bearer(*bearers: Any) -> Group:
    require(all(bearer.noun for bearer in bearers), "those are keywords of one model")
    return group("or", *bearers)

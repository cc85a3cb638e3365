"""Lowers bearers.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose.descriptions import excluding_their_units
from warlex.lower.prose.nouns import modified
from warlex.lower.prose.things import group
from warlex.lower.syntax import Eligibility, Group, Modifier, Phrase, Thing, members_of, noun_in
from warlex.model.ir.sorts import UNITS_AND_MODELS


def bearer_only(bearer: Phrase | Group, exception: Modifier | None) -> Eligibility:
    members = tuple(_except(member, exception) if exception else member for member in members_of(bearer))
    return Eligibility(bearer=bearer.but(members=members) if isinstance(bearer, Group) else members[0])


def _except(bearer: Thing, exception: Modifier) -> Phrase:
    of_units = noun_in(bearer) == "model" and exception.nouns == ("unit", None)
    return modified(bearer, excluding_their_units(exception) if of_units else exception)


def any_such(nominal: Phrase) -> Phrase:
    require(
        nominal.noun in UNITS_AND_MODELS and nominal.filters, "‘only’ must follow a sort of model or unit"
    )
    return amend(nominal, quantifier="a")


def either_bearer(*bearers: Phrase) -> Group:
    require(all(bearer.noun for bearer in bearers), "those keywords describe one model, not several")
    return group("or", *bearers)

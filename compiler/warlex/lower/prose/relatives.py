"""Lowers relatives.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._shared import SAME
from warlex.lower.prose._words import forms_of
from warlex.lower.prose.conditions import negated
from warlex.lower.syntax import (
    Able,
    Action,
    Anaphor,
    Did,
    Does,
    Group,
    Holds,
    Involving,
    Not,
    Phrase,
    Relation,
    Role,
    Roll,
    SuchThat,
    Timing,
    Trigger,
    UnitOf,
    Was,
    Within,
)
from warlex.parser.words import Word


@nearest
def gap(subject: Any, predicate: Any, during: Timing | None) -> Any:
    known = (
        isinstance(subject, Anaphor | Role | UnitOf | Group) or getattr(subject, "quantifier", "") == "some"
    )
    require(known, "a clause without ‘that’ needs a known subject")
    require(during is None or isinstance(predicate, Did), "only a past deed has an occasion")
    bare = predicate.condition if isinstance(predicate, Not) else predicate
    if isinstance(bare, Does) and bare.action == Action(verb="control", object=SAME):
        owner = Role(role="your_army") if subject == Role(role="you") else subject
        controlled = Relation(relation="controlled_by", object=owner)
        return negated(controlled) if bare is not predicate else controlled
    predicate = predicate.but(during=during) if during else predicate
    return SuchThat(condition=Holds(subject=subject, predicate=predicate))


def roll_taken_for(roll: Roll) -> Did:
    return Did(action=Action(verb="make", object=roll), just=True)


def gap_verb(verb: Any, *, words: list[Word]) -> Any:
    return _in_tense(Action(verb=verb, object=SAME), words)


def _in_tense(action: Action, words: list[Word]) -> Did | Does:
    forms = forms_of(words[0].text)
    require(forms != {"ing"}, "that verb needs an auxiliary")
    return Did(action=action) if "past" in forms else Does(action=action)


def gap_not(verb: Any) -> Not:
    return Not(condition=Does(action=Action(verb=verb, object=SAME)))


def gap_relation(name: Any) -> Relation:
    return Relation(relation=name, object=SAME)


def gap_engaged() -> Within:
    return Within(range="engagement_range", of=SAME)


def gap_within(wholly: bool | None, reach: Within) -> Within:
    return amend(reach, of=SAME, wholly=bool(wholly))


@nearest
def gap_was(subject: Any, place: Within, at: Trigger | None) -> Any:
    return gap(subject, Was(condition=place, at=at, span=place.span), None)


def gap_via(verb: Any, preposition: Any, *, words: list[Word]) -> Any:
    return _in_tense(Action(verb=verb, details=(Involving(preposition=preposition, thing=SAME),)), words)


def gap_charged(*, words: list[Word]) -> Any:
    declared = gap_via("declare", "against", words=words)
    return declared.but(action=declared.action.but(object=Phrase(noun="charge", quantifier="a")))


def gap_attachable() -> Able:
    return Able(action=Action(verb="be_attached", details=(Involving(preposition="to", thing=SAME),)))


def gap_just(deed: Any) -> Did:
    return amend(gap_perfect(deed), just=True)


def gap_perfect(deed: Any) -> Did:
    require(isinstance(deed, Did), "that needs a past tense")
    return amend(deed)  # type: ignore[no-any-return]


def gap_able(verb: Any) -> Able:
    return Able(action=Action(verb=verb, object=SAME))


def gap_was_controlling(subject: Any, at: Trigger | None) -> Any:
    return gap(subject, Was(condition=Does(action=Action(verb="control", object=SAME)), at=at), None)

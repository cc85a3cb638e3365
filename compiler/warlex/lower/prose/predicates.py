"""Lowers predicates.lark."""

from typing import Any

from warlex.lower.forest import nearest, require
from warlex.lower.prose._shared import SAME, with_the_same
from warlex.lower.prose._words import AUXILIARIES, first_verb, forms_of, is_plural_verb, says_and
from warlex.lower.prose.actions import alternatives, targeted_by
from warlex.lower.prose.conditions import all_of, any_of, negated
from warlex.lower.prose.descriptions import relation, with_characteristic
from warlex.lower.prose.nouns import possessed
from warlex.lower.syntax import (
    Able,
    Action,
    AllOf,
    AnyOf,
    Compare,
    Did,
    Does,
    Event,
    Exists,
    Is,
    Keyword,
    Named,
    Not,
    Phrase,
    Relation,
    Role,
    State,
    SuchThat,
    Timing,
    Trigger,
    Was,
    members_of,
)
from warlex.parser.words import Word


def such_that(condition: Any) -> SuchThat:
    return SuchThat(condition=condition)


def not_relation(name: Any, thing: Any) -> Any:
    return negated(relation(name, thing))


def with_height(bound: Compare, *, words: list[Word]) -> Compare:
    return with_characteristic("height", bound, words=words)


def either_predicate(*parts: Any, words: list[Word]) -> Any:
    return any_of(*_coordinated(parts, words))


def both_predicates(*parts: Any, words: list[Word]) -> Any:
    return all_of(*_coordinated(parts, words))


def _coordinated(parts: tuple[Any, ...], words: list[Word]) -> list[Any]:
    """Refuses an order that follows a predicate, and shares a closing "this turn" among the deeds."""
    first = first_verb(words)
    for part in parts[1:]:
        before = [word.text for word in words if word.start < part.span[0]]
        verb = first_verb(words, part)
        order = (
            before[-1] in ("and", "or", ",", "but") and forms_of(verb) == {"base"} and verb not in AUXILIARIES
        )
        require(not order or is_plural_verb(first), "the verbs do not agree")
    last = parts[-1].condition if isinstance(parts[-1], Not) else parts[-1]
    if not isinstance(last, Did) or last.during is None or first in AUXILIARIES:
        return list(parts)
    if not all(isinstance(part, Did) and not part.during and not part.just for part in parts[:-1]):
        return list(parts)
    return [part.but(during=last.during) for part in parts[:-1]] + [parts[-1]]


def can_keyword(keyword: str) -> Keyword:
    require(keyword == "FLY", "only FLY is used as a verb")
    return Keyword(keyword=keyword)


def cannot_keyword(keyword: str) -> Any:
    return negated(can_keyword(keyword))


def able(action: Any, *, words: list[Word]) -> Able:
    require("base" in forms_of(first_verb(words, action)), "that needs a plain verb")
    return Able(action=action)


def unable(action: Any, *, words: list[Word]) -> Any:
    return negated(able(action, words=words))


def was_able(action: Any, during: Timing | None, *, words: list[Word]) -> Able:
    return able(action, words=words).but(during=during)


def braced_predicate(condition: Any, *, words: list[Word]) -> Any:
    return negated(condition) if words[0].text == "not" else condition


@nearest
def finite(action: Any, during: Timing | None, *, words: list[Word]) -> Any:
    verb = first_verb(words)
    forms = forms_of(verb)
    require(forms != {"ing"} and verb not in ("be", "been"), "that verb needs an auxiliary")
    if "past" in forms:
        _require_no_proviso(action)
    return Did(action=action, during=during) if "past" in forms or during else _doing(action)


def _require_no_proviso(action: Any) -> None:
    details = (detail for part in alternatives(action) for detail in part.details)
    require(all(getattr(detail, "proviso", "") != "provided" for detail in details), "what is done is done")


def _doing(action: Any) -> Any:
    if isinstance(action, Action) and not action.details and action.object is not None:
        if action.verb == "target":
            return relation("targeting", action.object)
        if action.verb == "include":
            return relation("containing", action.object)
    return Does(action=action)


@nearest
def perfect(
    negative: bool | None, recency: str | None, action: Any, during: Timing | None, *, words: list[Word]
) -> Any:
    require("past" in forms_of(first_verb(words, action)), "‘has’ needs a participle")
    _require_no_proviso(action)
    did = Did(action=action, during=during, just=recency == "just")
    return negated(did) if negative else did


@nearest
def does_not(action: Any, during: Timing | None, *, words: list[Word]) -> Any:
    require("base" in forms_of(first_verb(words, action)), "‘not’ needs a plain verb")
    past = words[0].text == "did" or during
    return negated(Did(action=action, during=during) if past else _doing(action))


@nearest
def not_done_to(recency: str | None, action: Action, during: Timing | None, *, words: list[Word]) -> Any:
    return negated(recently_done_to(recency, action, during, words=words))


@nearest
def recently_done_to(recency: str | None, action: Action, during: Timing | None, *, words: list[Word]) -> Any:
    if "past" in forms_of(words[0].text) or during:
        return Did(action=action, during=during, just=recency == "just")
    return Does(action=action)


def progressive(negative: bool | None, action: Any, during: Timing | None, *, words: list[Word]) -> Any:
    """What a unit is doing, it is doing this phase, so those words add nothing."""
    require(forms_of(first_verb(words, action)) == {"ing"}, "‘is’ needs a verb in -ing")
    require(during is None or during.which == "current", "that is not now")
    doing = Was(condition=_doing(action)) if words[0].text in ("was", "were") else _doing(action)
    return negated(doing) if negative else doing


def just_did(action: Any, *, words: list[Word]) -> Did:
    require("past" in forms_of(first_verb(words, action)), "‘just’ needs a past tense")
    _require_no_proviso(action)
    return Did(action=action, just=True)


def is_thing(thing: Any, *, words: list[Word]) -> Any:
    require(not isinstance(thing, Phrase) or thing.noun or thing.quantifier != "all", "that is a keyword")
    counted = any(
        getattr(m, "quantifier", "") in ("exactly", "up_to") and not _is_part(m) for m in members_of(thing)
    )
    require(not counted, "that count starts a new thing")
    if isinstance(thing, Named) and thing.noun is None:
        require(thing.owner or words[0].text in ("your", "the"), "that is a named state")
    return State(state="warlord") if thing == Role(role="your_warlord") else Is(thing=thing)


def _is_part(thing: Any) -> bool:
    return any(getattr(part, "relation", "") in ("among", "targeted_by") for part in thing.filters)


def being(condition: Any, *, words: list[Word]) -> Any:
    """ "Was destroyed" and "was the target" tell of deeds, not of states."""
    if words[0].text not in ("was", "were"):
        return condition
    bare = condition.condition if isinstance(condition, Not) else condition
    require(bare != State(state="destroyed") and not isinstance(bare, Able), "that is a deed")
    if isinstance(bare, Relation) and bare.relation == "targeted_by":
        done = Did(action=targeted_by(bare.object))
        return done if bare is condition else negated(done)
    subjunctive = words[0].text == "were" and isinstance(bare, Is | Keyword)
    return condition if subjunctive else Was(condition=condition)


@nearest
def was_so(condition: Any, at: Trigger | None) -> Was:
    return Was(condition=condition, at=at)


def started_so(period: Any, condition: Any) -> Was:
    require(period != "battle", "that is to start the battle")
    return was_so(condition, Trigger(timings=(Timing(period=period, moment="start", which="current"),)))


def in_those_timings(timings: tuple[Timing, ...]) -> Trigger:
    return Trigger(timings=timings)


def when_done_to(subject: Any, action: Action) -> Trigger:
    return Trigger(events=(Event(subject=subject, action=action),))


def having_near(things: Phrase) -> Any:
    """ "Has a unit embarked within it" and "had models destroyed" say that there are such things."""
    if things.noun == "model" and not things.modifiers and not things.owned:
        return relation("containing", things)
    require(things.noun in ("unit", "model") and things.modifiers, "that is not had")
    aimed = with_the_same(things)
    if aimed == things:
        require(things.noun == "model" and not things.owned, "that says nothing of its subject")
        if not isinstance(things.filters[-1], Did):
            return relation("containing", things)
        aimed = things.but(filters=(*things.filters, Relation(relation="in", object=SAME)))
    return SuchThat(condition=Exists(things=aimed))


@nearest
def any_complement(*parts: Any) -> Any:
    shared = isinstance(parts[0], Is) and getattr(parts[0].thing, "noun", "") is None
    require(
        not (shared and isinstance(parts[-1], Keyword | AllOf | AnyOf)), "the article covers both keywords"
    )
    return any_of(*parts)


def or_not(first: Any, second: Any) -> Any:
    return any_of(first, negated(second))


def able_to_all(*actions: Any, words: list[Word]) -> Any:
    return all_of(*(able(action, words=words) for action in actions))


def not_both(first: Any, second: Any) -> Any:
    return any_of(negated(first), negated(second))


@nearest
def has_been_targeted(negative: bool | None, thing: Any, during: Timing | None) -> Any:
    did = Did(action=targeted_by(thing), during=during)
    return negated(did) if negative else did


def only_contains(models: Any) -> Any:
    require(isinstance(models, Phrase) and models.count and not models.filters, "that is no size")
    return relation("containing", models)


def was_targeted_by_either(owner: Any, *parts: Any) -> Any:
    *deeds, during = parts
    return any_of(*(has_been_targeted(None, possessed(owner, deed), during) for deed in deeds))


def has_keywords(keywords: Any, *, words: list[Word]) -> Any:
    require(not (isinstance(keywords, AnyOf) and says_and(words, keywords)), "it has each of them")
    return keywords


def contains(models: Any, *, words: list[Word]) -> Any:
    """To contain "X and Y" is to contain each."""
    sorts = [part for part in getattr(models, "filters", ()) if isinstance(part, AnyOf)]
    require(not any(says_and(words, part) for part in sorts), "ambiguous: it may need both sorts or either")
    return relation("containing", models)

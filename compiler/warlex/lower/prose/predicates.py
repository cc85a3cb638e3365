"""Lowers predicates.lark."""

from itertools import pairwise
from typing import Literal

from warlex.lower.forest import MisfitError, amend, nearest, require
from warlex.lower.prose._fit import is_counted
from warlex.lower.prose._shared import SAME, alternatives, filters_of, is_relation, with_the_same, without_not
from warlex.lower.prose._words import (
    AUXILIARIES,
    first_verb,
    forms_of,
    is_plural_verb,
    require_form,
    require_participle,
    says_and,
)
from warlex.lower.prose.actions import targeted_by
from warlex.lower.prose.conditions import all_of, any_of, negated
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.details import detailed_passive, is_proviso
from warlex.lower.prose.nouns import possessed
from warlex.lower.syntax import (
    Able,
    Action,
    AllOf,
    Anaphor,
    AnyOf,
    Called,
    Condition,
    Did,
    Does,
    Doing,
    Event,
    Exists,
    Holds,
    Involving,
    Is,
    Keyword,
    Named,
    Not,
    Phrase,
    Proviso,
    Ref,
    Relation,
    Resource,
    Role,
    State,
    SuchThat,
    Thing,
    Timing,
    Trigger,
    Was,
    Within,
    members_of,
    noun_in,
    walk,
)
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import Period, RelationName
from warlex.parser.words import Word

Recency = Literal["already", "just"]


def either_predicate(*parts: Condition, words: list[Word]) -> Condition:
    return any_of(*_coordinated(parts, words))


def both_predicates(*parts: Condition, words: list[Word]) -> Condition:
    return all_of(*_coordinated(parts, words))


def _coordinated(parts: tuple[Condition, ...], words: list[Word]) -> tuple[Condition, ...]:
    """Refuses an order that follows a predicate, and shares a closing "this turn" among the actions."""
    first = first_verb(words)
    for part in parts[1:]:
        before = [word.text for word in words if part.span and word.start < part.span[0]]
        verb = first_verb(words, part)
        order = (
            before[-1] in ("and", "or", ",", "but") and forms_of(verb) == {"base"} and verb not in AUXILIARIES
        )
        require(not order or is_plural_verb(first), "the verbs do not agree with the same subject")
    last = without_not(parts[-1])
    if not isinstance(last, Did) or last.during is None or first in AUXILIARIES:
        return parts
    if not all(isinstance(part, Did) and not part.during and not part.just for part in parts[:-1]):
        return parts
    return *(part.but(during=last.during) for part in parts[:-1]), parts[-1]


def braced_predicate(negative: bool | None, condition: Condition) -> Condition:
    return negated(condition) if negative else condition


def being(condition: Condition, *, words: list[Word]) -> Condition:
    """After "was", "destroyed" and "the target" tell of what was done, not of states."""
    if words[0].text not in ("was", "were"):
        return condition
    bare = without_not(condition)
    happened = bare == State(state="destroyed") or isinstance(bare, Able)
    require(not happened, "‘was’ tells of something that happened here, not of a state")
    if is_relation(bare, "targeted_by"):
        done = Did(action=targeted_by(bare.object))
        return done if bare is condition else negated(done)
    subjunctive = words[0].text == "were" and isinstance(bare, Is | Keyword)
    # A move is of one type from its start to its end.
    is_a_sort = isinstance(bare, Is) and noun_in(bare.thing) == "move"
    return condition if subjunctive or is_a_sort else Was(condition=condition)


@nearest
def was_so(condition: Condition, at: Trigger | None) -> Was:
    return Was(condition=condition, at=at)


def started_so(period: Period, condition: Condition) -> Was:
    require(period != "battle", "‘start the battle’ is a verb of its own")
    return was_so(condition, Trigger(timings=(Timing(period=period, moment="start", which="current"),)))


def when_done_to(subject: Thing, action: Action) -> Trigger:
    return Trigger(events=(Event(subject=subject, action=action),))


def having_near(things: Phrase) -> Condition:
    """To have "a unit embarked within it", or "models destroyed", says that there are such things."""
    if things.noun == "model" and not things.modifiers and not things.owned:
        return relation("containing", things)
    described = things.noun in ("unit", "model") and things.modifiers
    require(
        described, "‘has’ must be followed by an ability, a keyword, or units or models with a description"
    )
    aimed = with_the_same(things)
    if things.quantifier == "all" and not things.bare:
        own, *rest = filters_of(aimed)
        whole = own == Relation(relation="in", object=SAME) and things.noun == "model" and rest
        require(whole, "‘has all’ must be followed by its own models and where they are")
        models = things.but(filters=(own,), modifiers=0)
        return SuchThat(condition=Holds(subject=models, predicate=all_of(*rest)))
    if aimed == things:
        own_models = things.noun == "model" and not things.owned
        require(own_models, "what follows ‘has’ says nothing about the subject")
        if not isinstance(things.filters[-1], Did):
            return relation("containing", things)
        aimed = things.but(filters=(*things.filters, Relation(relation="in", object=SAME)))
    return SuchThat(condition=Exists(things=aimed))


def having_none_near(things: Phrase) -> Not:
    return negated(having_near(things))


def contains(models: Thing, *, words: list[Word]) -> Condition:
    both = any(isinstance(part, AnyOf) and says_and(words, part) for part in filters_of(models))
    require(not both, "ambiguous: it may need to contain both sorts of model, or either")
    return relation("containing", models)


def only_contains(models: Thing) -> Condition:
    sized = isinstance(models, Phrase) and models.count and not models.filters
    require(sized, "‘only contains’ must be followed by a number of models")
    return relation("containing", models)


def not_relation(name: RelationName, thing: Thing) -> Not:
    return negated(relation(name, thing))


@nearest
def has_been_targeted(negative: bool | None, thing: Thing, during: Timing | None) -> Condition:
    did = Did(action=targeted_by(thing), during=during)
    return negated(did) if negative else did


def was_targeted_by_either(owner: Thing, *parts: Phrase | Timing) -> Condition:
    """The parts are the nouns, as in "its attack or charge", and then the time."""
    (during,) = (part for part in parts if isinstance(part, Timing))
    nouns = (part for part in parts if isinstance(part, Phrase))
    return any_of(*(has_been_targeted(None, possessed(owner, noun), during) for noun in nouns))


def can_keyword(keyword: str) -> Keyword:
    require(keyword == "FLY", "FLY is the only keyword that can follow ‘can’")
    return Keyword(keyword=keyword)


def cannot_keyword(keyword: str) -> Not:
    return negated(can_keyword(keyword))


def able(action: Doing, during: Timing | None = None, *, words: list[Word]) -> Able:
    require_form("base", words, action)
    return Able(action=action, during=during)


def would_be_able(action: Doing, during: Timing | None, *, words: list[Word]) -> Able:
    """Unless the words say what is supposed, it is that the moment allowed it."""
    supposed = during or any(isinstance(part, Proviso) for part in walk(action))
    return able(action, during, words=words).but(normally=not supposed)


def can_do(normally: bool | None, action: Doing, *, words: list[Word]) -> Able:
    return able(action, words=words).but(normally=bool(normally))


def unable(normally: bool | None, action: Doing, *, words: list[Word]) -> Not:
    return negated(can_do(normally, action, words=words))


def able_to_all(*actions: Doing, words: list[Word]) -> Condition:
    return all_of(*(able(action, words=words) for action in actions))


@nearest
def finite(action: Doing, during: Timing | None, *, words: list[Word]) -> Condition:
    verb = first_verb(words)
    forms = forms_of(verb)
    require(forms != {"ing"} and verb not in ("be", "been"), "the verb needs ‘is’ or ‘has’ before it")
    if "past" in forms:
        _require_no_proviso(action)
    return _did(action, during) if "past" in forms or during else _doing(action)


def _did(action: Doing, during: Timing | None) -> Condition:
    """To have spent no CP is not to have spent any."""
    match action:
        case Action(object=Resource(amount=1, quantifier="fewer_than") as none):
            return negated(Did(action=action.but(object=none.but(quantifier="at_least")), during=during))
    return Did(action=action, during=during)


def _require_no_proviso(action: Doing) -> None:
    provided = any(is_proviso(detail, "provided") for part in alternatives(action) for detail in part.details)
    require(not provided, "a proviso limits what is allowed, not what was done")


def _doing(action: Doing) -> Condition:
    if isinstance(action, Action) and not action.details and action.object is not None:
        if action.verb == "target":
            return relation("targeting", action.object)
        if action.verb == "include":
            return relation("containing", action.object)
        if action.verb == "affect":
            # An ability "that affects" a sort of unit does so whether or not one is near.
            return relation("affecting", action.object)
    return Does(action=action)


@nearest
def perfect(
    negative: bool | None, recency: Recency | None, action: Doing, during: Timing | None, *, words: list[Word]
) -> Condition:
    require_participle(words, action)
    _require_no_proviso(action)
    did = Did(action=action, during=during, just=True) if recency == "just" else _did(action, during)
    return negated(did) if negative else did


@nearest
def does_not(action: Doing, during: Timing | None, *, words: list[Word]) -> Not:
    require_form("base", words, action)
    past = words[0].text == "did" or during
    return negated(Did(action=action, during=during) if past else _doing(action))


@nearest
def not_done_to(recency: Recency | None, action: Action, during: Timing | None, *, words: list[Word]) -> Not:
    return negated(recently_done_to(recency, action, during, words=words))


@nearest
def recently_done_to(
    recency: Recency | None, action: Action, during: Timing | None, *, words: list[Word]
) -> Did | Does:
    if "past" in forms_of(words[0].text) or during:
        return Did(action=action, during=during, just=recency == "just")
    return Does(action=action)


def progressive(
    negative: bool | None, action: Doing, during: Timing | None, *, words: list[Word]
) -> Condition:
    """What a unit is doing, it is doing this phase, so those words add nothing."""
    require_form("ing", words, action)
    require(during is None or during.which == "current", "what is being done now cannot be at another time")
    doing = Was(condition=_doing(action)) if words[0].text in ("was", "were") else _doing(action)
    return negated(doing) if negative else doing


def just_did(action: Doing, *, words: list[Word]) -> Did:
    require_form("past", words, action)
    _require_no_proviso(action)
    return Did(action=action, just=True)


def all_complements(*parts: Condition) -> Condition:
    _require_no_second_object(parts)
    return all_of(*parts)


@nearest
def any_complement(*parts: Condition) -> Condition:
    first = parts[0]
    keywords_alone = (
        isinstance(first, Is)
        and isinstance(first.thing, Phrase | Anaphor | Ref | Named)
        and first.thing.noun is None
    )
    require(
        not (keywords_alone and isinstance(parts[-1], Keyword | AllOf | AnyOf)),
        "the article covers both keywords",
    )
    _require_no_second_object(parts)
    return any_of(*parts)


def _require_no_second_object(parts: tuple[Condition, ...]) -> None:
    """In "is within 6" of a PSYKER unit and a VEHICLE unit", it is near both. It is not the VEHICLE."""
    for before, part in pairwise(parts):
        first = _object_of(without_not(before))
        for second in members_of(part.thing)[:1] if first and isinstance(part, Is) else ():
            parallel = isinstance(first, Phrase) and not first.points_back
            several = isinstance(second, Phrase) and second.quantifier not in ("a", "the")
            require(not (parallel or several), "the last thing is a further object, not what the subject is")


def _object_of(position: Condition) -> Thing | None:
    """The last thing that the words of a position name."""
    thing = (
        position.of
        if isinstance(position, Within)
        else position.object
        if isinstance(position, Relation)
        else None
    )
    return members_of(thing)[-1] if thing else None


def or_not(first: Condition, second: Condition) -> Condition:
    return any_of(first, negated(second))


def has_keywords(keywords: Condition, *, words: list[Word]) -> Condition:
    require(
        not (isinstance(keywords, AnyOf) and says_and(words, keywords)),
        "‘and’ asks for each keyword, not one",
    )
    return keywords


def such_that(condition: Condition) -> SuchThat:
    return SuchThat(condition=condition)


def is_thing(thing: Thing, *, words: list[Word]) -> Is | State:
    keyword = isinstance(thing, Phrase) and not thing.noun and thing.quantifier == "all"
    require(not keyword, "a keyword with no article describes the subject, and is not a thing")
    counted = any(is_counted(member) and not _is_part(member) for member in members_of(thing))
    require(not counted, "a number after ‘is’ starts a new phrase here")
    if isinstance(thing, Named) and thing.noun is None:
        require(
            thing.owner or words[0].text in ("your", "the"), "a name with no article is a state, not a thing"
        )
    return State(state="warlord") if thing == Role(role="your_warlord") else Is(thing=thing)


def _is_part(thing: Thing) -> bool:
    return any(is_relation(part, "among", "targeted_by") for part in filters_of(thing))


def dated_detail(done: Condition, detail: Involving) -> Condition:
    """The time comes between the verb and its last detail: "was destroyed this phase by its attacks"."""
    did = without_not(done)
    if not (isinstance(did, Did) and did.during and isinstance(did.action, Action)):
        raise MisfitError("the last words belong to the verb just before them")
    cause = detail.preposition == "by" and VERBS[did.action.verb].passive and not did.action.details
    require(cause or detail.preposition == "using", "only its cause or means can follow the time of a deed")
    dated = amend(did, action=detailed_passive(did.action, detail))
    return dated if did is done else negated(dated)


def did_neither(first: Doing, second: Doing, during: Timing | None, *, words: list[Word]) -> Condition:
    return all_of(*(perfect(True, None, action, during, words=words) for action in (first, second)))


def made_so_by(state: Called, rule: Thing) -> Condition:
    require(noun_in(rule) == "ability", "only a rule puts a unit in a named state")
    return all_of(state, relation("affected_by", rule))

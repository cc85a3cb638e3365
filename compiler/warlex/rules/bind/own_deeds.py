"""Settles "its" and "their" inside the description of the very thing that they mean."""

from collections.abc import Sequence

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Phrase
from warlex.model import ir
from warlex.model.ir.verbs import VERBS
from warlex.model.refusal import RefusalError
from warlex.rules.bind.mentions import UNITS_AND_MODELS, Mention

# Nobody acts with, or loses, any of these but its own.
_ALWAYS_ITS_OWN = ("move", "charge", "attack", "weapon")
_THEY = Anaphor(pointer="it", plural=True)


def with_own_deeds(phrase: Phrase, mentions: Sequence[Mention]) -> Phrase:
    """ "Units that target it with their attacks" are those that target it with attacks."""
    if phrase.noun not in UNITS_AND_MODELS or not phrase.modifiers:
        return phrase
    phrase = phrase.but(filters=tuple(map(_in_a_filter, phrase.filters)))
    their = any(_says_its(part) and _THEY in ir.walk(part) for part in ir.walk(phrase.filters))
    if their and phrase.plural and not any(mention.plural or mention.each for mention in mentions):
        raise RefusalError("unknown_reference", "‘their’ points to the thing that it describes", phrase.span)
    if mentions and not phrase.plural and (it := _subject_two_deep(phrase)):
        reason = "ambiguous: ‘it’ may be the thing described or an earlier one"
        raise RefusalError("ambiguous_reference", reason, it.span)
    return phrase


def _subject_two_deep(phrase: Phrase) -> syntax.Thing | None:
    """The "it" of "a unit that is within range of an objective marker it controls"."""
    places = (part.of for part in phrase.filters if isinstance(part, syntax.Within))
    for part in (part for place in places if isinstance(place, Phrase) for part in place.filters):
        match part:
            case (
                syntax.Relation(relation="controlled_by", object=who)
                | syntax.SuchThat(condition=syntax.Holds(subject=who))
            ):
                if who == Anaphor(pointer="it"):
                    return who
    return None


def _in_a_filter(part: syntax.Condition) -> syntax.Condition:
    match part:
        case syntax.Not():
            return part.but(condition=_in_a_filter(part.condition))
        case syntax.AnyOf() | syntax.AllOf():
            return part.but(conditions=tuple(map(_in_a_filter, part.conditions)))
        case syntax.Does() | syntax.Did() | syntax.Able():
            if isinstance(part.action, syntax.Either):
                return part.but(action=part.action.but(actions=tuple(map(_in_a_deed, part.action.actions))))
            return part.but(action=_in_a_deed(part.action))
    return part


def _in_a_deed(action: syntax.Action) -> syntax.Action:
    if VERBS[action.verb].passive:
        return action
    details = (
        detail.but(thing=_unowned(detail.thing, _ALWAYS_ITS_OWN))
        if isinstance(detail, syntax.Involving) and detail.preposition == "with"
        else detail
        for detail in action.details
    )
    nouns = ("model", "wound") if action.verb == "lose" else _ALWAYS_ITS_OWN
    return action.but(object=action.object and _unowned(action.object, nouns), details=tuple(details))


def _unowned(thing: syntax.Thing, nouns: tuple[str, ...]) -> syntax.Thing:
    if not isinstance(thing, Phrase) or thing.noun not in nouns:
        return thing
    rest = tuple(part for part in thing.filters if not _says_its(part))
    if rest == thing.filters:
        return thing
    quantifier = "a" if thing.quantifier == "the" else "some" if thing.bare else thing.quantifier
    return thing.but(filters=rest, quantifier=quantifier, owned=False, bare=False)


def _says_its(part: object) -> bool:
    return (
        isinstance(part, syntax.Relation)
        and part.relation in ("in", "belonging_to")
        and syntax.is_pronoun(part.object)
    )

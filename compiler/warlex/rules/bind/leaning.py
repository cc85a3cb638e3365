"""Descriptions that lean on an earlier thing, such as "the same Order", and plurals that take in several."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Phrase
from warlex.model import ir
from warlex.rules.bind.mentions import DESTROYED, ENEMY, FRIENDLY, Mention, traits_of

_SAME, _OTHER = ir.State(state="same"), ir.State(state="other")
_SELECT_IT = syntax.Action(verb="select", object=ir.Role(role="the_same"))
YOU_SELECTED, _YOU_SELECT = (
    syntax.SuchThat(condition=syntax.Holds(subject=ir.Role(role="you"), predicate=tense(action=_SELECT_IT)))
    for tense in (syntax.Did, syntax.Does)
)
# The things that can be referred to. Few descriptions need them, so they are listed on demand.
Reachable = Callable[[], list[Mention]]


class Leaning(NamedTuple):
    """What a description says in full, and the earlier thing that it needs."""

    words: syntax.Thing
    on: Mention


def same_as_in_the_trigger(phrase: Phrase, reachable: Reachable) -> Leaning | None:
    """After "when it issues an Order", "the same Order" is that one."""
    earlier = _in_the_trigger(phrase, reachable) if phrase.filters == (_SAME,) else None
    return Leaning(_ref(earlier, phrase), earlier) if earlier else None


def other_than_in_the_trigger(phrase: Phrase, reachable: Reachable) -> Leaning | None:
    """After "when it repairs a BEAST unit", "another BEAST unit" is any but that one."""
    earlier = _in_the_trigger(phrase, reachable) if _OTHER in phrase.filters else None
    if (
        earlier is None
        or earlier.topic
        or earlier.traits - {DESTROYED} != traits_of(phrase.filters) - {_OTHER}
    ):
        return None
    not_it = syntax.Not(condition=syntax.Is(thing=_ref(earlier, phrase)), span=phrase.span)
    return Leaning(
        phrase.but(filters=(*(part for part in phrase.filters if part != _OTHER), not_it)), earlier
    )


def _in_the_trigger(phrase: Phrase, reachable: Reachable) -> Mention | None:
    fitting = [m for m in reachable() if m.noun == phrase.noun and isinstance(m.referent, ir.Ref)]
    last = fitting[-1] if len({m.referent for m in fitting}) == 1 else None
    return (
        last
        if last and not last.plural and last.home and isinstance(last.home.written, syntax.When)
        else None
    )


def among_those_selected(phrase: Phrase, reachable: Reachable) -> Leaning | None:
    """ "Each unit you selected" is each of those that this rule has had you select."""
    said = [part for part in phrase.filters if part in (YOU_SELECTED, _YOU_SELECT)]
    if not said or phrase.quantifier != "all":
        return None
    match list({m.referent: m for m in reachable() if m.selected and m.noun == phrase.noun}.values()):
        case [Mention(referent=ir.Ref()) as selected]:
            among = syntax.Relation(relation="among", object=_ref(selected, phrase))
            filters = tuple(among if part in said else part for part in phrase.filters)
            return Leaning(phrase.but(filters=filters), selected)
    return None


def target_that_you_selected(phrase: Phrase, reachable: Reachable) -> Leaning | None:
    """In a stratagem with no other selection, "the unit you selected" is its target."""
    if (phrase.quantifier, phrase.filters) != ("the", (YOU_SELECTED,)):
        return None
    chosen = {m.referent: m for m in reachable() if m.selected or m.target}
    match list(chosen.values()):
        case [Mention(referent=ir.Ref(), target=True) as target]:
            fits = (target.noun, target.plural) == (phrase.noun, phrase.plural)
            return Leaning(_ref(target, phrase), target) if fits else None
    return None


def ability_that_it_was_said_to_have(phrase: Phrase, reachable: Reachable) -> Leaning | None:
    """After "if it has an Aura ability that…", "its Aura ability" is that one."""
    if (phrase.noun, phrase.quantifier, phrase.owned, phrase.plural) != ("ability", "the", True, False):
        return None
    traits = {trait for trait in traits_of(phrase.filters) if isinstance(trait, ir.State | ir.Called)}
    tested = [m for m in reachable() if m.noun == "ability" and m.tested and isinstance(m.referent, ir.Ref)]
    fitting = [m for m in tested if traits and traits <= m.traits and not m.plural]
    return Leaning(_ref(fitting[0], phrase), fitting[0]) if len(fitting) == 1 else None


def _ref(mention: Mention, words: syntax.Syntax) -> ir.Ref:
    assert isinstance(mention.referent, ir.Ref)
    return mention.referent.but(span=words.span)


LEANING: tuple[Callable[[Phrase, Reachable], Leaning | None], ...] = (
    same_as_in_the_trigger,
    other_than_in_the_trigger,
    among_those_selected,
    target_that_you_selected,
    ability_that_it_was_said_to_have,
)


def units_of_the_later_models(anaphor: Anaphor, found: Mention, mentions: Sequence[Mention]) -> Phrase | None:
    """After "within 3" of enemy models", "those enemy units" are theirs, not some from an earlier block."""
    models = [m for m in mentions if (m.noun, m.side, m.plural) == ("model", "enemy", True) and m.home]
    if (
        anaphor != Anaphor(pointer="that", noun="unit", plural=True, filters=(ENEMY,))
        or found.home
        or not found.weak
    ):
        return None
    if not models or not isinstance(models[-1].referent, ir.Ref):
        return None
    among = syntax.Relation(relation="among", object=anaphor.but(noun="model"))
    some = Phrase(noun="model", quantifier="some", filters=(among,), plural=True)
    containing = syntax.Relation(relation="containing", object=some)
    return Phrase(noun="unit", quantifier="all", filters=(ENEMY, containing), plural=True, span=anaphor.span)


def every_weapon_named(anaphor: Anaphor, found: Mention, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After two weapons have been named, "those weapons" are both."""
    if anaphor != Anaphor(pointer="that", noun="weapon", plural=True):
        return None
    named = [m for m in mentions if m.noun == "weapon" and m.plural and m.home is found.home]
    names = dict.fromkeys(t for m in named for t in m.traits if isinstance(t, ir.Called))
    if len(names) < 2 or len({m.referent for m in named}) != len(names):
        return None
    members = tuple(anaphor.but(filters=(name,)) for name in names)
    return syntax.Group(conjunction="and", members=members, span=anaphor.span)


# What a plural means, where that is more than the last thing that fits it.
WIDER: tuple[Callable[[Anaphor, Mention, Sequence[Mention]], syntax.Thing | None], ...] = (
    units_of_the_later_models,
    every_weapon_named,
)


def sort_spoken_of(anaphor: Anaphor, mentions: Sequence[Mention]) -> Phrase | None:
    """In a rule that has been about "BEAST units from your army", "your units" leaves out any allies."""
    if anaphor != Anaphor(pointer="your", noun="unit", plural=True) or any(m.target for m in mentions):
        return None
    units = [m for m in mentions if (m.noun, m.side, m.plural) == ("unit", "friendly", True)]
    match list({frozenset(t for t in m.traits if isinstance(t, ir.Keyword)) for m in units}):
        case [keywords] if len(keywords) == 1:
            filters: tuple[syntax.Condition, ...] = (*keywords, FRIENDLY)
            return Phrase(
                noun="unit", quantifier="all", filters=filters, plural=True, bare=True, span=anaphor.span
            )
    return None

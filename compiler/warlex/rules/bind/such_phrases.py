"""Spells out "such a unit" as any one of the units that the rule has just described."""

from warlex.lower.syntax import (
    Ability,
    Action,
    Anaphor,
    Clause,
    Event,
    ForEach,
    Grant,
    Holds,
    If,
    Phrase,
    Relation,
    Role,
    SuchAOne,
    Thing,
    Trigger,
    Until,
    Was,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.base import SomeTree, Tree, map_children
from warlex.model.refusal import RefusalError
from warlex.model.values import WeaponAbility

_THIS_RULE = Role(role="this_ability")
_HAVING_THIS_RULE = Relation(relation="having", object=_THIS_RULE)
_ON_THE_BATTLEFIELD = Relation(relation="in", object=Role(role="the_battlefield"))
_USING_IT = Event(moment="before", subject=Role(role="you"), action=Action(verb="use", object=_THIS_RULE))
_BEFORE_THIS_RULE = Trigger(events=(_USING_IT,))
# A label that no text uses, so that "that weapon" can mean the one in hand.
_EACH = 999


class SuchPhrases:
    """The phrases of one rule so far."""

    def __init__(self) -> None:
        self._phrases: list[Phrase] = []
        # Those that were given something for a time, and so have a "before".
        self._for_a_time: list[Phrase] = []
        self._under_own_duration = False
        # Those that set off a trigger.
        self._set_off: list[Phrase] = []
        # The abilities, keywords and benefits that have been given.
        self._given: list[Thing] = []

    def forget(self) -> None:
        self._phrases = []

    def spell_out(self, node: SomeTree) -> SomeTree:
        found = list(walk(node))
        phrases = [part for part in found if isinstance(part, Phrase) and part.span]
        self._set_off += [e.subject for e in found if isinstance(e, Event) and isinstance(e.subject, Phrase)]
        # Under a condition, "such" could take in the condition too.
        plain = (
            isinstance(node, Clause)
            and not (node.closers or node.inner)
            and all(isinstance(opener, Until) for opener in node.openers)
        )
        self._phrases += [p if plain or not p.bare else p.but(bare=False) for p in phrases]
        if isinstance(node, Clause) and any(isinstance(opener, Until) for opener in node.openers):
            self._for_a_time += self._phrases[-len(phrases) :]
        if not any(isinstance(part, SuchAOne) for part in found):
            self._given += [part.granted for part in found if isinstance(part, Grant)]
            return node
        # Under a duration of its own, "such a move" is any like it, and not the one being made.
        self._under_own_duration = any(
            isinstance(p, Clause) and p.openers and isinstance(p.openers[0], Until) and _has_such(p)
            for p in found
        )
        return map_children(self._for_each_that_had_it(node), self._spelt_out)

    def _for_each_that_had_it(self, node: SomeTree) -> SomeTree:
        """ "If such a weapon already has it" is asked of each one, as it was before this rule gave it."""
        match node:
            case Clause(openers=[If(condition=Holds(subject=SuchAOne() as such) as test) as opener, *rest]):
                earlier = self._before(such)
                if (
                    _asks_what_it_has(test)
                    and len(earlier) == 1
                    and earlier[0] in self._for_a_time
                    and _can_be_said_again(earlier[0])
                ):
                    each = ForEach(
                        things=earlier[0].but(plural=False, bare=False, label=_EACH), span=such.span
                    )
                    has = _of_that_ability(test.predicate, self._ability_given())
                    had = Was(condition=has, at=_BEFORE_THIS_RULE, span=test.span)
                    asked = test.but(subject=_pointer(such), predicate=had)
                    return node.but(openers=(each, opener.but(condition=asked), *rest))
        return node

    def _ability_given(self) -> Thing:
        match self._given:
            case [given] if (any_value := of_any_value(given)) != given:
                return any_value
        return pointer_to("ability")

    def _before(self, such: SuchAOne) -> list[Phrase]:
        start = such.span[0] if such.span else 0
        return [p for p in self._phrases if p.noun == such.noun and p.span and p.span[1] <= start]

    def _any_like_it(self, such: SuchAOne) -> Phrase | SuchAOne:
        """After "each unit with this ability", or an earlier trigger, "such a unit" is any of them."""
        match self._before(such):
            case [Phrase(quantifier="a") as one, *others] if one in self._set_off and not such.filters:
                if others or not _can_be_said_again(one.but(plural=True)):
                    reason = f"ambiguous: ‘such a {such.noun}’ may be that one or any like it"
                    raise RefusalError("ambiguous_reference", reason, such.span)
                return one.but(span=such.span)
            case [Phrase(quantifier="all") as each] if _HAVING_THIS_RULE in each.filters and not such.filters:
                if _can_be_said_again(each.but(plural=True)):
                    # Where they are says which of them act now, and is no part of their sort.
                    sort = tuple(part for part in each.filters if part != _ON_THE_BATTLEFIELD)
                    return each.but(quantifier="a", filters=sort, plural=False, bare=False, span=such.span)
        return such

    def _spelt_out(self, node: Tree) -> Tree:
        if isinstance(node, Holds) and isinstance(node.subject, SuchAOne) and _is_asked_of_each(node):
            node = node.but(subject=_pointer(node.subject))
        if isinstance(node, Event) and isinstance(node.subject, SuchAOne):
            node = node.but(subject=self._any_like_it(node.subject))
        if not isinstance(node, SuchAOne):
            return map_children(node, self._spelt_out)
        earlier = self._before(node)
        if node.each and len(earlier) > 1:
            reason = f"ambiguous: ‘each such {node.noun}’ could mean several"
            raise RefusalError("ambiguous_reference", reason, node.span)
        any_like_it = self._under_own_duration and node.noun == "move"
        if (
            len(earlier) == 1
            and node.noun in ("weapon", "model")
            and earlier[0].bare
            and not (node.each or _is_a_class(earlier[0]))
        ):
            among = Relation(relation="among", object=_pointer(node).but(plural=True))
            return Phrase(noun=node.noun, quantifier="a", filters=(among,), span=node.span)
        if node.each or node.filters or len(earlier) != 1 or not (any_like_it or _is_a_class(earlier[0])):
            return _pointer(node)
        return earlier[0].but(quantifier="a", plural=False, bare=False, span=node.span)


def _has_such(node: Tree) -> bool:
    return any(isinstance(part, SuchAOne) for part in walk(node))


def _pointer(such: SuchAOne) -> Anaphor:
    return such.as_a(Anaphor)


def _is_a_class(phrase: Phrase) -> bool:
    return phrase.bare and _can_be_said_again(phrase)


def _can_be_said_again(phrase: Phrase) -> bool:
    """Words that point back would point elsewhere the second time, but for "your unit"."""
    pointers = {part.pointer for part in walk(phrase) if isinstance(part, Anaphor)}
    return phrase.plural and pointers <= {"your"}


def of_any_value(given: Thing) -> Thing:
    """The core rules ignore an ability’s number when a rule asks who has it."""
    if isinstance(given, Ability) and isinstance(own := given.ability, WeaponAbility) and not own.against:
        return given.but(ability=WeaponAbility(name=own.name))
    return given


def _of_that_ability(node: SomeTree, ability: Thing) -> SomeTree:
    """The ability that a weapon "already has" is the one just given, even if it is called "this ability"."""
    pointers = _THIS_RULE, pointer_to("ability")
    return map_children(node, lambda part: ability if part in pointers else _of_that_ability(part, ability))


def _is_asked_of_each(test: Holds) -> bool:
    """As a condition on "a weapon", one that passed would let in all the others."""
    return _asks_what_it_has(test) or noun_in(test.subject) == "weapon"


def _asks_what_it_has(test: Holds) -> bool:
    """ "If such a weapon already has it" asks about the time before the rule."""
    return any(isinstance(part, Relation) and part.relation == "having" for part in walk(test.predicate))

"""Spells out "such a unit" as any one of the units that the rule has just described."""

from warlex.lower.syntax import Anaphor, Clause, Holds, Phrase, Relation, SuchAOne, Until, walk
from warlex.model.ir.base import SomeTree, Tree, map_children
from warlex.model.refusal import RefusalError


class SuchPhrases:
    """The phrases of one rule so far."""

    def __init__(self) -> None:
        self._phrases: list[Phrase] = []
        self._under_own_duration = False

    def forget(self) -> None:
        self._phrases = []

    def spell_out(self, node: SomeTree) -> SomeTree:
        found = list(walk(node))
        phrases = [part for part in found if isinstance(part, Phrase) and part.span]
        # Under a condition, "such" could take in the condition too.
        plain = isinstance(node, Clause) and not (node.openers or node.closers or node.inner)
        self._phrases += [p if plain or not p.bare else p.but(bare=False) for p in phrases]
        if not any(isinstance(part, SuchAOne) for part in found):
            return node
        # Under a duration of its own, "such a move" is any like it, and not the one being made.
        self._under_own_duration = any(
            isinstance(p, Clause) and p.openers and isinstance(p.openers[0], Until) and _has_such(p)
            for p in found
        )
        return map_children(node, self._spelt_out)

    def _spelt_out(self, node: Tree) -> Tree:
        if isinstance(node, Holds) and isinstance(node.subject, SuchAOne) and _asks_what_it_has(node):
            node = node.but(subject=_pointer(node.subject))
        if not isinstance(node, SuchAOne):
            return map_children(node, self._spelt_out)
        start = node.span[0] if node.span else 0
        earlier = [p for p in self._phrases if p.noun == node.noun and p.span and p.span[1] <= start]
        if node.each and len(earlier) > 1:
            reason = f"ambiguous: ‘each such {node.noun}’ could mean several"
            raise RefusalError("ambiguous_reference", reason, node.span)
        any_like_it = self._under_own_duration and node.noun == "move"
        if node.each or node.filters or len(earlier) != 1 or not (any_like_it or _is_a_class(earlier[0])):
            return _pointer(node)
        return earlier[0].but(quantifier="a", plural=False, bare=False, span=node.span)


def _has_such(node: Tree) -> bool:
    return any(isinstance(part, SuchAOne) for part in walk(node))


def _pointer(such: SuchAOne) -> Anaphor:
    return such.as_a(Anaphor)


def _is_a_class(phrase: Phrase) -> bool:
    """Words that point back would point elsewhere if they were said again."""
    return phrase.plural and phrase.bare and not any(isinstance(part, Anaphor) for part in walk(phrase))


def _asks_what_it_has(test: Holds) -> bool:
    """ "If such a weapon already has it" asks about the time before the rule, which the IR cannot say."""
    return any(isinstance(part, Relation) and part.relation == "having" for part in walk(test.predicate))

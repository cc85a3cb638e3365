"""Spells out "such a unit" as any one of the units that the rule has just described."""

from typing import Any

from warlex.lower.outline import SuchAOne
from warlex.lower.syntax import Anaphor, Clause, Phrase
from warlex.model.ir import Holds, Relation, Until, walk
from warlex.model.ir.base import Node, map_children
from warlex.model.refusal import RefusalError


class Descriptions:
    """The phrases of one rule so far."""

    def __init__(self) -> None:
        self._phrases: list[Phrase] = []
        self._anew = False

    def forget(self) -> None:
        self._phrases = []

    def spell_out(self, node: Node) -> Any:
        found = list(walk(node))
        phrases = [part for part in found if isinstance(part, Phrase) and part.span]
        # Under a condition, "such" could take in the condition too.
        plain = isinstance(node, Clause) and not (node.openers or node.closers or node.inner)
        self._phrases += [p if plain or not p.bare else p.but(bare=False) for p in phrases]
        if not any(isinstance(part, SuchAOne) for part in found):
            return node
        # Under a duration of its own, "such a move" is any like it, and not the one being made.
        self._anew = any(
            isinstance(p, Clause) and p.openers and isinstance(p.openers[0], Until) and _has_such(p)
            for p in found
        )
        return self._spelt(node)

    def _spelt(self, node: Any) -> Any:
        if isinstance(node, Holds) and isinstance(node.subject, SuchAOne) and _asks_what_it_has(node):
            return map_children(node.but(subject=_pointer(node.subject)), self._spelt)
        if not isinstance(node, SuchAOne):
            return map_children(node, self._spelt)
        start = node.span[0] if node.span else 0
        earlier = [p for p in self._phrases if p.noun == node.noun and p.span and p.span[1] <= start]
        if node.each and len(earlier) > 1:
            raise RefusalError(
                "ambiguous_reference", f"ambiguous: ‘each such {node.noun}’ could mean several"
            )
        repeatable = len(earlier) == 1 and (_is_a_class(earlier[0]) or (self._anew and node.noun == "move"))
        if node.each or node.filters or not repeatable:
            return _pointer(node)
        return earlier[0].but(quantifier="a", plural=False, bare=False, span=node.span)


def _has_such(node: Node) -> bool:
    return any(isinstance(part, SuchAOne) for part in walk(node))


def _pointer(such: SuchAOne) -> Anaphor:
    return Anaphor(pointer="that", noun=such.noun, filters=such.filters, span=such.span)


def _is_a_class(phrase: Phrase) -> bool:
    """Words that point back would point elsewhere if they were said again."""
    return phrase.plural and phrase.bare and not any(isinstance(part, Anaphor) for part in walk(phrase))


def _asks_what_it_has(test: Holds) -> bool:
    """ "If such a weapon already has it" asks about the time before the rule, which the IR cannot say."""
    return any(isinstance(part, Relation) and part.relation == "having" for part in walk(test.predicate))

"""Finds the names of Orders that no rule declares, by the exclamation mark that ends each."""

from collections.abc import Iterator

from warlex.parser.terms.term import joined
from warlex.parser.words import Word

_BEFORE = frozenset({"the", ",", "and", "or"})
_INSIDE = frozenset({"of", "the", "and", "to", "!"})
_ORDERS = frozenset({"order", "orders"})
_LONGEST = 8


def cited_orders(words: list[Word]) -> Iterator[tuple[str, int, int]]:
    """Each name with its start and end, as in "the Hold Fast! and Wade On! Orders"."""
    texts = tuple(word.text for word in words)
    for start in range(1, len(words)) if "!" in texts else ():
        if texts[start - 1] not in _BEFORE or not words[start].written.istitle():
            continue
        for end in range(start + 1, min(len(words), start + _LONGEST)):
            last = words[end - 1]
            if not (last.written.istitle() or last.text in _INSIDE) or texts[end - 2 : end] == ("!", "and"):
                break
            if last.text == "!" and texts[end] in _ORDERS | _BEFORE and not _ORDERS.isdisjoint(texts[end:]):
                yield joined(texts[start:end]), start, end

"""Finds the names that no rule of the scope declares, by the way in which a sentence cites them."""

from collections.abc import Iterator

from warlex.parser.terms.core import is_core_word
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


def cited_states(words: list[Word]) -> Iterator[tuple[str, int, int]]:
    """Each state that is named with its source: "is singed by this model’s Cinders ability"."""
    texts = [word.text for word in words]
    for at in range(1, len(texts) - 1) if "ability" in texts else ():
        participle = texts[at].endswith("ed") and not is_core_word(texts[at])
        owned = texts[at + 1] == "by" and "’s" in texts[at + 3 : at + 5]
        if texts[at - 1] in ("is", "are") and participle and owned:
            yield texts[at], at, at + 1

"""What the form of a word says about its phrase."""

from collections.abc import Sequence
from typing import Literal

from warlex.model.ir import Node
from warlex.parser.words import Word
from warlex.text.inflect import is_past

Form = Literal["base", "third", "past", "ing"]

_ADVERBS = frozenset(
    {
        "{",
        "automatically",
        "then",
        "immediately",
        "each",
        "now",
        "still",
        "also",
        "just",
        "either",
        "first",
        "otherwise",
    }
)
_SINGULAR = frozenset({"is", "was", "has", "does"})
_PLURAL = frozenset({"are", "were", "have", "do"})
AUXILIARIES = _SINGULAR | _PLURAL | {"can", "cannot", "could", "would", "did", "not", "{"}


def first_verb(words: Sequence[Word], node: Node | None = None) -> str:
    """The first word, adverbs aside, of the words or of the part of them that a node spans."""
    start = node.span[0] if node and node.span else 0
    return next((word.text for word in words if word.start >= start and word.text not in _ADVERBS), "")


def forms_of(verb: str) -> set[Form]:
    if verb in ("hit", "set", "put"):
        return {"base", "past"}
    if is_past(verb):
        return {"past"}
    if verb.endswith("ing"):
        return {"ing"}
    return {"third"} if verb.endswith("s") and not verb.endswith("ss") else {"base"}


def is_plural_verb(verb: str) -> bool | None:
    """None where the verb does not show its number."""
    if verb in _SINGULAR or verb in _PLURAL:
        return verb in _PLURAL
    forms = forms_of(verb)
    return None if verb in AUXILIARIES or "past" in forms else forms == {"base"}


def says_and(words: Sequence[Word], node: Node) -> bool:
    """Whether a plain "and", and not "and/or", is among the words that a node spans."""
    start, end = node.span or (0, 0)
    texts = [word.text for word in words if start <= word.start < end]
    return "and" in texts and "or" not in texts

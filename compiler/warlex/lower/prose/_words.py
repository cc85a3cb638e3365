"""What the form of a word says about its phrase."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from warlex.lower.forest import MisfitError, require
from warlex.model.ir.base import Tree
from warlex.model.ir.verbs import IRREGULAR, VERBS, conjugate
from warlex.parser.words import Word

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
_FORM_NAMES: dict[Form, str] = {
    "base": "its base form, like ‘shoot’",
    "third": "the present tense, like ‘shoots’",
    "past": "the past tense, like ‘shot’",
    "ing": "its -ing form, like ‘shooting’",
}
_SINGULAR = frozenset({"is", "was", "has", "does"})
_PLURAL = frozenset({"are", "were", "have", "do"})
AUXILIARIES = _SINGULAR | _PLURAL | {"can", "cannot", "could", "would", "did", "not", "{"}


def first_verb(words: Sequence[Word], node: Tree | None = None) -> str:
    """The first word, adverbs aside, of the words or of the part of them that a node spans."""
    start = node.span[0] if node and node.span else 0
    return next((word.text for word in words if word.start >= start and word.text not in _ADVERBS), "")


def _known_forms() -> dict[str, set[Form]]:
    verbs = {wording.split()[0] for row in VERBS.values() if not row.passive for wording in row.wordings}
    found: dict[str, set[Form]] = defaultdict(set, were={"past"})
    for base, third, past, participle, ing in map(conjugate, verbs | IRREGULAR.keys()):
        found[base].add("base")
        found[third].add("third")
        found[past].add("past")
        found[ing].add("ing")
        # "They become" is the present, though "become" is the participle too.
        if participle != base:
            found[participle].add("past")
    return dict(found)


_KNOWN_FORMS = _known_forms()


def forms_of(verb: str) -> set[Form]:
    """The forms that a word can be. For a word that is not in the table of verbs, its ending tells."""
    if verb in _KNOWN_FORMS:
        return _KNOWN_FORMS[verb]
    if verb.endswith("ed"):
        return {"past"}
    if verb.endswith("ing"):
        return {"ing"}
    return {"third"} if verb.endswith("s") and not verb.endswith("ss") else {"base"}


def forms_at(words: Sequence[Word], node: Tree) -> set[Form]:
    """The forms that a node's first verb can be."""
    return forms_of(first_verb(words, node))


def require_participle(words: Sequence[Word], node: Tree) -> None:
    """After "has", a participle can be spelt as the base form is: "has become"."""
    verb = first_verb(words, node)
    if conjugate(verb).participle != verb:
        require_form("past", words, node)


def require_form(form: Form, words: Sequence[Word], node: Tree | None = None) -> None:
    verb = first_verb(words, node)
    if form not in forms_of(verb):
        raise MisfitError(f"‘{verb}’ must be in {_FORM_NAMES[form]}")


def require_present(words: Sequence[Word], node: Tree | None = None) -> None:
    verb = first_verb(words, node)
    if verb == "be" or forms_of(verb).isdisjoint(("base", "third")):
        raise MisfitError(f"‘{verb}’ must be in {_FORM_NAMES['third']}")


def is_plural_verb(verb: str) -> bool | None:
    """None where the verb does not show its number."""
    if verb in _SINGULAR or verb in _PLURAL:
        return verb in _PLURAL
    forms = forms_of(verb)
    return None if verb in AUXILIARIES or "past" in forms else forms == {"base"}


def says_and(words: Sequence[Word], node: Tree) -> bool:
    """Whether a plain "and", and not "and/or", is among the words that a node spans."""
    start, end = node.span or (0, 0)
    texts = [word.text for word in words if start <= word.start < end]
    return "and" in texts and "or" not in texts


def name_as_written(words: Sequence[Word]) -> str:
    """A name that is known by its capitals alone. Only small words inside it can do without one."""
    name = words[0].written
    for before, word in pairwise(words):
        name += ("-" if word.hyphenated else "" if before.end == word.start else " ") + word.written
    first, *rest = name.split()
    small = {part for part in (first, *rest) if part[0].islower()}
    inside = not (first[0].islower() or (rest and rest[-1][0].islower()))
    require(inside and small <= {"of", "the", "with", "in", "on"}, "a name is capitalised")
    return name


def is_abbreviation(word: Word) -> bool:
    return len(word.text) <= 2 and word.written[0].isupper()


def require_abbreviation(word: Word) -> None:
    """Only a short name such as T or Sv stands before its value with nothing between them."""
    require(is_abbreviation(word), "that word is no characteristic here")

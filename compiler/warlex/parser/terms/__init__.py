"""The declare stage: a rule's text to the terms that it declares, such as Scorched or Cinder tokens.

Nothing here depends on the grammar, so a new word in the grammar cannot hide a name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from warlex.parser.terms.candidates import Candidate, candidate, is_used_by_its_owner, places
from warlex.parser.terms.core import CORE_TERMS, in_core_words
from warlex.parser.terms.declarations import DECLARING_RULES, heading
from warlex.parser.terms.term import Phrase, Sort, Term
from warlex.parser.words import Word, split_words, word_texts
from warlex.text.headings import heading_end
from warlex.text.memory import Memo, remembered

__all__ = ["Sort", "Term", "declare", "granted_keywords"]

_CAPITALS = r"[A-Z][A-Z’-]{2,}(?: [A-Z][A-Z’-]+)*"
_GRANTED = re.compile(
    rf"(?<=[a-z] ){_CAPITALS}(?:(?:,|,? and|,? or) {_CAPITALS}){{0,8}}(?= keywords?\b| \(see Keywords\))"
)
_MOVE_DEFINED = re.compile(r"move [. -]+(?:to do|when doing) so")
_CHOICE = re.compile(r"\b(?:select|choose)\b[^.\n]{0,160}\b(?:following|below)\b", re.IGNORECASE)


@remembered(1 << 11)
def declare(text: str, *, defining: bool) -> tuple[Term, ...]:
    """The terms that a text declares, in the order of their declarations.

    An army or detachment rule is `defining`: it declares capitalised terms for other rules to use. Any
    other term must come twice in the text, once where it is given and once where it is used, unless the
    rule says that its owner can use it.
    """
    words = split_words(text.replace("\n", "."))
    texts = tuple(word.text for word in words)
    found: dict[Phrase, list[tuple[int, int]]] = defaultdict(list)
    for start, end in places(words):
        # The heading "Ember Abilities" is about the abilities called Ember.
        if texts[start:end] not in CORE_TERMS and texts[end - 1] != "abilities":
            found[texts[start:end]].append((start, end))
    counts = _counts(texts, set(found))
    terms = []
    for phrase, where in found.items():
        # "It can make a Pounce move. To do so, …" defines the move without naming it again.
        is_a_move = _MOVE_DEFINED.match(" ".join(texts[where[0][1] : where[0][1] + 8]))
        if counts[phrase] > 1 or is_a_move or _needs_no_repeat(words, where[0][0], defining):
            terms.append(_declared([candidate(words, texts, *place) for place in where]))
    terms += (term for term in _whole_headings(text) if defining and term.words not in found)
    return _with_options(sorted(filter(None, terms), key=_start), text)


DEFINED_TERMS = Memo(partial(declare, defining=True), 1 << 11)


def defined_terms(text: str) -> tuple[Term, ...]:
    """Those of an army or detachment rule, which every scope of its snapshot needs."""
    return DEFINED_TERMS[text]


def _needs_no_repeat(words: list[Word], start: int, defining: bool) -> bool:
    return is_used_by_its_owner(words, start) or (defining and not words[start].written.islower())


@remembered(1 << 11)
def granted_keywords(text: str) -> frozenset[str]:
    """The keywords that a rule hands out, which no datasheet lists."""
    return frozenset(name for listed in _GRANTED.findall(text) for name in re.findall(_CAPITALS, listed))


def _whole_headings(text: str) -> Iterator[Term]:
    """A line that is a heading is one name, with all its small words and marks: "Stand, and Burn!"."""
    for line in re.finditer(r"^[^\W\d][^\n:(\d]*$", text, re.MULTILINE):
        words = word_texts(line[0])
        if heading_end(line[0]) == len(line[0]) and not in_core_words(words) and words[-1] != "abilities":
            yield Term(words, None, line.span(), heading.__name__)


def _counts(texts: Phrase, phrases: set[Phrase]) -> Counter[Phrase]:
    """How often each of the phrases comes, in any case."""
    first_words, lengths = {phrase[0] for phrase in phrases}, {len(phrase) for phrase in phrases}
    return Counter(
        texts[at : at + length]
        for at, first in enumerate(texts)
        if first in first_words
        for length in lengths
        if at + length <= len(texts)
    )


def _declared(occurrences: list[Candidate]) -> Term | None:
    for rule, sort in DECLARING_RULES:
        for found in filter(rule, occurrences):
            return Term(found.words, sort, found.span, rule.__name__)
    return None


def _with_options(terms: list[Term], text: str) -> tuple[Term, ...]:
    """A heading that comes after "select one of the following" names an option."""
    headings = {term for term in terms if term.declared_by == heading.__name__}
    choice = _CHOICE.search(text) if headings else None
    return tuple(
        term._replace(sort="option") if choice and term in headings and _start(term) > choice.end() else term
        for term in terms
    )


def _start(term: Term) -> int:
    return term.span[0] if term.span else 0

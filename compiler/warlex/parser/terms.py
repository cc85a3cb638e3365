"""Finds the states, resources and areas that a rule introduces by name, such as Afflicted or Pain tokens."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from warlex.parser.words import Word, split_words
from warlex.text.memory import remembered

Phrase = tuple[str, ...]

_LONGEST = 5
_JOINERS = frozenset({"of", "the", "from", "for", "in", "to", "da", "’s"})
_PARTICLES = frozenset({"up", "down", "the"})
_COUNTERS = frozenset({"token", "tokens", "dice", "marker", "markers", "point", "points"})
# These say what sort of thing a name is, and are no part of it.
SORTS = frozenset({"stratagem", "stratagems", "enhancement", "enhancements"})
_OWNERS = frozenset({"’s", "your", "its"})
_COPULAS = frozenset({"is", "are", "becomes", "become", "be"})
_CAPITALS = r"[A-Z][A-Z’-]{2,}(?: [A-Z][A-Z’-]+)*"
_HANDED_OUT = re.compile(rf"(?<=[a-z] ){_CAPITALS}(?:(?:,|,? and|,? or) {_CAPITALS}){{0,8}}(?= keywords?\b)")


def introduced_terms(text: str, grammar_words: Container[str], *, defining: bool) -> set[Phrase]:
    """The terms of a text, each with a word that the grammar does not know.

    An army or detachment rule is `defining`: all its capitalised phrases count. In any other rule a term
    must come twice, once where it is given and once where it is used.
    """
    words = _words(text)
    texts = tuple(word.text for word in words)
    found = set(_capitalised(words, grammar_words))
    states = {*_states(words, grammar_words), *_possessions(words, grammar_words)}
    openings = {phrase[0] for phrase in found | states}
    lengths = {len(phrase) for phrase in found | states}
    counts = Counter(
        texts[at : at + length]
        for at, first in enumerate(texts)
        if first in openings
        for length in lengths
        if at + length <= len(texts)
    )
    return {phrase for phrase in found | states if counts[phrase] > 1 or (defining and phrase in found)}


@remembered(256)
def _words(text: str) -> list[Word]:
    return split_words(text.replace("\n", " . "))


def introduced_keywords(text: str) -> set[str]:
    """The runs of words in capitals: keywords that a rule hands out, which no datasheet lists."""
    return {keyword for listed in _HANDED_OUT.findall(text) for keyword in re.findall(_CAPITALS, listed)}


def _capitalised(words: list[Word], known: Container[str]) -> Iterator[Phrase]:
    end = 0
    for at, word in enumerate(words):
        if at < end or word.written == word.text or not _is_title(word):
            continue
        opens = at == 0 or words[at - 1].text in ".:|-"
        if opens and word.text in known and not _is_heading(words, at):
            continue
        end = _title_end(words, at)
        phrase = tuple(word.text for word in words[at:end])
        counted = end < len(words) and words[end].text in _COUNTERS
        unknown = counted or any(word not in known for word in phrase)
        if unknown and len(phrase) <= _LONGEST and not (opens and len(phrase) == 1):
            yield phrase


def _is_heading(words: list[Word], at: int) -> bool:
    end = _title_end(words, at)
    return end > at + 1 and (end == len(words) or words[end].text in ".:(") and words[at].text != "the"


def _title_end(words: list[Word], at: int) -> int:
    end = at + 1
    for ahead in range(at + 1, len(words)):
        word = words[ahead]
        if word.text in SORTS:
            break
        hyphenated = word.start == words[ahead - 1].end + 1 and word.text in ("up", "down")
        if _is_title(word) or (ahead == end and (word.text == "!" or hyphenated)):
            end = ahead + 1
        elif word.text not in _JOINERS:
            break
    return end


def _is_title(word: Word) -> bool:
    return word.written[:1].isupper() and word.written[1:].islower()


def _states(words: list[Word], known: Container[str]) -> Iterator[Phrase]:
    """What follows "is" in lower case: "suppressed", "riled up", "losing the wager"."""
    for at, word in enumerate(words[1:], 1):
        if words[at - 1].text in _COPULAS and word.written.islower():
            rest = [after.text for after in words[at + 1 : at + 3]]
            length = 0 if not rest or rest[0] not in _PARTICLES else 2 if rest[0] == "the" else 1
            phrase = (word.text, *rest[:length])
            if word.text not in known or (word.text.endswith("ing") and phrase[-1] not in known):
                yield phrase


def _possessions(words: list[Word], known: Container[str]) -> Iterator[Phrase]:
    """What follows an owner in lower case: "quarry", "hated foe", "focus of hatred"."""
    texts = [word.text for word in words]
    for at, word in enumerate(words[1:], 1):
        if texts[at - 1] in _OWNERS and word.written.islower() and word.text not in known:
            end = at + 1
            while (
                end < len(texts) and texts[end + (texts[end] == "of" and end + 1 < len(texts))] not in known
            ):
                end += 1 + (texts[end] == "of")
            if end - at <= _LONGEST:
                yield tuple(texts[at:end])

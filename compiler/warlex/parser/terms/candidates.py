"""Finds the phrases of a text that could be terms. The declaring rules decide which of them are."""

from collections.abc import Iterator
from typing import NamedTuple

from warlex.parser.terms.core import FUNCTION_WORDS, is_core_word
from warlex.parser.terms.term import Phrase
from warlex.parser.words import Word

MAX_TERM_WORDS = 5
COPULAS = frozenset({"is", "are", "becomes", "become", "be"})
OWNERS = frozenset({"’s", "your", "its"})
# These say what kind of rule a name belongs to, and are no part of it.
RULE_KINDS = frozenset({"stratagem", "stratagems", "enhancement", "enhancements"})

_JOINERS = frozenset({"of", "the", "from", "for", "in", "to", "da", "’s"})
_USES = ("can use its", "can use this model ’s", "can use this unit ’s")
_SENTENCE_MARKS = frozenset(".:|-")
# How far a declaring rule can look to each side.
_CONTEXT = 24


class Candidate(NamedTuple):
    """A phrase, with the words before and after it in lower case. A line break counts as a full stop."""

    words: Phrase
    span: tuple[int, int]
    capitalised: bool
    before: str
    after: str


def places(words: list[Word]) -> Iterator[tuple[int, int]]:
    """Where each candidate starts and ends: capitalised phrases, and lower case after "is" or an owner."""
    end, previous = 0, "."
    for at, word in enumerate(words):
        if at >= end:
            if is_used_by_its_owner(words, at) and (name_end := _noun_end(words, at)) > at + 1:
                end = name_end
            elif word.written != word.text and _is_title(word):
                end = _capitalised_end(words, at, opens=previous in _SENTENCE_MARKS)
            elif previous in COPULAS and word.written.islower():
                end = _state_end(words, at)
            elif previous == "to" and at > 1 and words[at - 2].text == "choose":
                end = _choice_end(words, at)
            elif previous in OWNERS and word.written.islower():
                end = _noun_end(words, at)
            if previous in COPULAS and _is_a_state_with_a_place(words[at : at + 5]):
                yield at, at + 4
            if at < end <= at + MAX_TERM_WORDS:
                yield at, end
        if previous not in COPULAS or word.text not in ("also", "now"):
            previous = word.text


def is_used_by_its_owner(words: list[Word], at: int) -> bool:
    """Whether the word starts the name in "it can use its booster", or "this model’s booster"."""
    if not at or words[at - 1].text not in OWNERS:
        return False
    return " ".join(word.text for word in words[max(0, at - 5) : at]).endswith(_USES)


def candidate(words: list[Word], texts: Phrase, start: int, end: int) -> Candidate:
    return Candidate(
        words=texts[start:end],
        span=(words[start].start, words[end - 1].end),
        capitalised=_is_title(words[start]),
        before=" ".join((".",) * (start <= _CONTEXT) + texts[max(0, start - _CONTEXT) : start]),
        after=" ".join((*texts[end : end + _CONTEXT], ".")),
    )


def _is_title(word: Word) -> bool:
    return word.written[:1].isupper() and word.written[1:].islower()


def _capitalised_end(words: list[Word], at: int, *, opens: bool) -> int:
    """A sentence's first word has a capital anyway, so a core word there starts nothing but a heading."""
    end = _title_end(words, at)
    # "Issue the Forward March Order" opens with a verb.
    if opens and (is_core_word(words[at].text) or (at + 1 < end and words[at + 1].text == "the")):
        stands_alone = end == len(words) or words[end].text in (".", ":", "(")
        is_an_order = words[end - 1].text == "order" and at + 1 < end and words[at + 1].text == "the"
        return end if stands_alone and words[at].text != "the" and not is_an_order else at
    return end


def _title_end(words: list[Word], at: int) -> int:
    end = at + 1
    for ahead in range(at + 1, len(words)):
        word = words[ahead]
        if word.text in (*RULE_KINDS, "marker", "markers") or [w.text for w in words[ahead : ahead + 2]] == [
            "aura",
            "ability",
        ]:
            break
        particle = word.start == words[ahead - 1].end + 1 and word.text in ("up", "down")
        if _is_title(word) or (ahead == end and (word.text == "!" or particle)):
            end = ahead + 1
        elif word.text not in _JOINERS:
            break
    return end


def _state_end(words: list[Word], at: int) -> int:
    """One word, "mud-caked", "rune marked", "riled up" or "losing the wager"."""
    first, *rest = (word.text for word in words[at : at + 3])
    if first in FUNCTION_WORDS:
        return at
    if first.endswith("ing") and len(rest) == 2 and rest[0] == "the" and not is_core_word(rest[1]):
        return at + 3
    if is_core_word(first):
        return at
    if rest[:1] in (["by"], ["with"]) and (end := _agent_end(words, at)):
        return end
    participle = bool(rest) and rest[0].endswith("ed") and not is_core_word(rest[0])
    return (
        at + 2 if rest and (participle or rest[0] in ("up", "down") or words[at + 1].hyphenated) else at + 1
    )


def _choice_end(words: list[Word], at: int) -> int:
    """The rest of the sentence in "you can choose to risk it", if its verb is not the game's."""
    end = next((ahead for ahead in range(at, len(words)) if words[ahead].text == "."), len(words))
    return at if is_core_word(words[at].text) else end


def _agent_end(words: list[Word], at: int) -> int | None:
    """The end of "caught by the blaze", if the text says all of that again."""
    texts = [word.text for word in words]
    start = at + 2 + (texts[at + 2 : at + 3] in (["a"], ["an"], ["the"]))
    end = start
    while end < len(texts) and (
        not is_core_word(texts[end]) or (len(texts[end]) == 1 and texts[end].isalpha())
    ):
        end += 1
    again = any(texts[later : later + end - at] == texts[at:end] for later in range(end, len(texts)))
    return end if end > start and again else None


def _is_a_state_with_a_place(words: list[Word]) -> bool:
    """ "Mired in sucking mud", at the end of a clause."""
    texts = [word.text for word in words]
    ends = len(texts) == 4 or (len(texts) == 5 and texts[4] in ".,")
    return ends and texts[1] == "in" and not is_core_word(texts[0]) and not is_core_word(texts[2])


def _noun_end(words: list[Word], at: int) -> int:
    """The words up to the next core word: "quarry", "hated foe", "focus of hatred"."""
    end = at
    for ahead in range(at, len(words)):
        if not is_core_word(words[ahead].text):
            end = ahead + 1
        elif not at < ahead == end or words[ahead].text != "of":
            break
    return end

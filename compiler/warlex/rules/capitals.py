"""Puts the keywords of a rule's text in capitals, however the source wrote them."""

import re
from collections.abc import Iterator

from warlex.model.ir import Keyword, walk
from warlex.model.ir.equipment.filters import KeywordSet
from warlex.parser.glr import Token
from warlex.parser.known import CORE_KEYWORDS
from warlex.parser.lexicon import KEYWORD, Lexicon
from warlex.parser.terms.candidates import RULE_KINDS
from warlex.parser.terms.core import in_core_words
from warlex.rules.sentences import ParsedSentence

# Weapon abilities are written like keywords.
_BRACKETED = re.compile(r"\[[^\[\]\n]{1,60}\]")


def capitalised(text: str, steps: list[ParsedSentence], lexicon: Lexicon) -> str:
    """The text with the same length, so spans hold. A sentence need not have parsed."""
    letters = list(text)
    for step in steps:
        for token in step.parsed.names:
            if token.terminal == KEYWORD and _needs_capitals(token, step, lexicon):
                words, start = step.parsed.words, step.source.start
                for at in range(start + words[token.start].start, start + words[token.end - 1].end):
                    letters[at] = upper if len(upper := letters[at].upper()) == 1 else letters[at]
    return _BRACKETED.sub(_in_capitals, "".join(letters))


def _needs_capitals(token: Token, step: ParsedSentence, lexicon: Lexicon) -> bool:
    words = step.parsed.words
    written = words[token.start : token.end]
    if all(word.written.isupper() for word in written) or not lexicon.is_keyword(written):
        return False
    is_mended = step.source.text[written[0].start : written[0].end] != written[0].written
    if is_mended or any(word.text in RULE_KINDS for word in words[token.end : token.end + 1]):
        return False
    return _looks_like_a_keyword(token, step) or _is_read_as_a_keyword(token, step)


def _looks_like_a_keyword(token: Token, step: ParsedSentence) -> bool:
    """It has a capital, is no part of a longer name, and is no everyday word of the rules."""
    written, names = step.parsed.words[token.start : token.end], step.parsed.names
    inside_a_name = any(
        n.start <= token.start
        and token.end <= n.end
        and n.end - n.start > len(written)
        and not _all_keywords(n, names)
        for n in names
    )
    is_titled = len(written) > 1 and all(word.written.istitle() for word in written)
    plain = token.value not in CORE_KEYWORDS and in_core_words(word.text for word in written)
    return not (inside_a_name or (plain and not is_titled) or written[0].written.islower())


def _is_read_as_a_keyword(token: Token, step: ParsedSentence) -> bool:
    """Not all nodes have spans yet, so it must be read as one as often as the sentence has it."""
    written = sum(name.terminal == KEYWORD and name.value == token.value for name in step.parsed.names)
    return sum(keyword == token.value for keyword in _keywords_read(step)) >= written


def _keywords_read(step: ParsedSentence) -> Iterator[str]:
    for node in walk(step.parsed.readings) if len(step.parsed.readings) == 1 else ():
        if isinstance(node, Keyword):
            yield node.keyword
        elif isinstance(node, KeywordSet):
            yield from node.keywords


def _in_capitals(bracketed: re.Match[str]) -> str:
    upper = bracketed[0].upper()
    return upper if len(upper) == len(bracketed[0]) else bracketed[0]


def _all_keywords(name: Token, names: tuple[Token, ...]) -> bool:
    covered = {at for token in names if token.terminal == KEYWORD for at in range(token.start, token.end)}
    return covered >= set(range(name.start, name.end))

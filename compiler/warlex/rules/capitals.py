"""Puts the keywords of a rule's text in capitals, however the source wrote them."""

import re

from warlex.parser.glr import Token
from warlex.parser.known import CORE_KEYWORDS
from warlex.parser.lexicon import KEYWORD, Lexicon, grammar_words
from warlex.rules.steps import Step

# Weapon abilities are written like keywords.
_BRACKETED = re.compile(r"\[[^\[\]\n]{1,60}\]")


def capitalised(text: str, steps: list[Step], lexicon: Lexicon) -> str:
    """The text with the same length, so spans hold. It does not depend on whether a sentence parsed."""
    letters = list(text)
    for step in steps:
        words, names = step.parsed.words, step.parsed.names
        for token in names:
            written = words[token.start : token.end]
            if token.terminal != KEYWORD or not lexicon.is_keyword(written):
                continue
            inside_a_name = any(
                n.start <= token.start
                and token.end <= n.end
                and n.end - n.start > len(written)
                and not _all_keywords(n, names)
                for n in names
            )
            plain = token.value not in CORE_KEYWORDS and all(word.text in grammar_words() for word in written)
            if inside_a_name or plain or written[0].written.islower():
                continue
            for at in range(step.stretch.start + written[0].start, step.stretch.start + written[-1].end):
                letters[at] = upper if len(upper := letters[at].upper()) == 1 else letters[at]
    return _BRACKETED.sub(_in_capitals, "".join(letters))


def _in_capitals(bracketed: re.Match[str]) -> str:
    upper = bracketed[0].upper()
    return upper if len(upper) == len(bracketed[0]) else bracketed[0]


def _all_keywords(name: Token, names: tuple[Token, ...]) -> bool:
    covered = {at for token in names if token.terminal == KEYWORD for at in range(token.start, token.end)}
    return covered >= set(range(name.start, name.end))

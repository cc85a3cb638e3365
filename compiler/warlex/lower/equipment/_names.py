"""Finds the words that can be the name of an item or a model.

Those names are the grammar's one open slot. It stays safe because a name that the datasheet does not know
cannot hold a number, or any of the words with which English builds a condition or a clause.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from warlex.parser.glr import Token
from warlex.parser.lexicon import KEYWORD, NAME, WEAPON, Lexicon
from warlex.parser.tokens import NUMBER_WORDS
from warlex.parser.words import Word
from warlex.text.nouns import singular

LONGEST_NAME = 6

# Determiners; the rules' own terms; pronouns; conjunctions; prepositions; auxiliaries, adverbs and verbs.
_FUNCTION_WORDS = frozenset(NUMBER_WORDS).union(
    """
    a an the this that these those each every all any some no none both either neither another other others
    such same different several many few fewer more most less least half dozen once twice thrice

    additional following listed duplicate duplicates maximum minimum max min option options choice model
    models unit units army turn phase round point points pts free ability abilities keyword remaining

    i you your it its itself they them their he him his she her we our who whom whose which what whichever
    whatever nothing anything something everything nobody anyone someone

    and or nor but if unless when whenever where wherever while whilst until because although though since
    so than then as provided providing assuming given except excepting excluding including whether

    about above after against alongside among at before behind below beside besides between beyond by
    despite during for from in inside instead into like minus near of off on onto outside over per plus
    through to under up upon versus via with within without

    am is are was were be been being has have had having do does did can cannot could may might must shall
    should will would not never always only also too again already ever even just still sometimes often
    otherwise additionally optionally respectively together apiece here there now equipped armed carrying
    replace replaces replaced replacing take takes taken taking added using allowed
    """.split()  # noqa: SIM905
)
# A name ends in a noun; a participle or an adverb after it starts to say something about it. In a name of
# two words, one in -ing is the noun: "ablative plating".
_TRAILING = re.compile(r"(?: \w{3,}(?:(?<!e)ed|(?<!b)ly)| .+ \w{3,}ing)$")
_DICE = re.compile(r"\d*d\d+")


class Name(NamedTuple):
    """An item's name as its table has it, or else as written; its singular; and whether it was a plural."""

    text: str
    one: str
    is_plural: bool


class NameFinder(Lexicon):
    """A lexicon for one sentence, with the tokens that names.lark declares."""

    def __init__(self, lexicon: Lexicon, sentence: str) -> None:
        self._lexicon = lexicon
        self._sentence = sentence

    def tokens(self, words: list[Word]) -> list[Token]:
        # Capitals alone would make a name of any words at all.
        quiet = [
            word._replace(written=word.written.title()) if word.written.isupper() else word for word in words
        ]
        known = self._lexicon.tokens(quiet)
        weapons = [self._weapon(token, words) for token in known if token.terminal == WEAPON]
        found = [*weapons, *self._runs(words, weapons)]
        # A weapon with "and" in its name is not two weapons.
        for whole in weapons:
            if any(word.text == "and" for word in words[whole.start : whole.end]):
                found = [t for t in found if t is whole or not whole.start <= t.start < t.end <= whole.end]
        for token in known:
            written = self._spell(words[token.start : token.end])
            if token.terminal == KEYWORD:
                found += [token, token._replace(terminal="MODEL", value=written)]
            elif token.terminal == NAME:
                found.append(token._replace(value=written))
        found += [
            Token("_OR_LINE", None, at, at + 1) for at, word in enumerate(words) if self._is_or_line(word)
        ]
        if quiet != words:
            found += [t for t in self._lexicon.tokens(words) if t not in known and _is_keyword(t, words)]
        return found

    def _is_or_line(self, word: Word) -> bool:
        return word.text == "or" and self._sentence[word.start - 1 : word.end + 1] == f"\n{word.written}\n"

    def _weapon(self, token: Token, words: list[Word]) -> Token:
        """A weapon's name with its hyphens as written, and singular or plural as its table has it."""
        *first, last = words[token.start : token.end]
        listed = str(token.value).rpartition(" ")[2]
        inflected = listed.isalpha() and last.text.isalpha() and listed != last.text
        text = self._spell([*first, last._replace(text=listed) if inflected else last])
        return token._replace(value=Name(text, text, inflected and singular(listed) == listed))

    def _runs(self, words: list[Word], weapons: list[Token]) -> Iterator[Token]:
        """Each longest run of words that a name can hold: a TERM, and a TITLE too if all have capitals."""
        run: list[range] = []
        for compound in (*self._compounds(words), None):
            if compound and _can_name(words[compound.start : compound.stop], inside=bool(run)):
                run.append(compound)
                continue
            if 0 < len(run) <= LONGEST_NAME:
                start, end = run[0].start, run[-1].stop
                text = self._spell(words[start:end])
                runs_on = any(weapon.start == start and weapon.end < end for weapon in weapons)
                if not runs_on and not _TRAILING.search(text):
                    yield Token("TERM", text, start, end)
                if all(self._has_capital(words[part.start]) for part in run):
                    yield Token("TITLE", text, start, end)
            run = []

    def _has_capital(self, word: Word) -> bool:
        """A word that has dropped its first letter, as ‘ead has, has dropped the capital too."""
        return not word.written[0].islower() or self._sentence.endswith("‘", 0, word.start)

    def _compounds(self, words: list[Word]) -> Iterator[range]:
        """The words that are written as one: two-handed, L7, X-101, ’ard, Waaagh!"""
        start = 0
        for at in range(1, len(words) + 1):
            if at == len(words) or not self._continues(words[start], words[at - 1], words[at]):
                yield range(start, at)
                start = at

    def _continues(self, first: Word, last: Word, word: Word) -> bool:
        gap = self._sentence[last.end : word.start]
        opens = first.text[0].isalpha() or first.text == "’"
        return (
            opens
            and gap in ("", "-")
            and word.start >= last.end
            and (word.text[0].isalnum() or word.text in "-!")
        )

    def _spell(self, words: list[Word]) -> str:
        parts = [words[0].text]
        for last, word in pairwise(words):
            gap = self._sentence[last.end : word.start]
            glued = word.text == "’s" or (gap in ("", "-") and word.start >= last.end)
            parts += [gap if glued else " ", word.written.lower() if word.text == "’s" else word.text]
        return "".join(parts)


def _can_name(compound: list[Word], *, inside: bool) -> bool:
    first = compound[0]
    if len(compound) > 1:
        return first.text != "non"
    if inside and first.written in ("One", "ONE"):
        return True
    return first.text[0].isalpha() and first.text not in _FUNCTION_WORDS and not _DICE.fullmatch(first.text)


def _is_keyword(token: Token, words: list[Word]) -> bool:
    """Whether a run of capitals that no list of names holds can be taken for a keyword."""
    texts = {word.text for word in words[token.start : token.end]}
    return token.terminal == KEYWORD and texts & _FUNCTION_WORDS <= {"of", "the"}

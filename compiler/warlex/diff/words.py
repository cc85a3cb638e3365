"""Text without what does not count: letter case, punctuation and the order of a list."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain, groupby
from zlib import crc32

from rapidfuzz import fuzz

from warlex.text.normalise import fold

# A sign and the plus of a roll belong to their number; the hyphen of a range does not.
_WORD = re.compile(r"(?:(?<![\w+])-|\+)?\d+(?:\+(?!\d))?|[^\W\d_]+")
_SPACED_PLUS = re.compile(r" \+ (?=\d)")
# Bullets, and pointers to other places in a book.
_LAYOUT = re.compile(r"^ *- |\((?:see [^()]*|below|above|pg \d+|\d\d(?:\.\d\d)+)\)", re.MULTILINE)
_ITEM = re.compile(r"( *)- ")
_ORDERED = re.compile(r"\b(sequence|in order|following order|steps)\b", re.IGNORECASE)


def words(text: str) -> list[str]:
    """The words and numbers of a text, in lower case and without accents."""
    return list(chain.from_iterable(map(_token_words, _SPACED_PLUS.sub("+", text).split())))


@lru_cache(maxsize=1 << 16)
def _token_words(token: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", token.casefold())
    return _WORD.findall(re.sub("[\u0300-\u036f’']", "", plain))


@lru_cache(maxsize=1 << 15)
def spelling(name: str) -> str:
    """What COUNTER-OFFENSIVE and Counteroffensive have in common."""
    return fold(name).replace(" ", "")


@lru_cache(maxsize=1 << 15)
def singular(name: str) -> str:
    """A spelling that a name shares with its plural."""
    return "".join(word.removesuffix("s") for word in fold(name).split())


def wording_key(text: str) -> str:
    """Equal for two texts that differ only in case, punctuation, layout or the order of a list."""
    return "".join(map(letters, _sorted_lists(text.split("\n")))) if "\n" in text else letters(text)


def same_words(old: str, new: str) -> bool:
    # A source that runs a list into its sentence has no items to sort.
    return old == new or letters(old) == letters(new) or wording_key(old) == wording_key(new)


def text_likeness(old: str, new: str) -> float:
    """The share of words that two texts have in common and in order, from 0 to 1."""
    return fuzz.ratio(_hashed_words(old), _hashed_words(new)) / 100 if old and new else 0


def name_likeness(old: str, new: str) -> float:
    """From 0 to 1, and 1 when one name has all the words of the other."""
    return max(fuzz.token_set_ratio(fold(old), fold(new)), fuzz.ratio(spelling(old), spelling(new))) / 100


@lru_cache(maxsize=1 << 15)
def letters(text: str) -> str:
    """A text's words run together, so that one text can be looked for in another."""
    if "(" in text or "- " in text:
        text = _LAYOUT.sub("", text)
    return "".join(map(_token_letters, _SPACED_PLUS.sub("+", text).split()))


@lru_cache(maxsize=1 << 16)
def _token_letters(token: str) -> str:
    return "".join(word if word.isalpha() else f"<{word}>" for word in _token_words(token))


@lru_cache(maxsize=1 << 13)
def _hashed_words(text: str) -> list[int]:
    return list(map(crc32, map(str.encode, words(text))))


def _sorted_lists(lines: list[str]) -> list[str]:
    """The lines with each list in alphabetical order, unless its lead-in makes it a series of steps."""
    result: list[str] = []
    for is_list, run in groupby(lines, key=lambda line: bool(_ITEM.match(line))):
        if is_list and not (result and _ORDERED.search(result[-1])):
            result += sorted(_items(list(run)), key=letters)
        else:
            result += run
    return result


def _items(lines: list[str]) -> list[str]:
    """The items of a list, each with the deeper ones below it."""
    items: list[str] = []
    for line in lines:
        if items and line.startswith(" "):
            items[-1] += "\n" + line
        else:
            items.append(line)
    return items

"""Text without what does not count: letter case, punctuation and the order of a list."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from rapidfuzz import fuzz

from warlex.text.normalise import fold

# A sign and the plus of a roll belong to their number; the hyphen of a range does not.
_WORD = re.compile(r"(?:(?<![\w+])-|\+ ?)?\d+(?:\+(?! ?\d))?|[^\W\d_]+")
_ITEM = re.compile(r"( *)- ")
_ORDERED = re.compile(r"\b(sequence|in order|following order|steps)\b", re.IGNORECASE)


def words(text: str) -> list[str]:
    """The words and numbers of a text, in lower case and without accents."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return _WORD.findall(re.sub("[\u0300-\u036f’']", "", plain))


def spelling(name: str) -> str:
    """What COUNTER-OFFENSIVE and Counteroffensive have in common."""
    return fold(name).replace(" ", "")


@lru_cache(maxsize=1 << 15)
def wording_key(text: str) -> str:
    """Equal for two texts that differ only in case, punctuation, layout or the order of a list."""
    return "".join(_letters(line) for line in _sorted_lists(text.split("\n")))


def same_words(old: str, new: str) -> bool:
    # A source that runs a list into its sentence has no items to sort.
    return old == new or wording_key(old) == wording_key(new) or _letters(old) == _letters(new)


def text_likeness(old: str, new: str) -> float:
    """The share of words that two texts have in common and in order, from 0 to 1."""
    return fuzz.ratio(words(old), words(new)) / 100 if old and new else 0


def name_likeness(old: str, new: str) -> float:
    """From 0 to 1, and 1 when one name has all the words of the other."""
    return max(fuzz.token_set_ratio(fold(old), fold(new)), fuzz.ratio(spelling(old), spelling(new))) / 100


def _letters(text: str) -> str:
    unmarked = re.sub(r"(?m)^ *- ", "", text)
    return "".join(word if word.isalpha() else f"<{word.replace(' ', '')}>" for word in words(unmarked))


def _sorted_lists(lines: list[str]) -> list[str]:
    """The lines with each list in alphabetical order, unless its lead-in makes it a series of steps."""
    result: list[str] = []
    for is_list, run in groupby(lines, key=lambda line: bool(_ITEM.match(line))):
        if is_list and not (result and _ORDERED.search(result[-1])):
            result += sorted(_items(list(run)), key=_letters)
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

"""When two spellings are one name, or one text."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from warlex.text.memory import remembered
from warlex.text.normalise import fold

_SIGN = re.compile(r"(?<![\w\"])[-–](?=D?\d)|\+")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)\W+(?=\d)")
_PLURAL = re.compile(r"(?:(?<=[sxz]|(?<=[cs])h)es|(?<!s)[sz]|(?<=[sxz]|(?<=[cs])h)e)\b")
_IRREGULAR = {"knives": "knife", "staves": "staff", "feet": "foot", "teeth": "tooth", "hooves": "hoof"}
# A name may have one typo from the first length on, and two from the second.
_SHORTEST_FOR_TYPOS = (6, 18)
# Out of 100. A heavy bolter and a heavy flamer score 75.
_LEAST_LIKENESS = 76


@remembered(1 << 14)
def name_key(name: str) -> str:
    """A name without case, accents, punctuation or spaces."""
    return fold(name).replace(" ", "") or name


def words(text: str) -> list[str]:
    """A text's words without case or punctuation. Signs count as words, for +1 is not -1."""
    signed = _SIGN.sub(lambda sign: " plus " if sign[0] == "+" else " minus ", text)
    return fold(_BETWEEN_NUMBERS.sub(" then ", signed)).split()


@remembered(1 << 12)
def text_key(text: str) -> str:
    """Equal for texts that differ only in markup, case, spacing or punctuation."""
    return "".join(words(text))


@remembered(1 << 14)
def singular_key(name: str) -> str:
    """Equal for a name and its plural, whichever of its words takes the ending, with or without "the"."""
    stems = (
        _IRREGULAR.get(word) or re.sub("ies$", "y", word) for word in fold(name).removeprefix("the ").split()
    )
    return _PLURAL.sub("", " ".join(stems)).replace(" ", "")


def near_key(key: str, known: Iterable[str]) -> str | None:
    """The one known key of which `key` could be a misspelling."""
    typos = sum(len(key) >= shortest for shortest in _SHORTEST_FOR_TYPOS)
    digits = re.findall(r"\d+", key)
    near = [
        other
        for other in known
        if OSA.distance(key, other, score_cutoff=typos) <= typos and re.findall(r"\d+", other) == digits
    ]
    return near[0] if len(near) == 1 else None


def closest_name(name: str, known: Iterable[str]) -> str | None:
    """The one known name that is most like `name`: with words added, left out or spelt another way."""
    scores = {other: _likeness(_stems(name), _stems(other)) for other in known}
    best = max(scores.values(), default=0)
    closest = [other for other, score in scores.items() if score == best]
    return closest[0] if len(closest) == 1 and best >= _LEAST_LIKENESS else None


def _stems(name: str) -> list[str]:
    return sorted(map(singular_key, fold(name).split()))


def _likeness(one: list[str], other: list[str]) -> float:
    if one and other and (set(one) <= set(other) or set(other) <= set(one)):
        return 100
    return fuzz.ratio(" ".join(one), " ".join(other))

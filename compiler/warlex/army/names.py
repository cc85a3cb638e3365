"""Finds what a list's names mean. Case, punctuation and plurals never matter; a typo is matched aloud."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from warlex.link.spelling import name_key, near_key, singular_key
from warlex.text.normalise import fold

T = TypeVar("T")


class NameIndex(Generic[T]):
    """Things by their names. A thing can have several names, and a name several things."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._by_name: dict[str, list[T]] = {}
        self._by_singular: dict[str, list[T]] = {}
        for name, thing in named:
            for index, key in ((self._by_name, name_key(name)), (self._by_singular, stem(name))):
                if thing not in (things := index.setdefault(key, [])):
                    things.append(thing)

    def exact(self, name: str) -> list[T]:
        # The very name comes first, because a datasheet can list both a talon and talons.
        return self._by_name.get(name_key(name)) or self._by_singular.get(stem(name), [])

    def near(self, name: str) -> list[T]:
        key = near_key(stem(name), self._by_singular)
        return self._by_singular[key] if key else []


def stem(name: str) -> str:
    """Equal for all spellings of a name."""
    return singular_key(name.replace("&", " and ").replace("w/", "with "))


def word_stems(name: str) -> frozenset[str]:
    return frozenset(singular_key(word.replace("men", "man")) for word in fold(name).split()) - {"the"}


def listed(names: Iterable[str], joiner: str = "and") -> str:
    *first, last = list(names) or ["none"]
    return f"{', '.join(first)} {joiner} {last}" if first else last

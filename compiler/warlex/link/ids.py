"""Readable ids, made of mode, faction, owner and name."""

from collections import Counter

from warlex.model.base import Mode
from warlex.text.memory import remembered
from warlex.text.normalise import fold, slug

_LONGEST_PART = 80
_WORDS_IN_A_NAME = 6
_LONGEST_OPENING = 400
# The words that most wargear options and questions share, which would not tell them apart.
_COMMON_WORDS = frozenset(
    fold(
        "a all an and any be can do does each equipped every following for have if in is it its model models "
        "number of one q replace replaced that the their this to unit up with"
    ).split()
)


def id_root(mode: Mode, faction: str | None) -> str:
    """How the ids of a faction's records start, or those of the core rules."""
    return id_under("" if mode == "standard" else slug(mode), faction or "core")


def id_under(parent: str, *names: str | None) -> str:
    """`parent` with a part for each of the names that is there."""
    parts = map(_part, filter(None, names))
    return "/".join((parent, *parts) if parent else parts)


@remembered(1 << 14)
def _part(name: str) -> str:
    return slug(name)[:_LONGEST_PART].rstrip("-") or "unnamed"


def name_from_text(text: str) -> str:
    """A name for a rule that has none: its first distinctive words."""
    words = (
        word
        for word in fold(text[:_LONGEST_OPENING]).split()
        if word not in _COMMON_WORDS and not word.isdigit()
    )
    return " ".join(list(dict.fromkeys(words))[:_WORDS_IN_A_NAME])


class Ids:
    """Hands out the ids of one snapshot. Ask for those that collide in a stable order."""

    def __init__(self) -> None:
        self._asked: Counter[str] = Counter()

    def take(self, wanted: str) -> str:
        self._asked[wanted] += 1
        return wanted if self._asked[wanted] == 1 else f"{wanted}~{self._asked[wanted]}"

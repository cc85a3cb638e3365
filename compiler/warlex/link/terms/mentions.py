"""The names of terms in a rule's IR, and where its text has them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from warlex.link.spelling import singular_key
from warlex.model import ir
from warlex.model.ir.armies import RangeLimit
from warlex.model.ir.base import Span
from warlex.text.memory import remembered
from warlex.text.normalise import fold

# The game's own, which no rule defines.
_BUILT_IN = ("cp", "vp", "army faction")
# A name can be written with or without the word for its sort.
_SORT_WORD = re.compile(r"(?<=\w) (?:(?:token|marker|point|move|target|unit)s?|dice|pool|ability|abilities)$")
_ENDING = r"(?: (?:tokens?|markers?|points?|dice))?(?!\w)!?"

# Most nodes are of none of these kinds, and one lookup is quicker than trying each case.
_NAMING = {
    ir.Selector, ir.Named, ir.Called, ir.Resource, ir.Spent, ir.Within, ir.Roll, RangeLimit, ir.DefineOptions,
}  # fmt: skip


class Mention(NamedTuple):
    """`noun` is the word after the name where that says what it is, as "stratagem" does."""

    name: str
    noun: str | None
    span: Span | None


@remembered(1 << 13)
def term_key(name: str) -> str:
    return singular_key(_SORT_WORD.sub("", fold(name)))


def mentions(nodes: Iterable[ir.Node]) -> Iterator[Mention]:
    """`nodes` has parents before their children."""
    # The name of a part of a terrain model, such as its roof, is no term.
    scenery: set[int] = set()
    for node in nodes:
        if type(node) not in _NAMING:
            continue
        match node:
            case ir.Selector(noun="terrain_section", filters=filters):
                scenery.update(map(id, ir.walk(filters)))
                continue
            case ir.Named(name=name, noun=noun) if noun != "keyword":
                found = Mention(name, noun, node.span)
            case (
                ir.Called(name=name, weapon=False)
                | ir.Resource(resource=name)
                | ir.Spent(resource=name)
                | ir.Within(named_range=str(name))
                | ir.Roll(name=str(name))
                | RangeLimit(name=name)
                | ir.DefineOptions(name=str(name), extends=True)
            ):
                found = Mention(name, None, node.span)
            case _:
                continue
        if found.name not in _BUILT_IN and id(node) not in scenery:
            yield found


def places_of(name: str, text: str, within: Span | None = None) -> list[Span]:
    """Where the name starts in that stretch of the text, in either number, with any "token" after it."""
    start, end = within or (0, len(text))
    return [found.span() for found in _pattern(name).finditer(text, start) if found.start() < end]


@remembered(1 << 12)
def _pattern(name: str) -> re.Pattern[str]:
    words = [re.escape(word.removesuffix("s")) + "s?" for word in re.findall(r"\w+", name) if word != "s"]
    return re.compile(r"(?<!\w)" + r"(?:’s)?\W+".join(words) + _ENDING if words else "(?!)", re.IGNORECASE)


def words_of(name: str, text: str, within: Span | None = None) -> Span | None:
    return next(iter(places_of(name, text, within)), None)

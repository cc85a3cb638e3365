"""Reads the tags in a rule's name, such as (Aura) or (Once per battle, per unit)."""

import re

from warlex.lower import syntax
from warlex.lower.language import read
from warlex.model.compiled import NameTags
from warlex.model.ir import Limit
from warlex.text.memory import Memo
from warlex.text.normalise import tidy

_LAST_BRACKET = re.compile(r"(.+?) ?\(([^()]+)\)")
_NO_TAGS = NameTags()
_ReadName = tuple[str, NameTags, tuple[Limit, ...]]


def read_name(name: str) -> _ReadName:
    """The name without its tags, the tags, and the limits among them. Other brackets stay in the name."""
    return READ_NAMES[name]


def _read_name(name: str) -> _ReadName:
    name = tidy(name)
    flags: set[str] = set()
    limits: tuple[Limit, ...] = ()
    level = None
    while (bracket := _LAST_BRACKET.fullmatch(name)) and (
        found := read("prose", "start_tags", bracket[2]).readings
    ):
        name = bracket[1]
        for tag in found[0]:
            if isinstance(tag, syntax.Limit):
                limits += (tag.as_a(Limit).but(span=None),)
            elif isinstance(tag, int):
                level = tag
            else:
                flags.add(tag)
    tags = (
        NameTags(flags=tuple(sorted(flags)), psychic_level=level) if flags or level is not None else _NO_TAGS
    )
    return name, tags, limits


READ_NAMES = Memo(_read_name, 1 << 14)


def split_name(name: str) -> tuple[str, NameTags]:
    """A rule's name without its tags, and the tags."""
    return read_name(name)[:2]


def hides_a_limit(name: str) -> bool:
    """Whether brackets that were not understood speak of a limit, so that the meaning is not all known."""
    return bool(re.search(r"\([^)]*\b(once|twice|per)\b", name, re.IGNORECASE))

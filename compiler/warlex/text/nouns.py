"""The singular and plural of the names of items and models, in lower case."""

import re

from warlex.text.inflect import with_s
from warlex.text.memory import remembered

# "Beasts of Nurgle" inflects before the preposition.
_PREPOSITION = re.compile(r"(?= (?:of|with|on|in) )")
_IRREGULAR = (("knives", "knife"), ("staves", "stave"), ("lves", "lf"), ("smen", "sman"), ("heroes", "hero"))
# The first ending that fits decides. The last two are the Orks' own plural.
_ENDINGS = (
    *_IRREGULAR,
    *((ending, ending) for ending in ("ss", "us", "is", "os", "’s")),
    ("ies", "y"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("ches", "ch"),
    ("oxes", "ox"),
    ("lexes", "lex"),
    ("s", ""),
    ("yz", "y"),
    ("bz", "b"),
)


@remembered(1 << 13)
def singular(name: str) -> str:
    head, *rest = _PREPOSITION.split(name)
    for ending, replacement in _ENDINGS:
        if head.endswith(ending) and len(head) > 3:
            return "".join((head.removesuffix(ending), replacement, *rest))
    return name


def plural(name: str) -> str:
    """A plural whose singular is the name again; the name itself if it has none, or is one already."""
    head, *rest = _PREPOSITION.split(name)
    irregular = (head.removesuffix(one) + many for many, one in _IRREGULAR if head.endswith(one))
    found = "".join((next(irregular, with_s(head)), *rest))
    return found if singular(found) == name else name

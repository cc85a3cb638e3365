"""English inflection. The irregular verbs are in the table of verbs."""

import re
from typing import NamedTuple


class Forms(NamedTuple):
    """The forms of a verb. A noun's plural is its `third`."""

    base: str
    third: str
    past: str
    participle: str
    ing: str


def with_s(word: str) -> str:
    """A noun's plural, or a regular verb's third person."""
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh", "hero")) else "s")


def without_s(name: str) -> str:
    """One spelling for a name and its plural, to compare them by. It need not be a word."""
    return re.sub("ie$", "y", name.removesuffix("s"))


def inflect(base: str, past: str = "", participle: str = "", *, third: str = "", ing: str = "") -> Forms:
    """Those forms that are not given are regular, and the participle is the same as the past."""
    stem = base[:-1] + "i" if re.search("[^aeiou]y$", base) else base.removesuffix("e")
    past = past or stem + "ed"
    # Tie, tying; move, moving; free, freeing.
    ing = ing or re.sub("(?<!e)e$", "", re.sub("ie$", "y", base)) + "ing"
    return Forms(base, third or with_s(base), past, participle or past, ing)

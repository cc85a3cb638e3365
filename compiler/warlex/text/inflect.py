"""English inflection. The irregular verbs are in the table of verbs."""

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


def inflect(base: str, past: str = "", participle: str = "", *, third: str = "", ing: str = "") -> Forms:
    """Those forms that are not given are regular, and the participle is the same as the past."""
    stem, plural = base.removesuffix("e"), with_s(base)
    past = past or (base[:-1] + "ied" if plural.endswith("ies") else stem + "ed")
    return Forms(base, third or plural, past, participle or past, ing or stem + "ing")

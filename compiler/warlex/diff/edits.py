"""Which words of a text went and came."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from rapidfuzz.distance import Indel

from warlex.diff.words import words

_TOKEN = re.compile(r"\S+\s*")
_LONGEST_QUOTE = 18
_MOST_QUOTES = 3


@dataclass(frozen=True)
class Stretch:
    """A stretch of each text, with its trailing space. One that is not `edited` has the same words."""

    old: str
    new: str
    edited: bool


@lru_cache(maxsize=1 << 12)
def stretches(old: str, new: str) -> tuple[Stretch, ...]:
    """Two texts, cut into what they share and what they do not."""
    before, after = _tokens(old), _tokens(new)
    keys = [["".join(words(token)) for token in tokens] for tokens in (before, after)]
    found: list[Stretch] = []
    for _, run in groupby(Indel.opcodes(*_numbered(keys)), lambda step: step.tag == "equal"):
        steps = list(run)
        i, j = slice(steps[0].src_start, steps[-1].src_end), slice(steps[0].dest_start, steps[-1].dest_end)
        edited = "".join(keys[0][i]) != "".join(keys[1][j])
        stretch = Stretch("".join(before[i]), "".join(after[j]), edited)
        # One small word that survives between two edits is chance, and cuts a phrase in two.
        if edited and len(found) > 1 and found[-2].edited and len(found[-1].old.strip()) <= 4:
            parts = (found.pop(-2), found.pop(), stretch)
            stretch = Stretch("".join(part.old for part in parts), "".join(part.new for part in parts), True)
        found.append(stretch)
    return tuple(found)


def word_edits(old: str, new: str) -> str:
    """What happened to a text: its first short edits, those to numbers before the rest."""
    edits = [stretch for stretch in stretches(old, new) if stretch.edited]
    short = [edit for edit in edits if len(edit.old.split()) + len(edit.new.split()) <= _LONGEST_QUOTE]
    numbers = [edit for edit in short if re.search(r"\d", edit.old) and re.search(r"\d", edit.new)]
    # A few small words out of a rewritten text would say nothing.
    shown = short if len(short) == len(edits) <= _MOST_QUOTES else numbers[:_MOST_QUOTES]
    if not shown:
        return f"the text differs in {len(edits)} places" if len(edits) > 1 else "the text differs"
    rest = ", among other edits" if len(shown) < len(edits) else ""
    return f"the text {', '.join(dict.fromkeys(map(_phrase, shown)))}{rest}"


def _phrase(edit: Stretch) -> str:
    old, new = (" ".join(side.split()).rstrip(".,;:- ") for side in (edit.old, edit.new))
    if old and new:
        return f"changes ‘{old}’ to ‘{new}’"
    return f"adds ‘{new}’" if new else f"drops ‘{old}’"


def _numbered(keys: list[list[str]]) -> tuple[list[int], list[int]]:
    """Each distinct word as a number, so that the alignment does not depend on the hash seed."""
    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(key, len(numbers)) for key in side] for side in keys)
    return old, new


def _tokens(text: str) -> list[str]:
    """Words with what follows them. Bullets and lone dashes stay with the word before."""
    tokens: list[str] = []
    for token in _TOKEN.findall(text):
        if tokens and not words(token):
            tokens[-1] += token
        else:
            tokens.append(token)
    return tokens

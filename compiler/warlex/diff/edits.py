"""Which words of a text went and came."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from warlex.diff.words import words

_TOKEN = re.compile(r"\S+\s*")
_LONGEST_QUOTE = 14


@dataclass(frozen=True)
class Stretch:
    """A stretch of each text, with its trailing space. One that is not `edited` has the same words."""

    old: str
    new: str
    edited: bool


def stretches(old: str, new: str) -> list[Stretch]:
    """Two texts, cut into what they share and what they do not."""
    before, after = _tokens(old), _tokens(new)
    keys = [["".join(words(token)) for token in tokens] for tokens in (before, after)]
    found: list[Stretch] = []
    for _, i, i_end, j, j_end in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        edited = "".join(keys[0][i:i_end]) != "".join(keys[1][j:j_end])
        stretch = Stretch("".join(before[i:i_end]), "".join(after[j:j_end]), edited)
        # One small word that survives between two edits is chance, and cuts a phrase in two.
        if edited and len(found) > 1 and found[-2].edited and len(found[-1].old.strip()) <= 4:
            parts = (found.pop(-2), found.pop(), stretch)
            stretch = Stretch("".join(part.old for part in parts), "".join(part.new for part in parts), True)
        found.append(stretch)
    return found


def word_edits(old: str, new: str) -> str:
    """What happened to a text, to follow the words "the text"."""
    edits = [stretch for stretch in stretches(old, new) if stretch.edited]
    longest = max((len(side.split()) for edit in edits for side in (edit.old, edit.new)), default=0)
    if not edits or len(edits) > 3 or longest > _LONGEST_QUOTE:
        return f"differs in {len(edits)} places" if len(edits) > 1 else "differs"
    return ", ".join(dict.fromkeys(map(_phrase, edits)))


def _phrase(edit: Stretch) -> str:
    old, new = (" ".join(side.split()).rstrip(".,;:- ") for side in (edit.old, edit.new))
    if old and new:
        return f"has ‘{new}’ for ‘{old}’"
    return f"adds ‘{new}’" if new else f"drops ‘{old}’"


def _tokens(text: str) -> list[str]:
    """Words with what follows them. Bullets and lone dashes stay with the word before."""
    tokens: list[str] = []
    for token in _TOKEN.findall(text):
        if tokens and not words(token):
            tokens[-1] += token
        else:
            tokens.append(token)
    return tokens

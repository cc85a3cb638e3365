"""Which words of a text went and came."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, groupby

from rapidfuzz.distance import Indel

from warlex.diff.words import words

_TOKEN = re.compile(r"\S+\s*")


@dataclass(frozen=True)
class WordRun:
    """A run of words in each text, with its trailing space. One that is not `edited` has the same words."""

    old: str
    new: str
    edited: bool


@lru_cache(maxsize=1 << 12)
def compare_words(old: str, new: str) -> tuple[WordRun, ...]:
    """Two texts, cut into what they share and what they do not."""
    before, after = _tokens(old), _tokens(new)
    keys = [list(map(_key, tokens)) for tokens in (before, after)]
    found: list[WordRun] = []
    for _, group in groupby(Indel.opcodes(*_numbered(keys)), lambda step: step.tag == "equal"):
        steps = list(group)
        i, j = slice(steps[0].src_start, steps[-1].src_end), slice(steps[0].dest_start, steps[-1].dest_end)
        edited = "".join(keys[0][i]) != "".join(keys[1][j])
        run = WordRun("".join(before[i]), "".join(after[j]), edited)
        # One small word that survives between two edits is chance, and cuts a phrase in two.
        if edited and len(found) > 1 and found[-2].edited and len(found[-1].old.strip()) <= 4:
            parts = (found.pop(-2), found.pop(), run)
            run = WordRun("".join(part.old for part in parts), "".join(part.new for part in parts), True)
        found.append(run)
    return tuple(found)


@lru_cache(maxsize=1 << 15)
def _key(token: str) -> str:
    return "".join(words(token))


def _numbered(keys: list[list[str]]) -> tuple[list[int], list[int]]:
    """Each distinct word as a number, so that the alignment does not depend on the hash seed."""
    numbers = dict(zip(chain(*keys), count()))
    old, new = (list(map(numbers.__getitem__, side)) for side in keys)
    return old, new


def _tokens(text: str) -> list[str]:
    """Words with what follows them. Bullets and lone dashes stay with the word before."""
    found: list[str] = _TOKEN.findall(text)
    if all(map(_key, found)):
        return found
    tokens: list[str] = []
    for token in found:
        if tokens and not _key(token):
            tokens[-1] += token
        else:
            tokens.append(token)
    return tokens

"""The examples and near misses in this folder's .tsv files.

A row is `expect<TAB>kind<TAB>first<TAB>second`, with \\n for a line break. It expects that both texts compile
to the `same` meaning, that they compile and `differ`, that the first `compiles`, or that the compiler will
`refuse` it. A line that starts with # is a comment.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from warlex.rules import parse_rule

FOLDER = Path(__file__).parent
HEADER = "expect\tkind\tfirst\tsecond"
TEXTS_IN_A_ROW = {"same": 2, "differ": 2, "compiles": 1, "refuse": 1}


class Case(NamedTuple):
    place: str
    expect: str
    kind: str
    texts: tuple[str, ...]


@cache
def cases():
    return [case for path in sorted(FOLDER.rglob("*.tsv")) for case in read_cases(path)]


def read_cases(path):
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    assert header == HEADER, f"{path} lacks the header"
    for number, line in enumerate(lines, 2):
        if line and not line.startswith("#"):
            expect, kind, *texts = line.rstrip("\t").split("\t")
            place = f"{path.parent.name}/{path.name}:{number}"
            assert len(texts) == TEXTS_IN_A_ROW.get(expect), f"{place} is not a well-formed row"
            yield Case(place, expect, kind, tuple(text.replace("\\n", "\n") for text in texts))


@cache
def rule_of(kind, text):
    return parse_rule(text, kind)

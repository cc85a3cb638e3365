"""Tells the lists that are not read, in another language or format, from text that is no list."""

import re
from collections import Counter
from collections.abc import Sequence

from warlex.army.formats.lines import TextLine
from warlex.army.formats.patterns import NUMBER

_READ = "export it from the official app or New Recruit, or as a BattleScribe roster"
_PRICED = re.compile(rf"[(\[]{NUMBER} ?([^\W\d_]+)[)\]]\*?$")
_WORDS_FOR_POINTS = {
    **dict.fromkeys(("pt", "pts", "point", "points"), "English"),
    **dict.fromkeys(("punkte", "pkt"), "German"),
    **dict.fromkeys(("puntos", "ptos"), "Spanish"),
    "punti": "Italian",
    "ポイント": "Japanese",
}
# French has the English word for points.
_FRENCH = re.compile(r"(?i)export[ée] avec .*|personnages?|autres fiches techniques|seigneur de guerre")
# Each of these on two lines marks the format.
_OTHER_FORMATS = {
    "Ironbuilt’s format": re.compile(r"(?i)weapons: .+"),
    "ListForge’s format": re.compile(
        r"(?i)(?:epic hero|character|battleline|infantry|vehicle|monster|beast):|E: .+"
    ),
    "the format of 9th edition or earlier": re.compile(r".*\[\d+ PL\b.*"),
    "a format of Age of Sigmar": re.compile(
        r"(?i)general['’]s regiment|regiment \d|drops: \d+|auxiliary units"
    ),
}


def reason_to_refuse(lines: Sequence[TextLine]) -> str | None:
    words = Counter(found[1].lower() for line in lines if (found := _PRICED.search(line.text)))
    language = "English"
    if words and words.total() > 1:
        language = _WORDS_FOR_POINTS.get(words.most_common(1)[0][0], "another language")
    if any(_FRENCH.fullmatch(line.text) for line in lines[1:]):
        language = "French"
    if language != "English" and (language != "another language" or any(line.bulleted for line in lines)):
        return f"the list is in {language}, and only English lists are read; export it in English"
    for name, shape in _OTHER_FORMATS.items():
        if sum(bool(shape.fullmatch(line.text)) for line in lines) > 1:
            return f"the list is in {name}, which is not supported; {_READ}"
    return None


def no_list() -> str:
    return f"it is no army list in a known format: no line names a unit with its points; {_READ}"

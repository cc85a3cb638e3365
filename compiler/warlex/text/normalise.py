"""One spelling for text that sources write in many ways.

Normal rule text has one paragraph a line. A list item starts with "- ", indented by two spaces for each
level below the first. A table row is "| cell | cell |". A labelled block starts with "WHEN: " or the like.
"""

import re
import unicodedata
from functools import partial

from warlex.text.memory import remembered

_CHARACTERS = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2009\u202f\t", " "),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\ufeff\r", ""),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("“”″", '"'),
    "—": "–",
}
# Far quicker than str.translate, on text that has few of these and is not all ASCII.
_plain_characters = partial(re.compile(f"[{''.join(_CHARACTERS)}]").sub, lambda odd: _CHARACTERS[odd[0]])
_BULLET = re.compile(r"( *)(?:[-–] |[•■▪▫◦●] ?)")
_OPENING_QUOTE = re.compile(r"['‘](?<![^\s(\[].)(?=\S)")
_UP_TO_LAST_CLOSING_QUOTE = re.compile(r".*(?=['’](?!\w))")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.;:)\]](?:\s|$|[,.;:)]))")
_APOSTROPHES = re.compile("['’‘`]")
_WORD = re.compile(r"[^\W_]+")
_DASH_IN_A_WORD = re.compile(r"–(?<=\w–)(?=\w)")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CONTROLS_IN_A_PAGE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Text that cannot break a line or steer a terminal."""
    return _CONTROLS.sub(" ", text)


def without_controls(text: str) -> str:
    """Text with its lines and tabs, but no escape or change of direction that could disguise what follows."""
    return text if text.replace("\n", " ").isprintable() else _CONTROLS_IN_A_PAGE.sub("", text)


def tidy(text: str) -> str:
    """One line with plain spaces and hyphens. Apostrophes stay as written, so this suits names."""
    return " ".join(_plain_characters(unicodedata.normalize("NFC", text)).split())


def normalise(text: str) -> str:
    """Rule text in its normal form. Applying it twice changes nothing more."""
    lines = (_normalise_line(line) for line in _plain_characters(text).split("\n"))
    return "\n".join(line for line in lines if line)


@remembered(1 << 13)
def _normalise_line(line: str) -> str:
    marker = ""
    if bullet := _BULLET.match(line):
        marker, line = "  " * (len(bullet[1]) // 2) + "- ", line[bullet.end() :]
    line = _curl_quotes(tidy(line))
    line = _DASH_IN_A_WORD.sub("-", line).replace(" - ", " – ")
    line = _SPACE_BEFORE_STOP.sub("", line.replace("( ", "(").replace("[ ", "["))
    return marker + line if line else ""


def _curl_quotes(line: str) -> str:
    """A straight quote opens a quotation only if a closing one follows. Any other is an apostrophe."""
    if "'" in line and (quoted := _UP_TO_LAST_CLOSING_QUOTE.match(line)):
        line = _OPENING_QUOTE.sub("‘", quoted[0]) + line[quoted.end() :]
    return line.replace("'", "’")


@remembered(1 << 16)
def fold(name: str) -> str:
    """A name without case, accents or punctuation, for telling whether two spellings are one name."""
    letters = _APOSTROPHES.sub("", name).casefold()
    if not letters.isascii():
        letters = "".join(c for c in unicodedata.normalize("NFKD", letters) if not unicodedata.combining(c))
    return " ".join(_WORD.findall(letters))


def slug(name: str) -> str:
    """A name as part of an id or a file name."""
    return fold(name).replace(" ", "-")

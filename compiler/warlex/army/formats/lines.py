"""Pasted text to lines, each with its bullet and its depth, and without what chat programs add."""

import re
from dataclasses import dataclass

from warlex.text.normalise import one_line, tidy

# These mark a model's wargear, and so keep their level when the indentation is lost.
_HOLLOW = "◦○▫◇⚬∘"
_BULLET = re.compile(rf"(?:[•●▪■·∙‣⁃▸►→◆\uf0b7\uf0a7{_HOLLOW}] ?|[-–*.o] )+")
_QUOTED = re.compile(r"^ {0,3}(?:> ?)+")
# Markdown, and a terminal's colours.
_EMPHASIS = re.compile(r"\*\*|__|`+(?:te?xt$)?|\x1b\[[\d;]*m")
_ESCAPED = re.compile(r"\\(?=[-+*#_.()\[\]])")
_WORDY = re.compile(r"[^\W_]")
_HOLLOW_DEPTH = 100


@dataclass(frozen=True)
class TextLine:
    number: int
    text: str
    bulleted: bool
    # Greater for a line that belongs to one above it.
    depth: int


def split_lines(text: str) -> list[TextLine]:
    """The lines that say anything. Blank lines and rows of dashes only set them apart."""
    lines = []
    for number, raw in enumerate(text.split("\n"), 1):
        raw = _EMPHASIS.sub("", _ESCAPED.sub("", _QUOTED.sub("", raw))).expandtabs(4)
        line = tidy(one_line(raw))
        if not _WORDY.search(line):
            continue
        depth = len(raw) - len(raw.lstrip())
        if bullet := _BULLET.match(line):
            marks = bullet[0].replace(" ", "")
            depth += 2 * len(marks) + (_HOLLOW_DEPTH if marks[-1] in _HOLLOW + "o" else 0)
            line = line[bullet.end() :]
        lines.append(TextLine(number, line.strip(), bool(bullet), depth))
    return lines

"""The JSON's mix of Markdown, HTML and bullet characters, as the HTML that all formats share."""

import re
from functools import lru_cache

from warlex.readers.markup import Prose, markup_text

_NOT_A_TAG = re.compile(r"<(?!/?(?:[biukp]|br|em|strong|span|div|[uo]l|li|table|t[rdh]|thead|tbody)\b)")
_BOLD = re.compile(r"\*\*(?![\s*])([^*]+)\*\*|(?<![^\s(])\*\*( [^*\n]*[^*\s])\*\*(?![^\s.,;:)])")
# An asterisk that follows a word, or has no partner, is a footnote's mark.
_ITALIC = re.compile(r"(?<![\w.)])\*(?![\s*])([^*]+)\*")
_ITALIC_FOOTNOTE = re.compile(r"^\*(\* [^*]+)\*$")
_BULLET_IN_ITEM = re.compile(r"(?<=<li>) *[■▪•●◦▫□]")
_BULLET = re.compile(r"((?:<[bi]>)*) *(?:([■▪•●])|([◦▫□])|[-–] )")
_INLINE_BULLET = re.compile(r"(?<! ) +(?=[■▪•●◦▫□])")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
# The space after a closing tag is sometimes lost. A plural's ending is no word of its own.
_GLUED_WORD = re.compile(r"(?<=[^\s>(\[‘/-])((?:</[bku]>)+)(?!e?s\b)(?=[A-Za-z]{2}|[aA] )")
_GLUED_SENTENCE = re.compile(r"(?<=[a-z>]\.)(?=(?:<[bu]>)?[A-Z][a-z])")


@lru_cache(maxsize=1 << 12)
def prose(text: str) -> Prose:
    return markup_text(to_html(text))


def to_html(text: str) -> str:
    text = _NOT_A_TAG.sub("&lt;", _CONTROL.sub("", "\n".join(text.splitlines())))
    text = _GLUED_SENTENCE.sub(" ", _GLUED_WORD.sub(r"\1 ", text))
    text = _BULLET_IN_ITEM.sub("", _ITALIC_FOOTNOTE.sub(r"\1", text))
    # Bold can hold italics, and italics bold.
    for _ in range(2 if "*" in text else 0):
        text = _ITALIC.sub(r"<i>\1</i>", _BOLD.sub(r"<b>\1\2</b>", text))
    return _with_lists(_INLINE_BULLET.sub("\n", text).split("\n"))


def _with_lists(lines: list[str]) -> str:
    """A hollow bullet is the second level of a list that has solid ones, and otherwise the first."""
    html = []
    in_solid_list = False
    for line in filter(str.strip, lines):
        bullet = _BULLET.match(line)
        if bullet is None:
            html.append(line)
            in_solid_list = False
            continue
        item = f"<ul><li>{bullet[1]}{line[bullet.end() :]}</li></ul>"
        html.append(f"<ul>{item}</ul>" if bullet[3] and in_solid_list else item)
        in_solid_list = in_solid_list or not bullet[3]
    return "<br>".join(html)

"""Tells a heading from a sentence by how it is set."""

import re

_WORD = r"[A-ZÀ-Þ0-9‘’][\w’!-]*"
_JOINER = r"(?:of|the|in|for|to|and|from|on|at|a|an|da|by|with|is)"
# The dice results that an option is listed under.
_RESULTS = r"(?:N/A|\d(?: ?[–-] ?\d| \d)?)"
_HEADING = re.compile(
    rf"(?:{_RESULTS}(?:\.| –) |\| {_RESULTS} \| (?=[^|]*: ))?"
    rf"(?=[^\W\d]){_WORD}(?:,? (?:{_JOINER} )*{_WORD}){{0,6}}"
    rf"(?: \([^()]+\))?(?: {_RESULTS}$|:(?= |$)|$)"
)


def heading_end(line: str, start: int = 0) -> int | None:
    """Where the capitalised title that fills the line, or opens it and ends in a colon, stops."""
    heading = _HEADING.match(line, start)
    return heading.end() if heading else None

"""Tells a heading from a sentence by how it is set."""

import re

_WORD = r"[A-ZÀ-Þ0-9‘’][\w’!-]*"
_JOINER = r"(?:of|the|in|for|to|and|from|on|at|a|an|da|by|with|is|as|any|no)"
# The dice results that an option is listed under.
_RESULTS = r"(?:N/A|\d(?: ?[–-] ?\d| \d)?)"
# An option's price: a named number, or the dice that it needs.
_PRICE = r"(?:(?:[A-Z]\w+ ){1,3}(?:– )?\d+|\d+(?: [A-Z]\w+){1,3}|\d(?: \d){1,5}\+?(?: or \d(?: \d){1,5}\+?)?)"
PRICE = re.compile(_PRICE)
_HEADING = re.compile(
    rf"(?:{_RESULTS}(?:\.| –) |\| {_RESULTS} \| (?=[^|]*: ))?"
    rf"(?=[^\W\d]){_WORD}(?:,? (?:{_JOINER} )*{_WORD}){{0,6}}"
    rf"(?: \([^()]+\))?(?: {_RESULTS}$|(?<=\)) {_PRICE}$|:(?= |$)|$)"
)


def heading_end(line: str, start: int = 0) -> int | None:
    """Where the capitalised title that fills the line, or opens it and ends in a colon, stops."""
    heading = _HEADING.match(line, start)
    return heading.end() if heading else None

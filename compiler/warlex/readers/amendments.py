"""Reads a user's amendments: TOML files that each give some rules another wording."""

import re
import tomllib
from collections.abc import Iterator
from textwrap import dedent
from typing import get_args

from warlex.model.base import Edition, Place
from warlex.model.raw import RawAmendment
from warlex.readers import limits
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError
from warlex.text.normalise import normalise, tidy, without_controls

# Some editors add ".txt" to the name.
_NAME = re.compile(r"(?is).*\.toml(?:\.txt)?")
_HEADER = re.compile(r"\s*\[\[?\s*amendment\s*\]\]?")
_REQUIRED = {
    "rule": "the rule's id or name",
    "expected": "the source's text",
    "text": "the new wording",
    "reason": "why the rule is amended",
}
_KEYS = (*_REQUIRED, "edition")
_WRAPPED = re.compile(r"(?<=[^\s.:|])[ \t]*\n[ \t]*(?=[a-z])")
_STARRED_ITEM = re.compile(r"(?m)^([ \t]*)\* ")
_RULED_ROW = re.compile(r"\|[-:| ]+\|")


def claims(path: str) -> bool:
    return bool(_NAME.fullmatch(path))


def read(file: InputFile, edition: Edition | None = None) -> list[RawAmendment]:
    """`edition` is for those that name none. One fault refuses the whole file, with an InputError."""
    if len(file.data) > limits.MEGABYTE:
        raise InputError(file.path, "a file of amendments cannot be larger than 1 MB")
    try:
        # Text that was pasted from a page has spaces that TOML does not take for spaces.
        document = tomllib.loads(file.text.replace("\u00a0", " "))
    except tomllib.TOMLDecodeError as error:
        raise InputError(file.path, f"it is not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(file.path, "its lists or tables are nested too deeply") from None
    if "rule" in document:
        document = {"amendment": document}
    if document.keys() != {"amendment"}:
        raise InputError(file.path, "a TOML file must hold [[amendment]] tables, and nothing else")
    tables = document["amendment"] if isinstance(document["amendment"], list) else [document["amendment"]]
    places = _places(file, len(tables))
    return [_amendment(table, place, edition) for table, place in zip(tables, places, strict=True)]


def _places(file: InputFile, count: int) -> Iterator[Place]:
    """TOML's parser gives no lines, so they come from the tables' headers where each has one."""
    lines = file.text.rstrip().split("\n")
    starts = [number for number, line in enumerate(lines, 1) if _HEADER.match(line)] or [1]
    ends = [*(start - 1 for start in starts[1:]), len(lines)]
    for index in range(count):
        first, last = (starts[index], ends[index]) if len(starts) == count else (None, None)
        yield file.place(first, last, f"amendment {index + 1}")


def _amendment(table: object, place: Place, edition: Edition | None) -> RawAmendment:
    def fault(cause: str) -> InputError:
        line = f" (line {place.first_line})" if place.first_line else ""
        return InputError(place.path, f"{place.locator}{line} {cause}")

    if not isinstance(table, dict):
        raise fault("is not a table")
    for key, value in table.items():
        if key not in _KEYS:
            raise fault(f"has the unknown key {key!r}; the keys are {', '.join(_KEYS)}")
        if not isinstance(value, str):
            raise fault(f"must have its {key} in quotes")
    for key, what in _REQUIRED.items():
        # A source can give a rule no text at all.
        if key not in table or not (table[key].strip() or key == "expected"):
            raise fault(f"needs `{key}`: {what}")
    stated = table.get("edition", "").strip().lower() or edition
    if stated not in (None, *get_args(Edition)):
        raise fault(f"has the edition {stated!r}; give 10e or 11e")
    return RawAmendment(
        rule=tidy(table["rule"]),
        edition=stated,
        expected=table["expected"],
        text=_as_rule_text(table["text"]),
        reason=tidy(without_controls(table["reason"])),
        place=place,
    )


def _as_rule_text(typed: str) -> str:
    """Typed text in the normal form: wrapped lines are joined, and lists and tables may be Markdown's."""
    text = _STARRED_ITEM.sub(r"\1- ", _WRAPPED.sub(" ", dedent(without_controls(typed))))
    lines = []
    for line in normalise(text).split("\n"):
        if not (line.startswith("|") and line.endswith("|")):
            lines.append(line)
        elif not _RULED_ROW.fullmatch(line):
            lines.append(f"| {' | '.join(cell.strip() for cell in line[1:-1].split('|'))} |")
    return normalise("\n".join(lines))

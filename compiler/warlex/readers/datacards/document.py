"""A JSON file as values with their places, and a count of the entries that were kept."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from warlex.model.base import Place, Source, Tally
from warlex.readers.conventions import plain
from warlex.readers.files import InputFile
from warlex.text.diagnostics import Diagnostic, InputError, Severity

T = TypeVar("T")

_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')
_VERSION = re.compile("[0-9]{1,9}")
_SURROGATE = re.compile("[\ud800-\udfff]")


class ShapeError(Exception):
    """A value that is not of the kind that the format has in its place."""


class _Object(dict[str, Any]):
    __slots__ = ("lines",)
    lines: tuple[int, int]


@dataclass(slots=True)
class Node:
    """A value of the file. A key that is absent gives a node whose value is None."""

    document: "Document"
    value: Any
    pointer: str
    # Those of the object or objects that it is, or else of the nearest one around it.
    lines: tuple[int, int]

    def __bool__(self) -> bool:
        return bool(self.value)

    def __getitem__(self, key: str) -> "Node":
        if self.value is not None and not isinstance(self.value, dict):
            raise ShapeError(f"{self.pointer} should be an object")
        return self._child(key.replace("~", "~0").replace("/", "~1"), (self.value or {}).get(key))

    def __iter__(self) -> Iterator["Node"]:
        if self.value is not None and not isinstance(self.value, list):
            raise ShapeError(f"{self.pointer} should be a list")
        return (self._child(str(index), value) for index, value in enumerate(self.value or ()))

    @property
    def fields(self) -> set[str]:
        return set(self.value) if isinstance(self.value, dict) else set()

    def _child(self, step: str, value: Any) -> "Node":
        ends = (value[0], value[-1]) if isinstance(value, list) and value else (value, value)
        known = all(isinstance(end, _Object) for end in ends)
        lines = (ends[0].lines[0], ends[1].lines[1]) if known else self.lines
        return Node(self.document, value, f"{self.pointer}/{step}", lines)

    @property
    def english(self) -> str:
        """The text as written, with its markup. Empty where there is none."""
        value = self.value
        if isinstance(value, dict) and value:
            if "en" not in value:
                raise ShapeError(f"{self.pointer} has no English text")
            value = value["en"]
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, list | dict) and value:
            raise ShapeError(f"{self.pointer} should be a text")
        return "" if value in (None, [], {}) else _SURROGATE.sub("\ufffd", str(value))

    @property
    def text(self) -> str | None:
        """A name or a value, without markup, or None if it is empty."""
        return plain(self.english.replace("**", "")) or None

    @property
    def name(self) -> str:
        """The name that this entry must have."""
        if (name := self["name"].text) is None:
            raise ShapeError(f"{self.pointer or 'the faction'} has no name")
        return name

    @property
    def place(self) -> Place:
        return self.document.file.place(*self.lines, self.pointer)

    def diagnostic(self, code: str, message: str, severity: Severity = "warning") -> Diagnostic:
        path, line = self.document.file.path, self.lines[0]
        return Diagnostic(severity=severity, code=code, message=message, path=path, line=line)

    def remark(self, code: str, message: str, severity: Severity = "warning") -> None:
        self.document.diagnostics.append(self.diagnostic(code, message, severity))


class Document:
    """One file. An entry is a datasheet, a rule or a detachment: each is kept whole, or reported."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.diagnostics: list[Diagnostic] = []
        self.intact = True
        self._kept = self._reported = 0
        value = _load(file)
        self.root = Node(self, value, "", value.lines)

    def entries(self, nodes: Node, read: Callable[[Node], T | None]) -> list[T]:
        """What `read` makes of each entry of a list. It gives None for one that it has reported."""
        results = []
        for node in nodes:
            try:
                result = read(node)
            except ShapeError as error:
                node.remark("malformed_entry", f"{node.pointer} is left out: {error}")
                self.intact, result = False, None
            if result is None:
                self._reported += 1
            else:
                self._kept += 1
                results.append(result)
        return results

    def source(self) -> Source:
        read = self._kept + self._reported
        tally = Tally(unit="elements", read=read, kept=self._kept, reported=self._reported)
        version = str(self.root["compatibleDataVersion"].value)
        return self.file.source("json", tally, int(version) if _VERSION.fullmatch(version) else None)


def _load(file: InputFile) -> _Object:
    objects: list[_Object] = []

    def make_object(pairs: list[tuple[str, Any]]) -> _Object:
        objects.append(_Object(pairs))
        return objects[-1]

    try:
        value = json.loads(file.text, object_pairs_hook=make_object, strict=False)
    except json.JSONDecodeError as error:
        cause = f"the JSON is cut short or damaged in line {error.lineno} ({error.msg.removesuffix(' at')})"
        raise InputError(file.path, cause) from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            file.path, "the JSON is nested too deeply, or holds a number that is too long"
        ) from error
    if not isinstance(value, _Object):
        raise InputError(file.path, "it is not a game-datacards file")
    # The decoder finishes objects in the order of their closing braces.
    for found, lines in zip(objects, _object_lines(file.text), strict=True):
        found.lines = lines
    return value


def _object_lines(text: str) -> Iterator[tuple[int, int]]:
    line, position = 1, 0
    opened = []
    while brace := _NEXT_BRACE.match(text, position):
        line += text.count("\n", position, brace.end())
        position = brace.end()
        if brace[1] == "{":
            opened.append(line)
        else:
            yield opened.pop(), line

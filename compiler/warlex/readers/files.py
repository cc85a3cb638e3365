"""An input file's bytes, text and identity."""

import codecs
import hashlib
from dataclasses import dataclass
from functools import cached_property

from warlex.model.base import Format, Place, Source, Tally
from warlex.text.diagnostics import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class InputFile:
    """A file, or a member of a zip. `path` is what provenance and messages call it."""

    path: str
    data: bytes

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def text(self) -> str:
        """The decoded file, with CRLF as LF. Raises InputError when it is empty or not text."""
        text = _decode(self.data)
        if text is None or "\0" in text:
            raise InputError(self.path, "it is a binary file, not text")
        if not text.strip():
            raise InputError(self.path, "the file is empty")
        return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")

    def place(self, first_line: int | None, last_line: int | None, locator: str | None = None) -> Place:
        return Place(
            path=self.path, sha256=self.sha256, locator=locator, first_line=first_line, last_line=last_line
        )

    def source(self, format: Format, tally: Tally) -> Source:
        return Source(path=self.path, sha256=self.sha256, format=format, tally=tally)


def _decode(data: bytes) -> str | None:
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)]
    for encoding in marked or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None

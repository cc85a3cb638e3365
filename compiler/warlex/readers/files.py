"""An input file's bytes, text and identity."""

import codecs
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from warlex.model.base import Format, Place, Source, Tally
from warlex.text.diagnostics import InputError

# UTF-16 is told by its byte order mark, or else by the zeros between its first letters.
_ENCODINGS = (
    (re.compile(b"\xff\xfe|\xfe\xff"), "utf-16"),
    (re.compile(b"(?:[\t-~]\0){4}"), "utf-16-le"),
    (re.compile(b"(?:\0[\t-~]){4}"), "utf-16-be"),
)
# How bytes that are no UTF-8 are decoded at first, and what only UTF-8 gives.
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_WIDE = re.compile("[^\0-\x7f\udc80-\udcff]")
_BINARY = "it is a binary file, not text"
# How browsers, file managers and wget name another copy: "a (2).csv", "a-2.csv", "a copy.csv", "a.csv.2".
_COPY = re.compile(
    r"(?is)(?P<stem>.*?)(?P<copy>(?: -)? copy)?(?:(?: ?\(|[- ])(?P<before>\d{1,3})\)?)?"
    r"(?:\.[a-z]\w*)*(?:\.(?P<after>\d{1,3}))?"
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
        try:
            text = _decode(self.data)
        except UnicodeDecodeError:
            raise InputError(self.path, _BINARY) from None
        except EOFError:
            raise InputError(self.path, "it is truncated: it ends in the middle of a character") from None
        if "\0" in text:
            raise InputError(self.path, _BINARY)
        if not text.strip():
            raise InputError(self.path, "the file is empty")
        return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")

    def place(self, first_line: int | None, last_line: int | None, locator: str | None = None) -> Place:
        return Place(
            path=self.path, sha256=self.sha256, locator=locator, first_line=first_line, last_line=last_line
        )

    def source(self, format: Format, tally: Tally) -> Source:
        return Source(path=self.path, sha256=self.sha256, format=format, tally=tally)


def file_name(path: str) -> tuple[str, int]:
    """A file's name in lower case without its ending, and the number that marks a later copy, or 0."""
    found = _COPY.fullmatch(path.replace("\\", "/").rpartition("/")[2])
    assert found
    return found["stem"].lower(), int(found["after"] or found["before"] or bool(found["copy"]))


def _decode(data: bytes) -> str:
    """Raises UnicodeDecodeError for what is not text, and EOFError for text that ends inside a character."""
    encoding = next((name for start, name in _ENCODINGS if start.match(data)), "utf-8-sig")
    with suppress(UnicodeDecodeError):
        return data.decode(encoding)
    decoder = codecs.getincrementaldecoder(encoding)(
        "surrogateescape" if encoding == "utf-8-sig" else "strict"
    )
    text = decoder.decode(data)
    unfinished, _ = decoder.getstate()
    if unfinished and "\0" not in text and (encoding != "utf-8-sig" or _WIDE.search(text)):
        raise EOFError
    # What is no UTF-8 is Windows-1252, byte by byte, since a file that was edited can hold both.
    text = _STRAY_BYTES.sub(lambda stray: stray[0].encode("utf-8", "surrogateescape").decode("cp1252"), text)
    return text + unfinished.decode("cp1252")

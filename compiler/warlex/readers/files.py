"""An input file's bytes, text and identity."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from warlex.model.base import Format, Place, Source, Tally
from warlex.readers.decoding import Decoded, NotTextError, decode
from warlex.readers.mhtml import unwrap_page
from warlex.text.diagnostics import InputError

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
    def decoded(self) -> Decoded:
        """Raises InputError when the file is empty or not text."""
        try:
            return decode(unwrap_page(self.data))
        except NotTextError as error:
            raise InputError(self.path, str(error)) from None

    @cached_property
    def text(self) -> str:
        """The decoded file, with CRLF as LF."""
        text = self.decoded.text
        return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")

    def place(self, first_line: int | None, last_line: int | None, locator: str | None = None) -> Place:
        return Place(
            path=self.path, sha256=self.sha256, locator=locator, first_line=first_line, last_line=last_line
        )

    def source(self, format: Format, tally: Tally, data_version: int | None = None) -> Source:
        return Source(
            path=self.path, sha256=self.sha256, format=format, tally=tally, data_version=data_version
        )


def file_name(path: str) -> tuple[str, int]:
    """A file's name in lower case without its ending, and the number that marks a later copy, or 0."""
    found = _COPY.fullmatch(path.replace("\\", "/").rpartition("/")[2])
    assert found
    return found["stem"].lower(), int(found["after"] or found["before"] or bool(found["copy"]))

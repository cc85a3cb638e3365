"""Gives each file to the reader that knows its content, and tells the snapshot of what is read."""

import datetime
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from warlex.build.inputs import Entry, printable
from warlex.link.findings import fault
from warlex.model.base import Edition
from warlex.model.raw import Reading
from warlex.readers import datacards, export, html, pages
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError

_DATED = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}$")
_EDITIONS: tuple[Edition, ...] = ("10e", "11e")
_NO_FORMAT = "it is not a Wahapedia page or table, nor game-datacards JSON"
_NO_EDITION = "nothing in it tells its edition; pass --edition, or put it in a folder named 10e or 11e"


class SnapshotKey(NamedTuple):
    edition: Edition
    date: str | None


def folder_date(folders: Sequence[str]) -> str | None:
    """The date that ends the name of the nearest enclosing folder to have one."""
    for folder in reversed(folders):
        if match := _DATED.search(folder):
            try:
                return datetime.date.fromisoformat(match[0]).isoformat()
            except ValueError:
                continue
    return None


def folder_edition(folders: Sequence[str]) -> Edition | None:
    return next((e for folder in reversed(folders) for e in _EDITIONS if folder.lower().startswith(e)), None)


@dataclass
class FolderReader:
    """Reads the inputs a folder at a time, and gathers the files that it has to refuse."""

    edition: Edition | None
    on_entry: Callable[[Entry], None]
    refused: list[InputError] = field(default_factory=list)

    def read(self, entries: list[Entry]) -> Iterator[tuple[SnapshotKey, Reading]]:
        """The readings of the files of one folder."""
        folders = entries[0].folders
        for reading in self._readings(entries):
            edition = reading.edition or folder_edition(folders) or self.edition
            if not reading.sources:
                errors = (found for found in reading.diagnostics if found.severity == "error")
                self.refused += [InputError(e.path or entries[0].path, e.message) for e in errors]
            elif edition is None:
                self.refused += [InputError(source.path, _NO_EDITION) for source in reading.sources]
            else:
                yield SnapshotKey(edition, folder_date(folders) or reading.date), reading

    def _readings(self, entries: list[Entry]) -> Iterator[Reading]:
        tables: list[InputFile] = []
        cards: list[InputFile] = []
        for entry in entries:
            self.on_entry(entry)
            with self._refusing(entry.path, entry.folders[-1]):
                file = entry.load()
                if export.claims(file):
                    tables.append(file)
                elif datacards.claims(file):
                    cards.append(file)
                elif html.claims(file):
                    yield html.read(file)
                else:
                    yield _read_page(file)
        for files, read in ((tables, export.read), (cards, datacards.read)):
            if files:
                with self._refusing(files[0].path, entries[0].folders[-1]):
                    yield read(files)

    @contextmanager
    def _refusing(self, path: str, folder: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            # Paths start below the folder that was asked for, which leaves that folder itself no name.
            name = printable(folder) if error.path == "." else error.path
            self.refused.append(InputError(name, printable(error.cause)))
        except Exception as error:
            # However odd one file is, the others are still compiled.
            self.refused.append(InputError(path, printable(f"it was not read, for {fault(error)}")))


def _read_page(file: InputFile) -> Reading:
    # Decoding comes first, for it names the cause if the file is empty or binary.
    if file.text and pages.claims(file):
        return pages.read(file)
    raise InputError(file.path, _NO_FORMAT)

"""Finds the files to compile among any mix of files, folders and zips."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path, PurePath
from unicodedata import category

from warlex.build.folder_names import folder_date
from warlex.build.publish import written_files
from warlex.readers import amendments, limits
from warlex.readers.files import InputFile
from warlex.readers.zips import is_zip, open_zip, read_member
from warlex.text.diagnostics import InputError, UsageError

# Hidden files, what file managers and zip tools leave behind, and the notes that people keep with inputs.
_NO_INPUT = re.compile(r"(?is)\..*|thumbs\.db|desktop\.ini|__macosx|(?:readme|licen[cs]e|notice)(?:\.\w+)?")
_PAGE_ENDINGS = (".html", ".htm")
_UNPRINTABLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_INPUTS, _SAMPLE = "raw", "sample"


@dataclass(frozen=True)
class Entry:
    """A file or a member of a zip that is still to be read."""

    # What provenance and messages call it: its path below the folder that holds all that was asked for.
    path: str
    # The names of the folders and the zip that it is in, the outermost first.
    folders: tuple[str, ...]
    # The date that those folders give it, if any.
    date: str | None
    size: int
    read_bytes: Callable[[], bytes]

    def load(self) -> InputFile:
        if self.size > limits.LARGEST_FILE:
            raise InputError(
                self.path, f"the file is larger than {limits.LARGEST_FILE // limits.MEGABYTE} MB"
            )
        try:
            return InputFile(self.path, self.read_bytes())
        except OSError as error:
            raise _unreadable(self.path, error) from error


@dataclass
class Inputs:
    entries: list[Entry] = field(default_factory=list)
    amendments: list[Entry] = field(default_factory=list)
    refused: list[InputError] = field(default_factory=list)
    only_sample: bool = False


def installed_sample() -> Path | None:
    """The copy of raw/sample that is installed with warlex."""
    spec = find_spec("warlex_sample")
    return next(map(Path, spec.submodule_search_locations or ()), None) if spec else None


def find_inputs(paths: Sequence[Path]) -> Inputs:
    """The files under `paths`, each once, in an order that does not depend on that of `paths`."""
    for path in paths:
        if not os.path.lexists(path):
            raise UsageError(f"{path}: there is no such file or folder")
    asked = sorted({Path(os.path.normpath(path.absolute())) for path in paths})
    search = _Search(
        Path(os.path.commonpath([path if path.is_dir() else path.parent for path in asked])), asked
    )
    samples = [path / _SAMPLE for path in asked if path.name == _INPUTS and (path / _SAMPLE).is_dir()]
    inputs = search.collect(asked, leave_out=samples)
    inputs.only_sample = asked == [installed_sample()]
    if samples and not inputs.entries and not inputs.refused:
        own = inputs.amendments
        inputs = search.collect(samples, leave_out=[])
        inputs.amendments += own
        inputs.only_sample = True
    return inputs


@dataclass
class _Search:
    root: Path
    asked: list[Path]
    _seen: set[str] = field(default_factory=set)

    def collect(self, paths: Iterable[Path], leave_out: list[Path]) -> Inputs:
        inputs = Inputs()
        for path in paths:
            for found in self._under(path, leave_out, _first_dating_folder(path)):
                if isinstance(found, Entry):
                    (inputs.amendments if amendments.claims(found.path) else inputs.entries).append(found)
                else:
                    inputs.refused.append(found)
        inputs.entries.sort(key=lambda entry: entry.path)
        return inputs

    def _under(
        self, path: Path, leave_out: list[Path], own: int, depth: int = 0
    ) -> Iterator[Entry | InputError]:
        # Links can lead to a file twice, or round in a circle.
        if (real := os.path.realpath(path)) in self._seen:
            return
        self._seen.add(real)
        name = printable(path.relative_to(self.root).as_posix() if path != self.root else path.name)
        try:
            if path.is_dir():
                if depth > limits.DEEPEST_FOLDER:
                    raise InputError(name, f"it is nested more than {limits.DEEPEST_FOLDER} folders deep")
                for child in self._children(path):
                    if child not in leave_out:
                        yield from self._under(child, leave_out, own, depth + 1)
            elif not path.is_file():
                yield InputError(name, "it is not an ordinary file")
            elif is_zip(path):
                yield from _in_zip(path, name, own)
            else:
                folders = path.parent.parts
                yield Entry(name, folders, folder_date(folders, own), path.stat().st_size, path.read_bytes)
        except OSError as error:
            yield _unreadable(name, error)
        except InputError as error:
            yield error

    def _children(self, folder: Path) -> list[Path]:
        written = written_files(folder)
        if written and folder not in self.asked:
            return []
        output = {PurePath(path).parts[0] for path in written}
        names = {child.name for child in folder.iterdir()} - output
        return [
            folder / name for name in sorted(names) if not _is_ignored(name, (folder / name).is_dir(), names)
        ]


def _first_dating_folder(asked: Path) -> int:
    """Where in a path its own folders start: at the folder that was named, or the one that holds the file."""
    return len((asked if asked.is_dir() else asked.parent).parts) - 1


def _is_ignored(name: str, is_folder: bool, beside: Iterable[str]) -> bool:
    """Whether this is no input, or the images and scripts that a browser saved beside a page."""
    if _NO_INPUT.fullmatch(name):
        return True
    page = name.removesuffix("_files")
    return is_folder and page != name and any(page + ending in beside for ending in _PAGE_ENDINGS)


def _in_zip(path: Path, name: str, own: int) -> Iterator[Entry]:
    archive, members = open_zip(path, name)
    found = [(PurePath(member.filename.replace("\\", "/")).parts, member) for member in members]
    names = {parts[-1] for parts, _ in found}
    for parts, member in found:
        if not any(_is_ignored(part, depth < len(parts), names) for depth, part in enumerate(parts, 1)):
            member_name = f"{name}/{printable(PurePath(*parts).as_posix()).lstrip('/')}"
            folders = (*path.parent.parts, path.stem, *parts[:-1])
            yield Entry(
                member_name,
                folders,
                folder_date(folders, own),
                member.file_size,
                partial(read_member, archive, member, member_name),
            )


def printable(name: str) -> str:
    """A name with the bytes that are no text, and control characters, as escapes."""
    return "".join(c.encode("unicode_escape").decode() if category(c) in _UNPRINTABLE else c for c in name)


def _unreadable(name: str, error: OSError) -> InputError:
    return InputError(name, f"it cannot be read ({error.strerror or error})")

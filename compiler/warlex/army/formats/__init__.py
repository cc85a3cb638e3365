"""Reads an army list's file. Nothing here knows the game: names stay as they are written."""

import os
import re
import sys
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from warlex.army.formats.lines import split_lines
from warlex.army.formats.refusals import no_list, reason_to_refuse
from warlex.army.formats.rosters import read_json, read_xml
from warlex.army.formats.text import read_text
from warlex.army.formats.written import WrittenList
from warlex.readers import limits
from warlex.readers.files import InputFile
from warlex.readers.zips import SIGNATURES, open_zip, read_member
from warlex.text.diagnostics import InputError

# Far above any real list, and low enough that no list takes long.
MOST_LINES = 5000
LONGEST_LINE = 2000
MOST_UNITS = 200
_FENCED_DATA = re.compile(r"(?s)```\w*\n([{<].*)```")
_TOO_LARGE = f"the file is larger than {limits.LARGEST_FILE // limits.MEGABYTE} MB"


def open_list(path: str | os.PathLike[str]) -> WrittenList:
    """The list in a file, or with `-` on standard input."""
    if os.fspath(path) == "-":
        return read_list(sys.stdin.buffer, "standard input")
    with Path(path).open("rb") as file:
        return read_list(file, os.fspath(path))


def read_list(file: BinaryIO, path: str) -> WrittenList:
    """The list in a file, whose content tells its format. `path` is what messages call it."""
    data = file.read(limits.LARGEST_FILE + 1)
    if len(data) > limits.LARGEST_FILE:
        raise InputError(path, _TOO_LARGE)
    is_zipped = data.startswith(SIGNATURES)
    text = InputFile(path, _unzipped(data, path) if is_zipped else data).text
    if fenced := _FENCED_DATA.fullmatch(text.strip()):
        text = fenced[1]
    opening = text.lstrip()[:20]
    if opening.startswith(("<?", "<!", "<roster", "<html")):
        written = read_xml(text, path, "rosz" if is_zipped else "ros")
    elif "".join(opening.split()).startswith(('{"', "{}", "[{", "[]")):
        written = read_json(text, path)
    else:
        written = _read_text(text, path)
    if not written.units:
        raise InputError(path, "the list has no units" if written.format != "app" else no_list())
    if len(written.units) > MOST_UNITS:
        raise InputError(path, f"the list has more than {MOST_UNITS} units")
    return written


def _unzipped(data: bytes, path: str) -> bytes:
    archive, members = open_zip(BytesIO(data), path)
    # A Mac adds a hidden copy of each file's name.
    members = [member for member in members if not member.filename.rpartition("/")[2].startswith(".")]
    if len(members) != 1:
        raise InputError(path, f"the zip holds {len(members)} files, and an army list is one")
    if members[0].file_size > limits.LARGEST_FILE:
        raise InputError(path, _TOO_LARGE)
    return read_member(archive, members[0], path)


def _read_text(text: str, path: str) -> WrittenList:
    if text.count("\n") > MOST_LINES:
        raise InputError(path, f"it is no army list: it has more than {MOST_LINES:,} lines")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(path, f"it is no army list: line {number} has over {LONGEST_LINE:,} characters")
    lines = split_lines(text)
    if reason := reason_to_refuse(lines):
        raise InputError(path, reason)
    return read_text(lines, path)

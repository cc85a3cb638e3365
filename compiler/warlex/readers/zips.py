"""Zips are read in memory, a member at a time; nothing in one is ever written to disk."""

import lzma
import zlib
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from warlex.readers import limits
from warlex.text.diagnostics import InputError

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# Office documents are zips too, and their parts are nobody's input.
_OFFICE_PARTS = frozenset(("[Content_Types].xml", "mimetype"))
_DAMAGE = (BadZipFile, EOFError, ValueError, NotImplementedError, zlib.error, lzma.LZMAError)
_ENCRYPTED = 0x1


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in SIGNATURES


def open_zip(path: Path | BinaryIO, name: str) -> tuple[ZipFile, list[ZipInfo]]:
    """A zip, which messages call `name`, and its files. It stays open for as long as it is referred to."""
    try:
        archive = ZipFile(path)
    except _DAMAGE as error:
        raise InputError(name, "the zip is damaged or cut short") from error
    files = [member for member in archive.infolist() if member.filename.rpartition("/")[2].strip(".")]
    if not files:
        raise InputError(name, "the zip is empty")
    if any(member.filename in _OFFICE_PARTS for member in files):
        raise InputError(name, "it is an office document; save the tables as CSV")
    if any(member.flag_bits & _ENCRYPTED for member in files):
        raise InputError(name, "the zip needs a password; unpack it first")
    if len(files) > limits.MOST_FILES_IN_A_ZIP:
        raise InputError(name, f"the zip holds more than {limits.MOST_FILES_IN_A_ZIP:,} files")
    if sum(member.file_size for member in files) > limits.LARGEST_ZIP:
        raise InputError(name, f"the zip unpacks to more than {limits.LARGEST_ZIP // limits.MEGABYTE:,} MB")
    if any(m.file_size > max(limits.MEGABYTE, m.compress_size * limits.GREATEST_EXPANSION) for m in files):
        raise InputError(name, f"the zip expands more than {limits.GREATEST_EXPANSION} times")
    return archive, files


def read_member(archive: ZipFile, member: ZipInfo, name: str) -> bytes:
    try:
        with archive.open(member) as file:
            # Never more than the size that the limits were checked against.
            data = file.read(member.file_size)
    except _DAMAGE as error:
        raise InputError(name, "it is damaged in its zip") from error
    if data.startswith(SIGNATURES):
        raise InputError(name, "it is a zip inside a zip; unpack the outer one first")
    return data

"""The output folder: which of its files warlex wrote, and their replacement by those of a new compile."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from warlex.folders import drafting
from warlex.store import DATABASE
from warlex.text.diagnostics import UsageError, WarlexError

# Names each file that warlex wrote in its folder. No other file is ever replaced or deleted.
LISTING = ".warlex-files"
# SQLite keeps these beside a database that another program writes to. It would apply them to the new one.
_JOURNALS = {f"{DATABASE}-{ending}" for ending in ("wal", "shm", "journal")}


def written_files(folder: Path) -> set[str]:
    """The files that warlex wrote in a folder, with their journals, if it is an output folder."""
    try:
        lines = (folder / LISTING).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return set()
    paths = map(PurePosixPath, lines)
    listed = {str(path) for path in paths if path.parts and not path.is_absolute() and ".." not in path.parts}
    return {LISTING, *_JOURNALS, *listed}


@contextmanager
def publishing(out: Path, expected: set[str]) -> Iterator[Path]:
    """A draft folder, whose content becomes the output if the block ends without an error.

    A clash with one of the `expected` files is refused before the work, and any other after it.
    """
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out}: the output must be a folder, and this is a file")
    with drafting(out) as draft:
        with draft.locked():
            _refuse_clashes(out, expected | _JOURNALS)
        yield draft.path
        files = draft.files()
        _write_listing(draft.path / LISTING, files)
        with draft.locked():
            _refuse_clashes(out, files)
            # File by file, the old ones go first and the listing comes in next, as it sorts first. So even a
            # compile that is cut off leaves none of ours unlisted.
            draft.publish(written_files(out))


def _write_listing(path: Path, files: set[str]) -> None:
    path.write_bytes("".join(f"{file}\n" for file in sorted(files)).encode())


def _refuse_clashes(out: Path, files: set[str]) -> None:
    new = files - written_files(out)
    nearest = map(PurePosixPath, set(map(posixpath.dirname, files)) - {""})
    folders = {out / each for folder in nearest for each in (folder, *folder.parents[:-1])}
    clashes = [out / path for path in new if os.path.lexists(f"{out}/{path}")]
    clashes += [folder for folder in folders if os.path.lexists(folder) and not folder.is_dir()]
    if clashes:
        raise WarlexError(f"{min(clashes)}: warlex did not write this; move it, or choose another --out")

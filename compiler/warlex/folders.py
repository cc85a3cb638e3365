"""Replaces the files of a folder all at once or not at all, and keeps the user's own files in it.

The new files are written to a hidden draft beside the folder. The user's files are linked into the draft,
and the two folders then change places in one step.
"""

import ctypes
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from filelock import FileLock

# A folder with more of the user's files than this is theirs, and is not swapped for a copy.
_MOST_FILES_TO_CARRY = 1000
_IN_USE = "in-use.lock"
# Arguments of renameat2 and renamex_np.
_WORKING_FOLDER = -100
_EXCHANGE = 2


@dataclass(frozen=True)
class Draft:
    """The folder at `path`, whose files are to go into `target`."""

    path: Path
    target: Path
    _lock: Path

    def files(self) -> set[str]:
        return files_under(self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the target against other processes. No lock file stays behind."""
        with FileLock(self._lock):
            try:
                yield
            finally:
                # On Windows this fails, and filelock removes the file itself.
                with suppress(OSError):
                    self._lock.unlink()

    def publish(self, old: set[str]) -> None:
        """Put the draft's files in the target, and remove those named in `old`. Call it while `locked`.

        Where folders cannot be swapped, the old files go, and the new ones are moved in by order of name.
        """
        new = self.files()
        if not self.target.exists():
            self.path.rename(self.target)
        elif not self._swap(old | new):
            self._move_in(new, old - new)

    def _swap(self, replaced: set[str]) -> bool:
        target = self.target
        # To swap the working folder would leave the user's shell in a deleted one.
        if self.path.is_relative_to(target) or Path.cwd().is_relative_to(target):
            return False
        files = {target / path for path in replaced}
        folders = {target / folder for path in replaced for folder in PurePosixPath(path).parents}
        try:
            found = (p for p in _walk(target) if p not in files and (p not in folders or p.is_symlink()))
            theirs = list(islice(found, _MOST_FILES_TO_CARRY + 1))
            if len(theirs) > _MOST_FILES_TO_CARRY:
                return False
            for path in theirs:
                _carry(path, self.path / path.relative_to(target))
            shutil.copymode(target, self.path)
        except OSError:
            return False
        return exchange(self.path, target)

    def _move_in(self, new: set[str], stale: set[str]) -> None:
        for path in sorted(stale):
            (self.target / path).unlink(missing_ok=True)
            for folder in PurePosixPath(path).parents[:-1]:
                with suppress(OSError):
                    (self.target / folder).rmdir()
        for path in sorted(new):
            (self.target / path).parent.mkdir(parents=True, exist_ok=True)
            (self.path / path).replace(self.target / path)


@contextmanager
def drafting(folder: Path) -> Iterator[Draft]:
    """An empty draft for a folder. Whatever is not published is removed when the block ends."""
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    beside = not target.exists() or (os.access(target.parent, os.R_OK | os.W_OK) and not target.is_mount())
    home, prefix = target.parent if beside else target, f".{target.name}.warlex-draft-"
    scratch = home / f"{prefix}{secrets.token_hex(4)}"
    draft = Draft(scratch / "new", target, home / f".{target.name}.warlex-lock")
    with ExitStack() as stack:
        with draft.locked():
            for other in [path for path in home.iterdir() if path.name.startswith(prefix)]:
                _remove_if_abandoned(other)
            stack.callback(shutil.rmtree, scratch, ignore_errors=True)
            draft.path.mkdir(parents=True)
            stack.enter_context(FileLock(scratch / _IN_USE))
        yield draft


def _remove_if_abandoned(scratch: Path) -> None:
    """A draft that no process holds was left by one that was killed."""
    # filelock's Timeout is an OSError.
    with suppress(OSError):
        with FileLock(scratch / _IN_USE, blocking=False):
            pass
        shutil.rmtree(scratch)


def files_under(folder: Path) -> set[str]:
    """Their paths from the folder, with forward slashes."""
    found: set[str] = set()
    for parent, _, names in os.walk(folder):
        start = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        found.update(start + name for name in names)
    return found


def _walk(folder: Path) -> Iterator[Path]:
    """All that is under a folder, each folder before its content. Links are not followed."""
    for path in sorted(folder.iterdir()):
        yield path
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _carry(path: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir() and not path.is_symlink():
        copy.mkdir(exist_ok=True)
        shutil.copymode(path, copy)
    else:
        os.link(path, copy, follow_symlinks=False)


def exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step. False if the system cannot."""
    if sys.platform == "win32":
        return False
    library, names = ctypes.CDLL(None), (os.fsencode(one), os.fsencode(other))
    if hasattr(library, "renameat2"):
        return not library.renameat2(_WORKING_FOLDER, names[0], _WORKING_FOLDER, names[1], _EXCHANGE)
    return hasattr(library, "renamex_np") and not library.renamex_np(*names, _EXCHANGE)

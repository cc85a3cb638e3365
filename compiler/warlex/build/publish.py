"""Replaces the output whole or not at all, and keeps every file in it that warlex did not write.

A compile writes to a hidden draft folder beside the output. The user's files are linked into the draft,
and the two folders then change places in one step.
"""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from warlex.build.system import exchange, locked
from warlex.text.diagnostics import UsageError, WarlexError

# Names each file that warlex wrote in its folder. No other file is ever replaced or deleted.
LISTING = ".warlex-files"
_DRAFT = ".warlex-draft-"
# A folder with more of the user's files than this is theirs, and is not swapped for a copy.
_MOST_FILES_TO_CARRY = 1000


def written_files(folder: Path) -> set[str]:
    """The files that warlex wrote in a folder, if it is an output folder."""
    try:
        lines = (folder / LISTING).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return set()
    paths = map(PurePosixPath, lines)
    return {LISTING} | {str(p) for p in paths if p.parts and not p.is_absolute() and ".." not in p.parts}


@contextmanager
def publishing(out: Path, expected: set[str]) -> Iterator[Path]:
    """A draft folder, whose content becomes the output if the block ends without an error.

    A clash with one of the `expected` files is refused before the work, and any other after it.
    """
    target = out.resolve()
    if target.exists() and not target.is_dir():
        raise UsageError(f"{out}: the output must be a folder, and this is a file")
    with _draft(target) as draft:
        with locked(draft.parent):
            _refuse_clashes(out, expected)
        yield draft
        files = {path.relative_to(draft).as_posix() for path in _walk(draft) if not path.is_dir()}
        _write_listing(draft, files)
        with locked(draft.parent):
            _refuse_clashes(out, files)
            if not target.exists():
                draft.rename(target)
            elif not _swap(draft, target):
                _move_into(draft, target, files)


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    beside = not target.exists() or (os.access(target.parent, os.R_OK | os.W_OK) and not target.is_mount())
    home, prefix = target.parent if beside else target, f".{target.name}{_DRAFT}"
    draft = home / f"{prefix}{secrets.token_hex(4)}"
    with ExitStack() as stack:
        with locked(home):
            _remove_abandoned([path for path in home.iterdir() if path.name.startswith(prefix)])
            draft.mkdir()
            stack.enter_context(locked(draft))
        stack.callback(shutil.rmtree, draft, ignore_errors=True)
        yield draft


def _remove_abandoned(drafts: Iterable[Path]) -> None:
    """A draft that no process holds is what a killed compile left."""
    for draft in drafts:
        with suppress(OSError), locked(draft, wait=False) as abandoned:
            if abandoned:
                shutil.rmtree(draft)


def _walk(folder: Path) -> Iterator[Path]:
    """All that is under a folder, each folder before its content. Links are not followed."""
    for path in sorted(folder.iterdir()):
        yield path
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _write_listing(folder: Path, files: set[str]) -> None:
    (folder / LISTING).write_bytes("".join(f"{path}\n" for path in sorted(files)).encode())


def _refuse_clashes(out: Path, files: set[str]) -> None:
    new = files - written_files(out)
    folders = {out / parent for path in files for parent in PurePosixPath(path).parents[:-1]}
    clashes = [out / path for path in new if os.path.lexists(out / path)]
    clashes += [folder for folder in folders if os.path.lexists(folder) and not folder.is_dir()]
    if clashes:
        raise WarlexError(f"{min(clashes)}: warlex did not write this; move it, or choose another --out")


def _swap(draft: Path, target: Path) -> bool:
    # To swap the working folder would leave the user's shell in a deleted one.
    if draft.parent == target or Path.cwd().is_relative_to(target):
        return False
    written = written_files(target)
    ours = {target / part for path in written for part in (PurePosixPath(path), *PurePosixPath(path).parents)}
    try:
        found = (path for path in _walk(target) if path not in ours or path.is_symlink())
        theirs = list(islice(found, _MOST_FILES_TO_CARRY + 1))
        if len(theirs) > _MOST_FILES_TO_CARRY:
            return False
        for path in theirs:
            _carry(path, draft / path.relative_to(target))
        shutil.copymode(target, draft)
    except OSError:
        return False
    return exchange(draft, target)


def _carry(path: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir() and not path.is_symlink():
        copy.mkdir(exist_ok=True)
        shutil.copymode(path, copy)
    else:
        os.link(path, copy, follow_symlinks=False)


def _move_into(draft: Path, target: Path, files: set[str]) -> None:
    """Where folders cannot be swapped, each finished file replaces the old one in one step."""
    stale = written_files(target) - files - {LISTING}
    # Listed first, so that the next compile knows every file for ours even if this one is cut off.
    _replace_listing(draft, target, files | stale)
    for path in sorted(files):
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (draft / path).replace(target / path)
    for path in sorted(stale):
        (target / path).unlink(missing_ok=True)
        for folder in PurePosixPath(path).parents[:-1]:
            with suppress(OSError):
                (target / folder).rmdir()
    _replace_listing(draft, target, files)


def _replace_listing(draft: Path, target: Path, files: set[str]) -> None:
    _write_listing(draft, files)
    (draft / LISTING).replace(target / LISTING)

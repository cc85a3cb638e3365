"""Puts downloaded files in place, all or none."""

import os
import shutil
import tempfile
from pathlib import Path

from warlex.fetch.client import FetchError


def check_writable(into: Path) -> None:
    """Fail before the download, rather than after it."""
    nearest = next(folder for folder in (into, *into.absolute().parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise FetchError(f"{nearest} is not a folder that warlex can write to; choose another with --into")


def write_folder(target: Path, files: dict[str, bytes]) -> None:
    """Make `target` hold the files. Anything else that it held stays."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Hidden, so that a compile takes no notice of what a killed download leaves.
        with tempfile.TemporaryDirectory(prefix=".fetch-", dir=target.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            if target.exists():
                shutil.copytree(target, new, symlinks=True)
            new.mkdir(exist_ok=True)
            for name, data in files.items():
                (new / name).unlink(missing_ok=True)
                (new / name).write_bytes(data)
            _swap(new, target, old)
    except OSError as error:
        raise FetchError(f"{target} could not be written ({error.strerror or error})") from error


def _swap(new: Path, target: Path, old: Path) -> None:
    try:
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)

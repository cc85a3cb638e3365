"""Results that are files, kept as a zip with a note on what they hold."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from warlex import cache

_NOTE = ".note"
_QUICKEST = 1


def keep(name: str, note: bytes, folder: Path, paths: Iterable[str]) -> None:
    """`paths` start at `folder`."""
    body = BytesIO()
    with ZipFile(body, "w", ZIP_DEFLATED, compresslevel=_QUICKEST) as archive:
        archive.writestr(_NOTE, note)
        for path in paths:
            archive.writestr(path, (folder / path).read_bytes())
    cache.write(name, body.getvalue())


def restore(name: str, folder: Path) -> bytes | None:
    """Puts the files back under `folder` and gives their note, or None if they are not kept."""
    if (body := cache.read(name)) is None:
        return None
    with ZipFile(BytesIO(body)) as archive:
        paths = archive.namelist()[1:]
        # `extractall` would fail if another process made the same folder first.
        for parent in {(folder / path).parent for path in paths}:
            parent.mkdir(parents=True, exist_ok=True)
        archive.extractall(folder, paths)
        return archive.read(_NOTE)

"""Results kept on disk between runs, as plain data under the hash of all that they depend on.

The cache only saves time. An entry that is damaged, gone or cannot be written is worked out again.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import platformdirs
from pydantic import TypeAdapter

Result = TypeVar("Result")

MOST_BYTES = 500_000_000

_RESULTS = "results"
# Those whose versions can change what is read from an input or written to the output.
_LIBRARIES = (
    "warlex", "beautifulsoup4", "charset-normalizer", "ftfy", "jinja2", "lark", "lxml", "pydantic",
    "rapidfuzz",
)  # fmt: skip


def folder() -> Path:
    return Path(os.environ.get("WARLEX_CACHE") or platformdirs.user_cache_dir("warlex"))


def result_name(*causes: object) -> str:
    """The name for a result of this code. Each cause must have a `repr` that shows all of it."""
    return f"{_RESULTS}/{_digest(repr((_installation(), causes)).encode())}"


def read(name: str) -> bytes | None:
    path = folder() / name
    try:
        digest, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    # The entries that have gone longest unused are removed first.
    with suppress(OSError):
        os.utime(path)
    return body if digest == _digest(body).encode() else None


def write(name: str, body: bytes) -> None:
    """Another process may be reading the entry, so it is replaced whole."""
    path = folder() / name
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(_digest(body).encode() + b"\n" + body)
        # Renaming over a file makes some file systems wait for the disk.
        path.unlink(missing_ok=True)
        Path(file.name).replace(path)


def kept(name: str | None, form: TypeAdapter[Result], work: Callable[[], Result]) -> Result:
    """The result of this name, which is worked out if it is not kept. With no name, the cache is not used."""
    if name and (body := read(name)) is not None:
        return form.validate_json(body)
    result = work()
    if name:
        write(name, form.dump_json(result))
    return result


def trim() -> None:
    """Removes results until the rest fit in `MOST_BYTES`."""
    with suppress(OSError), os.scandir(folder() / _RESULTS) as entries:
        newest_first = sorted(entries, key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
        total = 0
        for entry in newest_first:
            total += entry.stat().st_size
            if total > MOST_BYTES:
                Path(entry).unlink(missing_ok=True)


@cache
def source_digest() -> str:
    """The hash of warlex's own code, grammar and templates."""
    digest = hashlib.sha256()
    for package in ("warlex", "warlex_grammar"):
        root = Path(str(files(package)))
        for parent, _, names in sorted(os.walk(root)):
            for name in sorted(names) if "__pycache__" not in Path(parent).parts else ():
                path = Path(parent, name)
                digest.update(path.relative_to(root).as_posix().encode() + b"\0" + path.read_bytes() + b"\0")
    return digest.hexdigest()


@cache
def _installation() -> str:
    return _digest(repr((source_digest(), sys.version, *map(version, _LIBRARIES))).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

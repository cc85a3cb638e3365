"""Knows a compile whose inputs, options, code and output are all as they were, so that it need do nothing."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from pydantic import TypeAdapter

from warlex import cache
from warlex.build.folder_names import folder_edition
from warlex.build.inputs import Entry, Inputs
from warlex.build.publish import LISTING, written_files
from warlex.build.summary import Summary
from warlex.folders import files_under
from warlex.model.base import Edition
from warlex.text.diagnostics import InputError

_THREADS, _BLOCK_BYTES = 2, 1 << 16


@dataclass
class _Outcome:
    # The hash of each file that the compile wrote.
    files: dict[str, str]
    summary: Summary


_OUTCOME = TypeAdapter(_Outcome)


def name_of_compile(inputs: Inputs, edition: Edition | None, text: bool) -> str:
    entries = [list(map(identity, found)) for found in (inputs.entries, inputs.amendments)]
    return cache.result_name(entries, list(map(str, inputs.refused)), inputs.only_sample, edition, text)


def remember(name: str, draft: Path, summary: Summary) -> None:
    outcome = _Outcome(_digests(draft, files_under(draft)), replace(summary, out=Path()))
    cache.write(name, _OUTCOME.dump_json(outcome))


def summary_if_unchanged(name: str, out: Path) -> Summary | None:
    if (kept := cache.read(name)) is None:
        return None
    outcome = _OUTCOME.validate_json(kept)
    try:
        # A journal beside the database counts as a change to it.
        present = {file for file in written_files(out) - {LISTING} if (out / file).exists()}
        same = present == outcome.files.keys() and _digests(out, present) == outcome.files
    except OSError:
        return None
    return replace(outcome.summary, out=out, unchanged=True) if same else None


def identity(entry: Entry) -> tuple[str | None, ...]:
    """Its content, and all that its place says of it."""
    try:
        content = entry.load().sha256
    except InputError as error:
        content = str(error)
    return entry.path, entry.date, folder_edition(entry.folders), entry.folders[-1], content


def _digests(folder: Path, files: set[str]) -> dict[str, str]:
    ordered = sorted(files)
    # Hashing needs no lock on the interpreter, so threads can share it.
    with ThreadPoolExecutor(_THREADS) as threads:
        shares = (ordered[start::_THREADS] for start in range(_THREADS))
        found = threads.map(lambda names: [(name, _digest(folder / name)) for name in names], shares)
        return dict(chain(*found))


def _digest(path: Path) -> str:
    """`hashlib.file_digest` would make a buffer for each file, far larger than most of them."""
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()

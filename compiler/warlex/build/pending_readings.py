"""Readings that wait for the rest of their snapshot."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from warlex.build.reading import SnapshotKey
from warlex.model.raw import Reading


class PendingReadings:
    """Holds one snapshot's readings in memory, and the others in a temporary file under `folder`."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._offsets: dict[SnapshotKey, list[int]] = defaultdict(list)
        self._in_memory: SnapshotKey | None = None
        self._readings: list[Reading] = []

    def waiting(self) -> list[SnapshotKey]:
        return sorted(self._offsets, key=lambda key: (key.edition, key.date or ""))

    def put(self, key: SnapshotKey, reading: Reading) -> None:
        self._switch_to(key)
        self._readings.append(reading)

    def take(self, key: SnapshotKey) -> Iterator[Reading]:
        """A snapshot's readings. Once they are iterated over, nothing here keeps them in memory."""
        self._switch_to(key)
        readings, self._readings, self._in_memory = self._readings, [], None
        for offset in self._offsets.pop(key):
            self._file.seek(offset)
            readings += pickle.load(self._file)
        return iter(readings)

    def close(self) -> None:
        self._file.close()

    def _switch_to(self, key: SnapshotKey) -> None:
        if self._in_memory is not None and self._in_memory != key:
            self._offsets[self._in_memory].append(self._file.seek(0, 2))
            pickle.dump(self._readings, self._file)
            self._readings = []
        self._in_memory = key
        self._offsets.setdefault(key, [])

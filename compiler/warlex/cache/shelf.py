"""Many small results of one sort. They share a few entries, as a file each costs more than it saves."""

import hashlib
from collections.abc import Hashable
from functools import lru_cache

from warlex import cache

_ENTRIES = 64
_MOST_BYTES_IN_AN_ENTRY = 2_000_000
_MOST_RESULTS_OF_A_KEY = 8
_KEY_LENGTH = 32


class Shelf:
    """Results by key. A key must have a `repr` that shows all of it, and a result is one line.

    Of two compiles that save at once, one may lose what it added, which only costs time.
    """

    def __init__(self, sort: str) -> None:
        self._sort = sort
        # Within an entry, the keys that were used last come last.
        self._entries: dict[int, dict[bytes, list[bytes]]] = {}
        self._place = lru_cache(maxsize=None)(_place)
        self._changed: set[int] = set()

    def get(self, key: Hashable) -> list[bytes]:
        """The results that the key has had, the newest last."""
        number, digest = self._place(key)
        entry = self._entry(number)
        results = entry[digest] = entry.pop(digest, [])
        return results

    def add(self, key: Hashable, result: bytes) -> None:
        results = self.get(key)
        results[:] = [*results, result][-_MOST_RESULTS_OF_A_KEY:]
        self._changed.add(self._place(key)[0])

    def save(self) -> None:
        """Writes what was added, and frees the memory."""
        for number in self._changed:
            lines = (key + each + b"\n" for key, results in self._entries[number].items() for each in results)
            body = b"".join(lines)
            if len(body) > _MOST_BYTES_IN_AN_ENTRY:
                body = body[-_MOST_BYTES_IN_AN_ENTRY:].partition(b"\n")[2]
            cache.write(cache.result_name(self._sort, number), body)
        self._entries, self._changed = {}, set()
        self._place.cache_clear()

    def _entry(self, number: int) -> dict[bytes, list[bytes]]:
        if number not in self._entries:
            entry = self._entries[number] = {}
            for line in (cache.read(cache.result_name(self._sort, number)) or b"").split(b"\n")[:-1]:
                entry.setdefault(line[:_KEY_LENGTH], []).append(line[_KEY_LENGTH:])
        return self._entries[number]


def _place(key: Hashable) -> tuple[int, bytes]:
    digest = hashlib.sha256(repr(key).encode()).hexdigest()[:_KEY_LENGTH]
    return int(digest, 16) % _ENTRIES, digest.encode()

"""How far a compile has come."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from warlex.build.inputs import Entry

# Called with a description of the current step, and the share of the work that is done.
OnProgress = Callable[[str, float], None]

# Roughly how the time that a byte of input takes is spent.
_READING, _COMPILING, _WRITING = 0.25, 0.5, 0.2


@dataclass
class Progress:
    """Measures work in bytes of input."""

    listener: OnProgress | None
    total: int
    _done: float = 0
    _unlinked: int = 0

    @classmethod
    def over(cls, entries: Iterable[Entry], listener: OnProgress | None) -> "Progress":
        return cls(listener, max(1, sum(entry.size for entry in entries)))

    def reading(self, entry: Entry) -> None:
        self._report(f"Reading {entry.path}", 0)
        self._done += entry.size * _READING
        self._unlinked += entry.size

    def compiling(self, snapshot: str, share: float) -> None:
        self._report(f"Compiling {snapshot}", self._unlinked * _COMPILING * share)

    def writing(self, snapshot: str) -> None:
        self._report(f"Writing {snapshot}", self._unlinked * _COMPILING)
        self._done += self._unlinked * (_COMPILING + _WRITING)
        self._unlinked = 0

    def reporting(self) -> None:
        self._report("Writing the reports", 0)

    def _report(self, doing: str, more: float) -> None:
        if self.listener:
            self.listener(doing, (self._done + more) / self.total)
